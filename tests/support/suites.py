"""Small suites for the tests of verify, run, bless and merge."""
import json
import os
import subprocess
import time
from pathlib import Path

from harness import EXIT, PROGRAM, run, write

FOLDERS = ("--outputs", "out", "--golden", "gold")
BANNER = "  *** GPGPU-Sim Simulator Version 4.2.0  [build test] ***\n"
LAUNCH = "GPGPU-Sim PTX: pushing kernel 'k' to stream 0\n"
EXIT_LINE = "GPGPU-Sim: *** exit detected ***\n"
FINISHED = BANNER + LAUNCH + "gpu_tot_sim_cycle = 50\ngpu_tot_sim_insn = 100\n" \
    "gpu_tot_ipc = 2.0\n" + EXIT_LINE
KILLED = BANNER + LAUNCH
TRACED = BANNER + "launching kernel name: k uid: 1\n" + EXIT_LINE


def manifest(*entries, **top):
    """A manifest's text. JSON is YAML."""
    return json.dumps({"version": 1, **top, "benchmarks": entries}, indent=1)


def entry(name, output="1 2 3\n", golden="1 2 3\n", **keys):
    """An entry for a text result. Writes each side that is not None."""
    for folder, content in (("out", output), ("gold", golden)):
        if content is not None:
            write(f"{folder}/{name}/result.txt", content)
    return {"name": name, "reader": "text", "output": f"{name}/result.txt", **keys}


def report(folder="results"):
    return json.loads(Path(folder, "report.json").read_text())


def judge(command, text, *arguments, **options):
    """Runs `verify` or `run`. Returns the process and the benchmarks by name."""
    done = run(command, write("suite.yaml", text), *FOLDERS, *arguments, **options)
    saved = report()
    assert done.returncode == EXIT[saved["verdict"]], done.stderr
    return done, {item["name"]: item for item in saved["benchmarks"]}


def verdicts(benchmarks):
    return {name: item["verdict"] for name, item in benchmarks.items()}


def age(path, seconds):
    then = time.time() - seconds
    os.utime(path, (then, then))


def start(*arguments, **options):
    return subprocess.Popen([str(word) for word in (PROGRAM, *arguments)], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def pid_in(path):
    """Waits for a command to write its process id."""
    return int(wait_until(lambda: Path(path).exists() and Path(path).read_text()))


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
