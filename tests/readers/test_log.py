"""`simverify log`: how a run ended, from any simulator's log or none."""
import bz2
import gzip
import io
import random
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness import run, write
from simulator import (BANNER, DEADLOCK, EXIT_MARKER, LAUNCH, LIMIT, TRACE_LAUNCH, classify, log,
                       statistics, trace_log)

READ_BYTES = 64 << 10
SLURM_KILL = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2025-01-02T03:04:05 ***\n"
SEGFAULT = "job.sh: line 4:  812 Segmentation fault      ./app\n"


@pytest.mark.parametrize("text, code, state", [
    (log(), 0, "finished"),
    ("a program on a real GPU\n", 0, "finished"),
    ("reading /home/me/GPGPU-Sim/data\n", 0, "finished"),
    (log(DEADLOCK + LIMIT + "FAILED\n"), 137, "deadlock"),
    (log(LIMIT), 1, "stopped-early"),
    (log(LIMIT), 0, "stopped-early"),
    (log(SEGFAULT + SLURM_KILL), 139, "stopped-early"),
    *[(log(SEGFAULT), code, "stopped-early") for code in (124, 130, 137, 143)],
    (BANNER, 137, "stopped-early"),
    *[(log("FAILED\n"), code, "crashed") for code in (1, 134, 139, 255)],
    ("", 1, "crashed"),
    (BANNER + EXIT_MARKER, 0, "crashed"),
    (BANNER + LAUNCH + SEGFAULT, 0, "crashed"),
    ("", 0, "stopped-early"),
    ("\ufeff \r\n\0\0", 0, "stopped-early"),
    (BANNER + LAUNCH + statistics() + "FAILED\n", 0, "stopped-early"),
    (log("no line end"), 0, "finished"),
    (log("FAILED\n"), 0, "self-check-failed"),
])
def test_the_first_rule_that_fits_decides(text, code, state):
    assert classify(text, "--exit-code", code)["run"] == state


@pytest.mark.parametrize("text, state, place", [
    (log() + BANNER + LAUNCH, "stopped-early", 2),
    (BANNER + LAUNCH + log("PASSED\n"), "stopped-early", 1),
    (log("PASSED\n") + BANNER + EXIT_MARKER, "crashed", 2),
    (BANNER + EXIT_MARKER + log("PASSED\n"), "crashed", 1),
    (trace_log() + TRACE_LAUNCH, "stopped-early", 2),
    (log("FAILED\n") + log("PASSED\n"), "self-check-failed", 1),
    (log("FAILED\n") + log(DEADLOCK), "deadlock", 2),
])
def test_a_failure_in_any_run_fails(text, state, place):
    report = classify(text)
    assert report["run"] == state and f"run {place} of 2" in report["reason"]


def test_an_earlier_run_does_not_vouch_for_a_later_one():
    for earlier in (log("PASSED\n"), "PASSED\n"):
        for options in ([], ["--success", "^PASSED"]):
            assert not classify(earlier + log(), *options)["self_check_passed"]
    assert classify(log() + log("PASSED\n"))["self_check_passed"]
    errors = write("err", "PASSED\n")
    assert classify(log(), "--stderr", errors)["self_check_passed"]
    assert not classify(log() + log(), "--stderr", errors)["self_check_passed"]
    assert "cycles" not in classify(log() + BANNER + LAUNCH + EXIT_MARKER)


@pytest.mark.parametrize("line, state", [
    (SLURM_KILL, "stopped-early"),
    ("0.25 0.5" + SLURM_KILL, "stopped-early"),
    ("[2025-01-02T03:04:05] error: Detected 1 oom_kill event in StepId=7.batch.", "stopped-early"),
    ("slurmstepd: error: Detected 2 oom-kill event(s) in step 7.0", "stopped-early"),
    ("srun: error: n1: task 0: Killed", "stopped-early"),
    ("=>> PBS: job killed: mem 9kb exceeded limit 8kb", "stopped-early"),
    ("TERM_RUNLIMIT: job killed after reaching LSF run time limit.", "stopped-early"),
    ("Sorting...Killed", "stopped-early"),
    ("srun: error: n1: task 0: Segmentation fault", "crashed"),
    ("srun: error: n1: task 0: Exited with exit code 3", "crashed"),
    ("Aborted (core dumped)", "crashed"),
    ("bash: 812 Aborted                 ./app > run.log", "crashed"),
    ("make: *** [Makefile:9: run] Error 134", "crashed"),
    ("app: a.cu:9: int main(): Assertion `n > 0' failed.", "crashed"),
    ("terminate called after throwing an instance of 'std::bad_alloc'", "crashed"),
    ("*** stack smashing detected ***: terminated", "crashed"),
    ("./app: error while loading shared libraries: libcudart.so.12: cannot open", "crashed"),
    ("CUDA: an illegal memory access was encountered", "crashed"),
    ("job.sh: line 3:  4134 User defined signal 2   ./app", "stopped-early"),
    ("zsh: killed     ./app", "stopped-early"),
    ("[1]+  Killed                  ./app", "stopped-early"),
    ("[1]    812 segmentation fault  ./app", "crashed"),
    ("Floating exception", "crashed"),
    ("Abort", "crashed"),
    ("slurmstepd: error: execve(): ./app: No such file or directory", "crashed"),
    ("srun: error: Unable to create step for job 7: Memory specification", "crashed"),
    ("./app: /lib/libc.so.6: version `GLIBC_2.34' not found (required by ./app)", "crashed"),
    ("Program received signal SIGSEGV: Segmentation fault - invalid memory reference.", "crashed"),
    ("munmap_chunk(): invalid pointer", "crashed"),
    ("MPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD", "crashed"),
    ("no CUDA-capable device is detected", "crashed"),
    ("slurmstepd: error: _is_a_lwp: open() /proc/9/status failed: No such file", "finished"),
    ("[1] killed 3 idle workers", "finished"),
    ("Abort on error: yes", "finished"),
    ("Status: Terminated", "finished"),
    ("Killed 3 idle workers", "finished"),
    ("12 Aborted     30 Committed", "finished"),
    ("Floating point exceptions are masked", "finished"),
    ("job.sh: line 2: module: command not found", "finished"),
    ("/home/me/.bashrc: line 9: /opt/env: No such file or directory", "finished"),
    ("srun: job 7 queued and waiting for resources", "finished"),
])
def test_notices_count_on_any_machine_and_in_any_stream(line, state):
    assert classify(f"PASSED\n{line}\n")["run"] == state
    assert classify(log("PASSED\n"), "--stderr", write("err", line))["run"] == state


@pytest.mark.parametrize("shell", ["bash", "sh"])
@pytest.mark.parametrize("command, state", [
    *[(f"{pipe}sh -c 'kill -{number} $$'", state) for pipe in ("", "true | ") for number, state in (
        (int(signal.SIGSEGV), "crashed"), (int(signal.SIGABRT), "crashed"),
        (int(signal.SIGFPE), "crashed"), (int(signal.SIGKILL), "stopped-early"),
        (int(signal.SIGTERM), "stopped-early"))],
    ("./absent", "crashed"),
    ("./job", "crashed"),
])
def test_what_a_real_shell_says_behind_tee(shell, command, state):
    write("job", f"ulimit -c 0\necho PASSED\n{command}\necho done\n")
    printed = subprocess.run(f"{shell} job 2>&1 | tee copy", shell=True, check=True,
                             capture_output=True, env={"PATH": "/usr/bin:/bin"}).stdout
    assert classify(printed, "--exit-code", 0)["run"] == state


def test_other_streams_are_evidence_but_not_a_fault():
    assert classify(log(), "--stderr", write("err", "read 256 points\n"))["run"] == "finished"
    report = classify(log(), "--stderr", write("err", "mismatch at (1, 2)\n"))
    assert (report["run"], report["evidence"]) == ("self-check-failed", "mismatch at (1, 2)")
    assert report["tail"].endswith(EXIT_MARKER + "[standard error]\nmismatch at (1, 2)\n")
    for streams in (["err", write("quiet", "")], ["quiet", "err"]):
        options = [word for stream in streams for word in ("--stderr", stream)]
        assert classify(log(), *options)["run"] == "self-check-failed"
    report = classify("PASSED\n", "--stderr", write("printed", log()))
    assert report["self_check_passed"] and report["kernels"] == 1


def test_own_expressions():
    options = "--success", "^All [0-9]+ agree$", "--failure", ".*drifts", "--failure", "^NaN$"
    assert classify(log("All 5 agree\r\n"), *options)["self_check_passed"]
    assert not classify(log("PASSED\nHardly All 5 agree\n"), *options)["self_check_passed"]
    for failure in ("row 3 drifts\n", "NaN\n", "NaN", "FAILED\n"):
        assert classify(log("All 5 agree\n" + failure), *options)["run"] == "self-check-failed"


def test_a_line_can_be_declared_harmless():
    options = "--not-failure", "^Trial [0-9]+ failed$"
    assert classify("Trial 3 failed\n")["run"] == "self-check-failed"
    assert classify("Trial 3 failed\n", *options)["run"] == "finished"
    assert classify("Trial 3 failed\nFAILED\n", *options)["run"] == "self-check-failed"
    assert classify(log(DEADLOCK), "--not-failure", "deadlock")["run"] == "deadlock"


@pytest.mark.parametrize("expression, matched, missed", [
    (r"n = \d+$", "n = 12", "n = d"),
    (r"^[\d.]+\s\w+\tx", "1.5 a_b\tx", "d a_b\tx"),
    (r"^\D\S\W$", "ab!", "1b!"),
    (r"\bodd\b", "an odd one", "oddly"),
    ("n = [1-9]\n", "n = 1", "n = 0"),
    ("^a|b$", "a then c", "c then a b c"),
    ("a)b", "a)b", "ab"),
    ("colou?r(less)* x{0,2}y", "color y", "color xxxy"),
    (r"long\.name|b", "b", "long name"),
    ("[])]x", ")x", "x"),
    (r"it\'s", "it's so", "its"),
    ("^SUM: odd$", "\x1b[1;31mSUM\x1b(B\x1b[m: odd\x1b[K", "SUM:  odd"),
    ("^begin .* end$", "begin " + "1 " * READ_BYTES + "end", "1 " * READ_BYTES + "end"),
], ids=lambda text: text[:20])
def test_an_expression_means_what_it_seems_to(expression, matched, missed):
    assert classify(matched + "\n", "--failure", expression)["run"] == "self-check-failed"
    assert classify(missed + "\n", "--failure", expression)["run"] == "finished"


def test_statistics_are_the_last_whole_ones():
    report = classify(log(LAUNCH + statistics(8000, 2**40)) + "gpu_tot_sim_cycle = 9")
    assert (report["kernels"], report["cycles"], report["instructions"]) == (2, 8000, 2**40)
    assert report["ipc"] == pytest.approx(2**40 / 8000)
    assert "cycles" not in classify(BANNER + LAUNCH + EXIT_MARKER)
    assert not report["trace_mode"] and classify(trace_log())["trace_mode"]


@pytest.mark.parametrize("filler", ["x", "\0", "x\n"])
def test_a_line_is_seen_once_wherever_a_read_ends(filler):
    for length in range(READ_BYTES - 36, READ_BYTES + 2, 4):
        report = classify((filler * length)[:length] + LAUNCH + "x" * 70000 + EXIT_MARKER)
        assert (report["run"], report["kernels"]) == ("finished", 1)


def test_a_line_past_the_limit_is_read_in_pieces_but_not_by_an_expression():
    assert classify("1.5 " * (5 << 20) + "FAILED\n")["run"] == "self-check-failed"
    done = run("log", "--failure", "odd", "run.log")
    assert done.returncode == 2 and "16 MiB" in done.stderr


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: bz2.compress(data, 1)])
def test_a_compressed_log_is_read(pack):
    assert classify(pack(log(DEADLOCK).encode()))["run"] == "deadlock"


def test_stray_bytes_and_holes_are_still_text():
    text = b"\0" * 9000 + b"caf\xe9 \x01\x02\n" + log("FAILED\n").encode()
    assert classify(text)["run"] == "self-check-failed"


def zipped(text):
    with zipfile.ZipFile(stored := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("run.log", text)
    return stored.getvalue()


@pytest.mark.parametrize("content, arguments, message", [
    *[(log(DEADLOCK).encode(name), [], "UTF-16") for name in ("utf-16", "utf-16-le", "utf-16-be")],
    ("FAILED\n".encode("utf-32-le"), [], "plain text"),
    (b"fine\n" * 30000 + log(DEADLOCK).encode("utf-16-le"), [], "plain text"),
    (random.Random(1).randbytes(5000), [], "binary data"),
    (zipped(log(DEADLOCK)), [], "zip"),
    (log(), ["--stderr", "absent"], "absent: the file is missing"),
    (log(), ["--exit-code", "-9"], "0 to 255"),
    (log(), ["--success", "x*"], "empty line"),
    (log(), ["--not-failure", "x|"], "empty line"),
    *[(log(), ["--failure", text], "bad regular expression")
      for text in ("(", "[a", r"\x41", r"(a)\1", "a\\", r"[\D]", "(a{999}){999}")],
    (log(), ["--failure", "(?i)odd"], "(? are not supported"),
    (log(), ["--failure", "one\ntwo"], "line break"),
    (log(), ["--json", "./run.log"], "would replace"),
], ids=lambda value: "" if len(value) > 30 else None)
def test_errors(content, arguments, message):
    before = write("run.log", content).read_bytes()
    done = run("log", *arguments, "run.log")
    assert done.returncode == 2 and message in done.stderr
    assert Path("run.log").read_bytes() == before


def test_the_text_shows_the_end_of_a_bad_run_safely():
    done = run("log", write("run.log", BANNER + LAUNCH + "\x1b]0;title\alast words\n"))
    assert done.stdout.startswith("stopped-early: run.log")
    assert "last words" in done.stdout and "\x1b" not in done.stdout


@pytest.mark.parametrize("expression", [
    r"ok \d+?", r"ok \d{1,2}?", r"ok .*?\d", r"ok \+?}?\d", r"ok \d++ ***", r"ok 1?+++++2"])
def test_lazy_and_doubled_repetitions(expression):
    for line, passed in ("ok 12\n", True), ("ok \n", False):
        assert classify(line, "--success", expression)["self_check_passed"] == passed
