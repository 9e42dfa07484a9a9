"""Trees like those of Accel-Sim's launcher."""
import json
import os
import re
from pathlib import Path

from harness import run, write

NIGHT = 1_700_000_000
TREE = Path("sim_run_11.0")


def job(command, config, stdout, files=None, written=NIGHT + 60, number=7, prefix=""):
    """A run that began at NIGHT. Returns its name."""
    app, _, arguments = command.partition(" ")
    name = f"{app}/{re.sub('[^a-zA-Z0-9]', '_', arguments) or 'NO_ARGS'}/{config}"
    script = f"{prefix} {os.getcwd()}/bin/{command}\n"
    if "SASS" in config:
        script = " /sim/accel-sim.out  -config ./gpgpusim.config -trace ./traces/kernelslist.g\n"
    own = {"justrun.sh": script, f"app.build.o{number}": stdout, f"app.build.e{number}": ""}
    for file, content in {**own, **(files or {})}.items():
        time = written if file not in own else NIGHT + (file != "justrun.sh") * (60 + number)
        os.utime(write(TREE / name / file, content), (time, time))
    return name


def init(*arguments):
    done = run("init", *arguments)
    assert done.returncode == 0, done.stderr
    write("suite.yaml", done.stdout)
    return done


def bless(*arguments):
    done = run("bless", "suite.yaml", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def verdicts(*arguments, command="verify", **options):
    done = run(command, "suite.yaml", *arguments, **options)
    report = json.loads(Path("results/report.json").read_text())
    assert report["benchmarks"], done.stdout + done.stderr
    return {item["name"]: item for item in report["benchmarks"]}


def words(*arguments, **options):
    return [item["verdict"] for item in verdicts(*arguments, **options).values()]
