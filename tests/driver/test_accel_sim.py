"""From a tree of Accel-Sim's launcher, through `init` and `bless`, to a night's verdict."""
import os
import shutil
from pathlib import Path

import pytest

from accel_sim import NIGHT, TREE, bless, init, job, verdicts, words
from captures import PIPELINE, RUNTIME, capture, program
from harness import run, write
from simulator import BANNER, DEADLOCK, LAUNCH, LIMIT, EXIT_MARKER, log, statistics, trace_log

BFS = "bfs-rodinia-3.1 ./data/graph.txt"
COSTS = "0) cost:0\n1) cost:8\n"
GOOD, WRONG = {"result.txt": COSTS}, {"result.txt": COSTS.replace("8", "9")}
CAPTURING = "simverify capture -o run.capture --"


def test_each_run_of_a_night_gets_its_verdict():
    count = "Non-Matching CPU-GPU Outputs Beyond 0.05 Percent: %d\n"
    job(BFS, "killed", log(), number=6)
    failures = {
        job(BFS, "wrong", log(), WRONG): "golden 8, output 9",
        job(BFS, "stale", log(), GOOD, written=NIGHT - 86400): "stale",
        job(BFS, "killed", BANNER + LAUNCH, GOOD): "stopped early",
        job(BFS, "unwritten", log()): "missing",
        job("polybench-gemm", "wrong", log(count % 5)): "self-check failed",
        job("polybench-gemm", "silent", log()): "success",
        job("mystery", "wrong", BANNER + LAUNCH + DEADLOCK): "deadlock"}
    passes = {
        job(BFS, "good", log(), GOOD): "values",
        job(BFS, "SASS", trace_log()): "completion",
        job("polybench-gemm", "good", log(count % 0)): "log",
        job("novel", "good", log("PASSED\n")): "log",
        job("mystery", "good", log()): "completion"}
    write(TREE / "gpgpu-sim-builds/build/lib/libcudart.so", "code")

    done = init(TREE)
    golden = Path("golden/bfs-rodinia-3.1/__data_graph_txt/result.txt").absolute()
    assert done.stderr.count(f"  {golden}\n") == 1 and "Could not place" not in done.stderr
    assert done.stdout.count("\n  - name: ") == 4
    assert words("--only", "bfs*/good") == ["error"]

    write(golden, COSTS)
    found = verdicts()
    assert {name: item["verdict"] for name, item in found.items()} == {
        **dict.fromkeys(failures, "fail"), **dict.fromkeys(passes, "pass")}
    assert all(cause in found[name]["reason"] for name, cause in failures.items())
    assert {name: found[name]["check"] for name in passes} == passes


def test_results_are_found_where_the_arguments_put_them():
    job("hotspot-rodinia-3.1 1 2 2 temp power 'my heat'", "A", log(), {"my heat": "0\t341\n"})
    job("pathfinder-rodinia-3.1 9 2 1 > result.txt", "A", "", {"result.txt": log("1 2\n3 4\n")})
    job("nn-rodinia-3.1 -r 1", "it's [A]", log("7 DEBBY --> Distance=1.5\n"))
    job("dwt2d-rodinia-3.1 a.bmp", "A", log(), {f"a.bmp.dwt.{plane}": plane for plane in "rgb"})
    job("parboil-sgemm -i a,b -o c.txt", "A", log(), {"c.txt": "1 1 5\n"})
    done = init(".")
    assert "blessed, with `simverify bless` (7)" in done.stderr and "shape: 1x1" in done.stdout
    bless()
    assert [(item["verdict"], item["check"]) for item in verdicts().values()] == [
        ("pass", "values")] * 5
    assert "blessed" not in init(".").stderr


def test_a_captured_job_needs_no_file_that_a_later_configuration_would_overwrite():
    planes = {f"data/a.bmp.dwt.{plane}": plane for plane in "rgb"}
    for prefix, count in ("", 3), (CAPTURING, 0):
        job("dwt2d-rodinia-3.1 ./data/a.bmp", "A", log(), planes, prefix=prefix)
        assert init(TREE).stdout.count("output: '{name}/data/") == count


def test_an_optional_result_is_expected_once_the_build_writes_it():
    job("nw-rodinia-3.1 64 10", "A", log())
    assert "-DTRACEBACK" in init(TREE).stdout and words() == ["pass"]
    job("nw-rodinia-3.1 64 10", "A", log(), {"result.txt": "traceback:\n1 2\n"})
    assert "reader: rodinia/nw" in init(TREE).stdout


def test_a_run_that_stopped_is_not_blamed_on_a_build_switch():
    job("nw-rodinia-2.0-ft 16 10", "A", BANNER + LAUNCH + DEADLOCK)
    write("golden/nw-rodinia-2.0-ft/16_10/result.txt", "1\n")
    init(TREE)
    done = run("verify", "suite.yaml")
    assert done.returncode == 1 and "deadlock" in done.stdout and "TRACEBACK" not in done.stdout


def test_a_job_whose_simulator_never_started_fails():
    job(BFS, "QV100-SASS", trace_log())
    init(TREE)
    job(BFS, "QV100-SASS", "doing: accel-sim.out\n", number=8)
    assert words() == ["fail"]


def test_only_a_configurations_own_limit_is_a_good_ending():
    stopped = BANNER + "-gpgpu_max_insn 900\n" + LAUNCH + statistics(instructions=950) + LIMIT
    job(BFS, "A-1B_INSN", stopped + EXIT_MARKER, {"gpgpusim.config": "-gpgpu_max_insn 900\n"})
    job(BFS, "B", BANNER + LAUNCH + LIMIT + EXIT_MARKER)
    write("golden/bfs-rodinia-3.1/__data_graph_txt/result.txt", COSTS)
    init(TREE)
    assert words() == ["pass", "fail"]


@pytest.mark.parametrize("config", [
    "-gpgpu_max_insn_issue_per_warp 1\n", "#-gpgpu_max_insn 900\n",
    "-gpgpu_max_insn 900\n-gpgpu_max_insn 0\n"])
def test_a_job_that_is_still_queued_is_checked_by_its_values(config):
    name = job(BFS, "A", "", {"gpgpusim.config": config}, prefix=CAPTURING)
    (TREE / name / "app.build.o7").unlink()
    manifest = init(TREE).stdout
    assert "reader: rodinia/bfs" in manifest and "capture: " in manifest


def test_queens_that_the_gpu_miscounts_are_not_blessed():
    job("ispass-2009-NQU", "A",
        log("CPU: 8 queen = 92  time = 1.5\nGPU: 8 queen = 40  time = 2.5\n"))
    init(TREE)
    assert run("bless", "suite.yaml").returncode == 1


def test_a_printed_golden_changes_only_with_its_values():
    for cycles, value, word in [(10, "4.5", "new"), (20, "4.5", "unchanged"),
                                (20, "4.5001", "changed")]:
        job("ispass-2009-LIB", "A", log(f"v = {value}\n", cycles=cycles))
        init(TREE)
        assert word in bless().splitlines()[1].split()
        assert words() == ["pass"]


def test_a_suites_own_golden_is_kept_and_outlives_the_tree():
    name = job("bfs-rodinia-2.0-ft ./data/g ./data/g-result", "A", log("PASSED\n"), GOOD)
    (TREE / name / "data").symlink_to(write("inputs/g-result", COSTS).parent.absolute())
    init(TREE)
    assert "kept" in bless() and not Path("golden/simverify.lock").exists()
    TREE.rename("tonight")
    assert words("--outputs", "tonight") == ["pass"]


@pytest.mark.slow
def test_a_capture_is_checked_beside_the_result_file():
    def night(files=GOOD, **fault):
        for name in (job(BFS, "A", log(), files, prefix=CAPTURING),
                     job("mystery", "A", log(), prefix=CAPTURING)):
            capture(TREE / name / "run.capture", PIPELINE, **fault)

    night()
    job(BFS, "SASS", trace_log(), prefix=CAPTURING)
    init(TREE)
    bless()
    assert [item["check"] for item in verdicts().values()] == ["values", "completion", "values"]
    assert words() == ["pass"] * 3
    night(FAULT="3")
    assert words() == ["fail", "pass", "fail"]
    night(WRONG)
    assert words() == ["fail", "pass", "pass"]


@pytest.mark.slow
def test_a_microbenchmarks_cycle_counters_are_no_results():
    text = """
def probe(start, stop, sink):
    memory(start, 1, "u4")[0] = memory(stop, 1, "u4")[0] = 7 + (FAULT == "clock")
    memory(sink, 1, "u4")[0] = 3 + (FAULT == "sink")

buffers = [upload(np.zeros(1, "u4")) for _ in range(3)]
code = "".join(f"ld.param.u64 %rd{n}, [_Z6l1_latPjS_S__param_{n}]; mov.u32 %r{n}, {value};"
               f"st.global.u32 [%rd{n}], %r{n};" for n, value in enumerate(["%clock", "%clock", 3]))
Kernel("_Z6l1_latPjS_S_", "PPP", probe, code)(*buffers)
for buffer in buffers:
    download(buffer, 1)
"""
    path = TREE / job("l1_lat", "A", log(), prefix=CAPTURING) / "run.capture"
    capture(path, text)
    init(TREE)
    bless()
    for fault, word in ("clock", "pass"), ("sink", "fail"):
        capture(path, text, FAULT=fault)
        assert words() == [word]


def test_a_program_with_races_is_judged_by_its_answer():
    def night(rounds, answer):
        job("lonestar-sssp g", "A", log(), {"sssp-output.txt": f"0: {answer}\n"}, prefix=CAPTURING)
        job("lonestar-mst g", "A", log(f"\tmstwt = {answer}, iterations = {rounds}.\n"
                                       f"\tg result: weight: {answer}, components: 1, edges: 4\n"))
        job("lonestar-dmr g", "A", log(f"{rounds} bad triangles.\n{answer} final bad triangles\n"))
        job("testBfs -e", "A", log("" if answer else "Verify correct!\n"))

    night(3, 0)
    assert "capture: " not in init(TREE).stdout
    bless()
    night(4, 0)
    assert words() == ["pass"] * 4
    night(3, 10)
    assert words() == ["fail"] * 4


@pytest.mark.slow
def test_the_same_manifest_runs_where_there_is_no_launcher():
    name = job(BFS, "A", log(), GOOD, prefix=CAPTURING)
    (TREE / name / "data").symlink_to(write("inputs/graph.txt", COSTS).parent.absolute())
    capture(TREE / name / "run.capture", PIPELINE)
    write("bin/bfs-rodinia-3.1",
          f"#!/bin/sh\ncp $1 result.txt && {' '.join(map(str, program(PIPELINE)))}\n").chmod(0o755)
    init(TREE)
    assert words("--outputs", "card", "--no-freshness", "--against", TREE, command="run",
                 env=RUNTIME) == ["pass"]
    bless("--outputs", "card")
    assert words() == ["pass"]


def test_a_tree_from_a_card():
    job(BFS, "A", log(), GOOD)
    job(BFS, "B", log(), WRONG)
    job("ispass-2009-LIB", "A", log("v = 1.5\n"))
    script = write("card/bfs-rodinia-3.1/__data_graph_txt/run.sh", "nvprof")
    write("card/ispass-2009-LIB/NO_ARGS/run.sh", "nvprof")
    result = write(script.with_name("result.txt"), COSTS)
    init(TREE)
    assert words("--against", "card") == ["pass", "fail", "error"]
    done = run("bless", "suite.yaml", "--outputs", "card")
    assert done.returncode == 2 and "keeps no capture or log" in done.stdout
    assert words() == ["pass", "fail", "error"]
    os.utime(result, (NIGHT, NIGHT))
    assert words("--against", "card") == ["error"] * 3


def test_a_simulators_tree_that_lacks_a_configuration_is_not_a_cards():
    name = job(BFS, "A", log(), GOOD)
    job(BFS, "B", log(), GOOD)
    init(TREE)
    shutil.copytree(TREE, "other")
    shutil.rmtree(f"other/{name}")
    write(Path("other", name).with_name("result.txt"), COSTS)
    assert words("--against", "other") == ["error", "pass"]


@pytest.mark.proves("runs")
def test_an_unlisted_run_is_an_error_or_else_a_note():
    job("mystery", "A", log())
    job("riddle", "A", log())
    init(TREE)
    late = job("mystery", "LATE", BANNER + LAUNCH + DEADLOCK)
    for options, code in ([], 2), (["--shard", "1/2"], 2), (["--only", "riddle*"], 0):
        done = run("verify", "suite.yaml", *options)
        assert done.returncode == code and late in done.stdout


@pytest.mark.proves("add")
@pytest.mark.parametrize("restyle", [
    str,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("configs:\n  - A\n", "configs: [A]  # mine\n"),
    lambda text: text.rstrip("\n"),
])
def test_adding_keeps_the_users_edits(restyle):
    job(BFS, "A", log(), GOOD)
    job("mystery", "A", log())
    edit = "    known_failure: see issue 4  # not for long\n    reader:"
    write("suite.yaml", restyle(init(TREE).stdout.replace("    reader:", edit)))
    write("golden/bfs-rodinia-3.1/__data_graph_txt/result.txt", COSTS)
    late = job(BFS, "B", log(), WRONG)
    job(BFS, "SASS", trace_log())
    job("riddle", "B", log())
    done = run("init", TREE, "--add", "suite.yaml")
    assert done.returncode == 0 and "3 benchmarks added" in done.stderr, done.stderr
    added = Path("suite.yaml").read_bytes()
    assert b"# not for long" in added
    assert run("verify", "suite.yaml").returncode == 0
    assert len(verdicts()) == 5 and verdicts()[late]["known_failure"] == "see issue 4"
    assert "0 benchmarks added" in run("init", TREE, "--add", "suite.yaml").stderr
    assert Path("suite.yaml").read_bytes() == added


@pytest.mark.parametrize("text", [
    "{version: 1, configs: [A], benchmarks: [{name: x, check: completion, log: x}]}\n",
    "version: 1\rconfigs: [A]\rbenchmarks:\r  - {name: x, check: completion, log: x}\r"])
def test_a_manifest_that_cannot_be_edited_is_left_alone(text):
    job("mystery", "A", log())
    done = run("init", TREE, "--add", write("suite.yaml", text))
    assert done.returncode == 2 and Path("suite.yaml").read_bytes() == text.encode()
