"""`simverify init`, and `verify` on what it writes."""
import json
import os
from pathlib import Path

import numpy as np
import pytest

from harness import run, write
from simulator import BANNER, LAUNCH, log, trace_log

COSTS = "0) cost:0\n1) cost:8\n"
NIGHT = 1_700_000_000


def job(directory, stdout, files=None, written=NIGHT + 60, number=7):
    """A run that began at NIGHT."""
    directory = Path("sim_run_11.0") / directory
    contents = {"justrun.sh": "true\n", f"app.build.o{number}": stdout, f"app.build.e{number}": ""}
    for name, content in {**contents, **(files or {})}.items():
        time = written if name not in contents else NIGHT + (name != "justrun.sh") * (60 + number)
        os.utime(write(directory / name, content), (time, time))


def init(*arguments):
    done = run("init", *arguments)
    assert done.returncode == 0, done.stderr
    write("suite.yaml", done.stdout)
    return done


def verdicts(*arguments):
    done = run("verify", "suite.yaml", *arguments)
    report = json.loads(Path("results/report.json").read_text())
    assert report["benchmarks"], done.stdout + done.stderr
    return {item["name"]: item for item in report["benchmarks"]}


def test_each_run_of_a_night_gets_its_verdict():
    bfs, gemm = "bfs-rodinia-3.1/__data_graph_txt/", "polybench-gemm/NO_ARGS/"
    good, count = {"result.txt": COSTS}, "Non-Matching CPU-GPU Outputs Beyond 0.05 Percent: %d\n"
    job(bfs + "good", log(), good)
    job(bfs + "wrong", log(), {"result.txt": COSTS.replace("8", "9")})
    job(bfs + "stale", log(), good, written=NIGHT - 86400)
    job(bfs + "killed", log(), number=6)
    job(bfs + "killed", BANNER + LAUNCH, good)
    job(bfs + "unwritten", log())
    job(bfs + "trace", trace_log())
    job(gemm + "good", log(count % 0))
    job(gemm + "wrong", log(count % 5))
    job(gemm + "silent", log())
    job("vectorAdd/NO_ARGS/good", log("PASSED\n"))
    job("mystery/NO_ARGS/good", log())
    write("sim_run_11.0/gpgpu-sim-builds/build/lib/libcudart.so", "code")

    done = init("sim_run_11.0")
    golden = Path("golden", bfs, "result.txt").absolute()
    for listing in done.stdout, done.stderr:
        assert "mystery/NO_ARGS/good: the program is not known" in listing
        assert listing.count(f"  {golden}\n") == 1 and "gpgpu-sim-builds" not in listing
    assert verdicts()[bfs + "good"]["verdict"] == "error"

    write(golden, COSTS)
    found = verdicts()
    failures = {bfs + "wrong": "golden 8, output 9", bfs + "stale": "stale",
                bfs + "killed": "stopped early", bfs + "unwritten": "missing",
                gemm + "wrong": "self-check failed", gemm + "silent": "success"}
    passes = bfs + "good", bfs + "trace", gemm + "good", "vectorAdd/NO_ARGS/good"
    assert {name: item["verdict"] for name, item in found.items()} == {
        **dict.fromkeys(failures, "fail"), **dict.fromkeys(passes, "pass")}
    assert all(cause in found[name]["reason"] for name, cause in failures.items())
    assert found[bfs + "trace"]["values_checked"] is False

    job(bfs + "good", BANNER + LAUNCH, number=8)
    assert verdicts()[bfs + "good"]["verdict"] == "fail"


def test_results_are_found_where_the_arguments_put_them():
    job("hotspot-rodinia-3.1/64_2_2___data_temp_64_heat_txt/A", log(), {"heat.txt": "0\t341\n"})
    job("pathfinder-rodinia-3.1/9_2_1___result_txt/A", "", {"result.txt": log("1 2\n3 4\n")})
    job("nn-rodinia-3.1/_r_1/it's [A]", log("7 DEBBY --> Distance=1.5\n"))
    job("dwt2d-rodinia-3.1/a_bmp/A", log(), {f"a.bmp.dwt.{plane}": plane for plane in "rgb"})
    job("lud-rodinia-3.1/_v/A", log())
    job("bfs-rodinia-2.0-ft/__data_g_txt___data_g_result_txt/A", log("PASSED\n"),
        {"result.txt": COSTS, "data/g.txt": "graph", "data/g-result.txt": COSTS})
    assert "blessed, with `simverify bless` (6)" in init(".").stderr
    assert run("bless", "suite.yaml", "--only", "*3.1*").returncode == 0
    assert [item["verdict"] for item in verdicts().values()] == ["pass"] * 6
    assert "blessed" not in init(".").stderr


def test_a_job_whose_simulator_never_started_fails():
    job("bfs-rodinia-3.1/a/QV100-SASS", trace_log())
    init("sim_run_11.0")
    job("bfs-rodinia-3.1/a/QV100-SASS", "doing: accel-sim.out\n", number=8)
    assert [item["verdict"] for item in verdicts().values()] == ["fail"]


def test_the_log_outranks_a_leftover_link_to_traces():
    job("bfs-rodinia-3.1/a/QV100", log(), {"traces": ""})
    assert "check: completion" not in init("sim_run_11.0").stdout
    job("bfs-rodinia-3.1/a/QV100", "", number=8)
    assert "check: completion" in init("sim_run_11.0").stdout


@pytest.mark.parametrize("golden", ["datasets/{}/{}/output/", "benchmarks/{}/output/{}/"])
def test_parboil_trees(golden):
    for program, size in ("pns", "small"), ("pns", "large"), ("novel", "small"):
        write("tree/" + golden.format(program, size) + "ref.txt", "1 2 3 4\n")
        write("tree/" + golden.format(program, size) + "DESCRIPTION", "words")
    write("tree/benchmarks/pns/run/small/ref.txt", "1 2 3 4.01\n")
    write("tree/benchmarks/pns/run/new/ref.txt", "1 2 3 4\n")
    listing = init("tree").stderr
    assert "novel: there is no reader" in listing and golden.format("pns", "new") in listing
    assert {name: item["verdict"] for name, item in verdicts().items()} == {
        "pns-small": "pass", "pns-large": "fail", "pns-new": "error"}


def test_a_folder_of_goldens():
    for folder in "gold", "new":
        write(f"{folder}/it's: #1.txt", "1 2\n")
        write(f"{folder}/null", b"\0\1" + folder.encode())
        write(f"{folder}/hotspot/out", "0\t341.069\n" if folder == "gold" else "0\t341.07\n")
        np.save(f"{folder}/x.npy", np.arange(3))
    for name in "empty", "README.md", "{name}", "a\nversion: 2":
        write(f"gold/{name}", "" if name == "empty" else "1")
    os.symlink(".", "gold/loop")
    assert "Could not place (5)" in init("gold").stderr
    assert {name: item["verdict"] for name, item in verdicts("--outputs", "new").items()} == {
        "it's: #1.txt": "pass", "null": "fail", "hotspot/out": "pass", "x.npy": "pass"}


def test_goldens_are_never_their_own_outputs():
    write("outputs/a.txt", "1\n")
    init("outputs")
    assert verdicts()["a.txt"]["verdict"] == "fail"


def test_nothing_is_overwritten_and_nothing_empty_is_written():
    write("gold/a.txt", "1\n")
    assert run("init", "gold", "-o", "new.yaml").returncode == 0
    assert Path("new.yaml").read_text() == init("gold").stdout
    done = run("init", "gold", "-o", write("mine.yaml", "mine"))
    assert done.returncode == 2 and Path("mine.yaml").read_text() == "mine"
    os.mkdir("empty")
    for folder in "empty", "absent", "mine.yaml":
        assert run("init", folder, "-o", "none.yaml").returncode == 2
    assert not Path("none.yaml").exists()
