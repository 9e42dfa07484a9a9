"""`simverify verify`: suites, logs, freshness, known failures and reports."""
import fcntl
import os
import pty
import resource
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import run, write
from suites import (FINISHED, FOLDERS, KILLED, TRACED, age, entry, judge, manifest, report, start,
                    verdicts, wait_until)


def logged(name, log, **keys):
    write(f"out/{name}/sim.log", log)
    return {"name": name, "log": f"{name}/sim.log", **keys}


def endless(name, **keys):
    """An entry that takes minutes to check. Its files are sparse."""
    for folder in ("out", "gold"):
        os.truncate(write(f"{folder}/{name}", ""), 1 << 40)
    return {"name": name, "type": "f32", "output": name, **keys}


def worker_of(process):
    def children():
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                if int(stat.read_text().rpartition(")")[2].split()[1]) == process.pid:
                    return int(stat.parent.name)
            except OSError:
                continue
    return wait_until(children)


def test_the_worst_verdict_wins_and_the_order_is_the_manifests():
    entries = [entry(f"n{number}", *["1 " * (20000 if number % 3 else 1)] * 2)
               for number in range(12, 0, -1)]
    done, found = judge("verify", manifest(*entries, entry("wrong", "1 2 4\n")), "-j", 5)
    assert done.returncode == 1
    assert list(found) == [item["name"] for item in entries] + ["wrong"]
    done, found = judge("verify", manifest(entry("wrong", "9\n"), entry("lost", golden=None)))
    assert verdicts(found) == {"wrong": "fail", "lost": "error"} and done.returncode == 2


def test_every_one_of_several_outputs_counts():
    for folder, last in (("out", b"\3"), ("gold", b"\2")):
        write(f"{folder}/a.txt", "1 2\n")
        write(f"{folder}/b.bin", b"\1" + last)
    _, found = judge("verify", manifest(
        {"name": "a", "reader": "text", "outputs": ["a.txt", {"output": "b.bin", "type": "u8"}]}))
    assert [check["verdict"] for check in found["a"]["outputs"]] == ["pass", "fail"]
    assert (found["a"]["verdict"], found["a"]["compared"]) == ("fail", 4)


def test_a_file_is_not_its_own_golden():
    write("suite.yaml", manifest(entry("a")))
    assert run("verify", "suite.yaml", "--outputs", "out", "--golden", "out").returncode == 2


def test_a_run_must_finish_whatever_its_output_holds():
    logs = {"good": FINISHED, "plain": "done\n", "killed": KILLED, "empty": "",
            "mismatch": "FAILED\n", "traced": TRACED}
    entries = [{**entry(name), **logged(name, log)} for name, log in logs.items()]
    _, found = judge("verify", manifest(
        *entries, entry("lost", log="none.log"),
        {**entry("both", golden=None), **logged("both", KILLED)}))
    assert verdicts(found) == {"good": "pass", "plain": "pass", "killed": "fail", "empty": "fail",
                               "mismatch": "fail", "traced": "error", "lost": "fail",
                               "both": "error"}
    assert found["good"]["log"]["cycles"] == 50 and "tail" not in found["good"]["log"]
    assert found["killed"]["log"]["run"] == "stopped-early" and found["killed"]["log"]["tail"]
    assert found["killed"]["outputs"][0]["verdict"] == "fail"


def test_log_only_and_completion_only_entries():
    write("out/e.err", "FAILED\n")
    done, found = judge("verify", manifest(
        logged("says", "PASSED\n", check="log"),
        logged("silent", FINISHED, check="log"),
        logged("own", "all good\n", check="log", success="^all good"),
        logged("denied", "all good\nbut no\n", check="log", success="good", failure="but"),
        logged("on-stderr", "PASSED\n", check="log", stderr="*.err"),
        logged("unmarked", TRACED, check="log"),
        logged("traced", TRACED, check="completion"),
        logged("killed", KILLED, check="completion")))
    assert verdicts(found) == {
        "says": "pass", "silent": "fail", "own": "pass", "denied": "fail", "on-stderr": "fail",
        "unmarked": "error", "traced": "pass", "killed": "fail"}
    assert not any(item["values_checked"] for item in found.values())
    assert "0 passed, 3 finished with values not checked" in done.stdout


def test_a_trace_configuration_switches_the_outputs_off():
    write("out/a/sass.log", TRACED)
    done, found = judge("verify", manifest(
        {"name": "a", "output": "{name}.txt", "log": "{name}.log", "success": "PASSED"},
        configs=[{"name": "sass", "check": "completion"}]))
    assert done.returncode == 0 and found["a/sass"]["values_checked"] is False
    assert "values not checked" in Path("results/junit.xml").read_text()


def test_the_newest_log_is_read_even_in_a_folder_that_looks_like_a_pattern():
    write("gold/g", "1\n")
    for name, text, seconds in (("a.o9", "1\n", 0), ("a.o10", "2\n", 50)):
        age(write(f"o[u]t*/{name}", text), seconds)
    text = manifest({"name": "a", "reader": "text", "log": "a.o*", "output": "a.o*", "golden": "g"})
    assert judge("verify", text, "--outputs", "o[u]t*")[0].returncode == 0
    age("o[u]t*/a.o9", 100)
    assert judge("verify", text, "--outputs", "o[u]t*")[0].returncode == 1


def test_files_older_than_the_start_marker_are_stale():
    age(write("out/began", ""), 100)
    entries = [{**entry(name, started="began"), **logged(name, FINISHED)}
               for name in ("fresh", "output", "log")]
    age("out/output/result.txt", 101)
    age("out/log/sim.log", 101)
    text = manifest(*entries, entry("unstarted", started="none"), entry("unmarked"))

    _, found = judge("verify", text)
    assert verdicts(found) == {"fresh": "pass", "output": "fail", "log": "fail",
                               "unstarted": "fail", "unmarked": "pass"}
    assert "stale" in found["output"]["outputs"][0]["reason"] and "stale" in found["log"]["reason"]
    assert [name for name, item in found.items() if "freshness not checked" in item["notes"]] == [
        "unstarted", "unmarked"]
    done, found = judge("verify", text, "--no-freshness")
    assert done.returncode == 0 and done.stdout.count("freshness not checked") == 1
    assert all("freshness not checked" in item["notes"] for item in found.values())


@pytest.mark.parametrize("since, code", [
    ("2020-09-13T12:26:40Z", 0), ("2020-09-13T12:26:41Z", 1), ("2020-09-13T12:26:40.5+00:00", 1),
    ("2020-09-13T14:26:40+02:00", 0), ("2020-09-13 15:26", 0), ("2020-09-13 15:27", 1),
    ("2020-09-14", 1), ("@1600000000", 0), ("1600000001", 1), ("12h", 1), ("suite.yaml", 1),
    ("20200914", 2), ("2020-09-14 soon", 2), ("yesterday", 2)])
def test_since(since, code):
    write("suite.yaml", manifest(entry("a")))
    os.utime("out/a/result.txt", (1600000000, 1600000000))
    done = run("verify", "suite.yaml", *FOLDERS, "--since", since, env={"TZ": "EAST-3"})
    assert done.returncode == code


def test_known_failures_stay_failures_and_leave_the_exit_code_alone():
    done, found = judge("verify", manifest(entry("bad", "0 0 0\n", known_failure="no fma"),
                                           entry("fixed", known_failure="was slow")))
    assert done.returncode == 0 and verdicts(found) == {"bad": "fail", "fixed": "pass"}
    assert "1 passed, 0 failed, 1 known failure" in done.stdout and "now passes" in done.stdout
    assert "no fma" in ElementTree.parse("results/junit.xml").find(".//skipped").get("message")
    done, _ = judge("verify", manifest(entry("x", golden=None, known_failure="why")))
    assert done.returncode == 2


def test_two_run_trees_compare_directly():
    write("out/a.o1", "1 2\n")
    write("gpu/a.o7", "1 2\n")
    text = manifest({"name": "a", "reader": "text", "output": "a.o*", "log": "a.o*", "golden": "x"})
    for log, code in (("1 2\n", 0), ("1 3\n", 1), (KILLED, 2)):
        write("gpu/a.o7", log)
        done = run("verify", write("suite.yaml", text), "--outputs=out", "--against=gpu")
        assert done.returncode == code


def test_a_hung_check_costs_one_verdict():
    _, found = judge("verify", manifest(endless("slow", time_limit=0.1), entry("next")), "-j", 1)
    assert verdicts(found) == {"slow": "error", "next": "pass"}
    assert "time limit" in found["slow"]["reason"]


def test_a_killed_check_costs_one_verdict():
    process = start("verify", write("s.yaml", manifest(endless("slow"), entry("next"))), *FOLDERS,
                    "-j", 1)
    os.kill(worker_of(process), signal.SIGKILL)
    process.communicate()
    first, second = report()["benchmarks"]
    assert process.returncode == 2 and "signal 9" in first["reason"] and second["verdict"] == "pass"


def test_an_interrupted_check_replaces_the_earlier_pass():
    judge("verify", manifest(entry("a")))
    process = start("verify", write("s.yaml", manifest(endless("slow"), entry("a"))), *FOLDERS)
    worker_of(process)
    process.terminate()
    process.communicate()
    assert process.returncode == 2 and "interrupted" in report()["reason"]


def test_junit_keeps_names_as_text():
    name = '<a href="x">&\x1b'
    judge("verify", manifest({**entry("a", "1 2 4\n"), "name": name}, entry("b", golden=None),
                             entry("c")))
    suite = ElementTree.parse("results/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    case = suite.find("testcase")
    assert case.get("name") == '<a href="x">&\\x1b'
    assert case.find("failure").get("message") and case.find("failure").text


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    ours, theirs = pty.openpty()
    judge("verify", manifest(entry("a")), stdout=theirs,
          env={"NO_COLOR": no_color, "TERM": "vt100"})
    os.close(theirs)
    shown = b""
    while b"errors" not in shown:
        shown += os.read(ours, 65536)
    assert (b"\033[" in shown) == coloured
    os.close(ours)


def test_reports_are_replaced_whole():
    done, _ = judge("verify", manifest(entry("a")))
    assert "\033" not in done.stdout
    with open("results/report.json") as earlier:
        judge("verify", manifest(entry("a", "0\n")))
        assert '"verdict": "fail"' not in earlier.read()
    assert not list(Path("results").glob(".*"))


def test_a_full_disk_leaves_no_report_that_passes():
    judge("verify", manifest(entry("a")))
    done = run("verify", "suite.yaml", *FOLDERS,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
    assert done.returncode == 2 and "cannot write" in done.stderr
    assert {path.suffix for path in Path("results").iterdir() if path.is_file()} == {".old"}


def test_a_results_folder_that_cannot_be_written():
    write("suite.yaml", manifest(entry("a")))
    done = run("verify", "suite.yaml", *FOLDERS, "--results", "suite.yaml/results")
    assert done.returncode == 2 and "suite.yaml/results" in done.stderr


def test_two_runs_cannot_share_a_results_folder():
    judge("verify", manifest(entry("a")))
    folder = os.open("results", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    done = run("verify", "suite.yaml", *FOLDERS)
    os.close(folder)
    assert done.returncode == 2 and "another simverify" in done.stderr


def test_a_mistyped_stderr_does_not_hide_a_crash():
    write("out/err", "Segmentation fault\n")
    write("out/quiet", "")
    found = judge("verify", manifest(*(
        logged(name, "PASSED\n", check="log", stderr=path) for name, path in (
            ("right", "err"), ("typo", "errr"), ("healthy", "quiet"), ("joined", "*.e[0-9]*")))))[1]
    assert {name: item.get("cause") for name, item in found.items()} == {
        "right": "crashed", "typo": "missing", "healthy": None, "joined": None}
    assert "standard error not read" in str(found["joined"]["notes"])
