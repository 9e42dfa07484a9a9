"""`simverify log`: how a run ended."""
import gzip
import json
from pathlib import Path

import pytest

from harness import run, write
from simulator import (BANNER, DEADLOCK, EXIT_MARKER, LAUNCH, LIMIT, TRACE_LAUNCH, log, statistics,
                       trace_log)

POLYBENCH = "Non-Matching CPU-GPU Outputs Beyond Error Threshold of 0.05 Percent: "
PASSAGE = 32 << 10


def classify(text, *arguments):
    done = run("log", "--json", "-", *arguments, write("run.log", text))
    report = json.loads(done.stdout)
    assert report["version"] == 1
    assert done.returncode == (report["run"] != "finished") == ("reason" in report)
    return report


@pytest.mark.parametrize("text, code, state", [
    (log(), 0, "finished"),
    ("a program on a real GPU\n", 0, "finished"),
    ("reading /home/me/GPGPU-Sim/data\n", 0, "finished"),
    (log(DEADLOCK + LIMIT + "FAILED\n"), 137, "deadlock"),
    (log(LIMIT), 1, "stopped-early"),
    (log(LIMIT), 0, "stopped-early"),
    *[(log(), code, "stopped-early") for code in (124, 130, 137, 143)],
    (BANNER, 137, "stopped-early"),
    *[(log("FAILED\n"), code, "crashed") for code in (1, 134, 139, 255)],
    ("", 1, "crashed"),
    (BANNER + EXIT_MARKER, 0, "crashed"),
    (BANNER, 0, "crashed"),
    ("", 0, "stopped-early"),
    ("\ufeff \r\n\0\0", 0, "stopped-early"),
    (BANNER + LAUNCH + statistics() + "FAILED\n", 0, "stopped-early"),
    (log() + BANNER + LAUNCH, 0, "stopped-early"),
    (trace_log() + BANNER, 0, "stopped-early"),
    (trace_log() + TRACE_LAUNCH, 0, "stopped-early"),
    (log("no line end"), 0, "finished"),
    (log("FAILED\n"), 0, "self-check-failed"),
])
def test_the_first_rule_that_fits_decides(text, code, state):
    assert classify(text, "--exit-code", code)["run"] == state


@pytest.mark.parametrize("success, failure", [
    ("PASSED", "FAILED"),
    ("Test PASSED", "Test FAILED"),
    ("Checking result...PASSED.", "Checking result...FAILED."),
    ("PASS! vectors are matching!", "FAIL! vectors are NOT matching!"),
    (POLYBENCH + "0", POLYBENCH + "10"),
    ("Results are correct!", "WARNING: Produced incorrect results!"),
    ("PASSED", "dismatch at (3, 4): (o)0.1 (n)0.2"),
    ("PASSED", "mismatch at 7"),
    ("PASSED", "Device 0 FAILED"),
    ("PASSED", "Test FAILED: 3 errors"),
    ("PASSED", "FAILED: 0 != 42"),
    ("PASSED", "FAILED: 0 of 512 values match"),
    ("PASSED", "FAILED: 0.5 is too large"),
])
def test_self_checks(success, failure):
    for text in (log(success + "\n"), log(success + "\n").replace("\n", "\r\n"), success):
        report = classify(text)
        assert (report["run"], report["self_check_passed"]) == ("finished", True)
    report = classify(log(f"{failure}\n{success}\n"))
    assert (report["run"], report["self_check_passed"]) == ("self-check-failed", False)
    assert failure in report["reason"]


@pytest.mark.parametrize("line", [
    "NOT PASSED", "BYPASSED", "/runs/PASSED", "kernel_name = mark_FAILED", "tests: 0 FAILED",
    "cudaMalloc failed once; retrying", "no mismatch at all", POLYBENCH,
    "3 PASSED, 0 FAILED", "0 FAILED", "PASSED: 3, FAILED: 0, SKIPPED: 1",
    "12 PASSED / 0 FAILED", "12 PASSED and 0 FAILED", "12 tests 0 FAILED", "FAILED: 0 SKIPPED: 1",
])
def test_lookalikes_are_neither_success_nor_failure(line):
    report = classify(log(line + "\n"))
    assert (report["run"], report["self_check_passed"]) == ("finished", False)


def test_colours_hide_nothing():
    assert classify(log("\x1b[32mPASSED\x1b[0m\n"))["self_check_passed"]
    for reset in ("\x1b[0m", "\x1b(B\x1b[m", "\x1b[m\x1b[K"):
        assert classify(log(f"PASSED\n\x1b[1;31mFAILED{reset}\n"))["run"] == "self-check-failed"


def test_standard_error_is_evidence_but_not_a_fault():
    assert classify(log(), "--stderr", write("err", "read 256 points\n"))["run"] == "finished"
    report = classify(log(), "--stderr", write("err", "mismatch at (1, 2)\n"))
    assert report["run"] == "self-check-failed"
    assert report["tail"].endswith(EXIT_MARKER + "[standard error]\nmismatch at (1, 2)\n")


def test_own_expressions():
    options = "--success", "^All [0-9]+ agree$", "--failure", ".*differs"
    assert classify(log("All 5 agree\r\n"), *options)["self_check_passed"]
    assert not classify(log("PASSED\nNot All 5 agree\n"), *options)["self_check_passed"]
    for failure in ("row 3 differs\n", "FAILED\n"):
        assert classify(log(failure + "All 5 agree\n"), *options)["run"] == "self-check-failed"


def test_statistics_are_the_last_whole_ones():
    report = classify(log(LAUNCH + statistics(8000, 2**40)) + "gpu_tot_sim_cycle = 9")
    assert (report["kernels"], report["cycles"], report["instructions"]) == (2, 8000, 2**40)
    assert report["ipc"] == pytest.approx(2**40 / 8000)
    assert "cycles" not in classify(BANNER + LAUNCH + EXIT_MARKER)
    assert not report["trace_mode"] and classify(trace_log())["trace_mode"]


@pytest.mark.parametrize("filler", ["x", "\0", "x\n"])
def test_a_line_is_seen_once_wherever_a_read_ends(filler):
    for edge in (PASSAGE - 512, PASSAGE):
        for length in range(edge - 36, edge + 2, 4):
            report = classify((filler * length)[:length] + LAUNCH.strip() + "x" * 70000
                              + EXIT_MARKER)
            assert (report["run"], report["kernels"]) == ("finished", 1)


@pytest.mark.parametrize("content, arguments, message", [
    (gzip.compress(log(DEADLOCK).encode(), mtime=0), [], "gzip"),
    (log(DEADLOCK).encode("utf-16"), [], "UTF-16"),
    (log(), ["--stderr", "absent"], "absent: the file is missing"),
    (log(), ["--exit-code", "-9"], "0 to 255"),
    (log(), ["--success", "x*"], "empty line"),
    (log(), ["--failure", "("], "bad regular expression"),
    (log(), ["--json", "./run.log"], "would replace"),
])
def test_errors(content, arguments, message):
    before = write("run.log", content).read_bytes()
    done = run("log", *arguments, "run.log")
    assert done.returncode == 2 and message in done.stderr
    assert Path("run.log").read_bytes() == before


def test_the_text_shows_the_end_of_a_bad_run_safely():
    done = run("log", write("run.log", BANNER + LAUNCH + "\x1b[2Jlast words\n"))
    assert done.stdout.startswith("stopped-early: run.log")
    assert "last words" in done.stdout and "\x1b" not in done.stdout
