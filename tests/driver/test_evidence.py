"""Ways in which a suite could pass on the wrong files, or destroy the right ones."""
import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from harness import BUILD, execute, run, write
from suites import (FINISHED, FOLDERS, age, entry, judge, manifest, pid_in, report, start,
                    verdicts)

REPORTS = "report.json", "junit.xml", "report.html", "summary.md"


def bless(text, *arguments):
    return run("bless", write("suite.yaml", text), *FOLDERS, *arguments)


def test_a_pattern_judges_every_file_of_the_run():
    for number in range(12):
        write(f"out/dump/{number}.txt", "1 2")
    text = manifest({"name": "x", "reader": "text", "output": "dump/*.txt"})
    assert bless(text).returncode == 0
    assert judge("verify", text)[1]["x"]["compared"] == 24
    write("out/dump/3.txt", "1 nan"), age("out/dump/3.txt", 5)
    assert "3.txt" in judge("verify", text)[1]["x"]["reason"]
    Path("out/dump/3.txt").unlink()
    assert judge("verify", text)[0].returncode == 1
    write("out/dump/3.txt", "1 2"), write("out/dump/12.txt", "1 2")
    assert judge("verify", text)[0].returncode != 0


@pytest.mark.parametrize("output", ["r.txt", "{config}/../r.txt", "*.txt", "{config}/link"])
def test_one_file_does_not_pass_for_two_configurations(output):
    write("out/r.txt", "1"), write("gold/g", "1")
    for config in "AB":
        Path("out", config).mkdir()
        Path("out", config, "link").symlink_to("../r.txt")
    text = manifest({"name": "x", "reader": "text", "output": output, "golden": "g"},
                    configs=["A", "B"])
    assert judge("verify", text)[0].returncode == 2
    assert judge("verify", text, "--only=x/A")[0].returncode == 2


@pytest.mark.parametrize("spelling", ["./x/result.txt", "x/../x/result.txt", "x//result.txt",
                                      "link/result.txt", "{manifest}/gold/x/result.txt"])
def test_the_lock_holds_under_any_spelling(spelling):
    assert bless(manifest(entry("x", golden=None))).returncode == 0
    Path("gold/link").symlink_to("x")
    for values, code in ("1 2 3\n", 0), ("7", 2):
        text = manifest({**entry("x", values, values), "golden": spelling})
        assert judge("verify", text)[0].returncode == code


@pytest.mark.parametrize("golden", ["../precious", "link/precious", "{manifest}/precious"])
def test_bless_replaces_nothing_outside_the_goldens(golden):
    text = manifest({**entry("x"), "golden": golden})
    write("precious", "4 5 6\n"), Path("gold/link").symlink_to("..")
    assert bless(text).returncode != 0 and Path("precious").read_text() == "4 5 6\n"


def test_bless_refuses_an_output_of_only_infinities():
    assert bless(manifest(entry("x", "inf -inf", None))).returncode != 0
    assert bless(manifest(entry("x", "inf 1", None))).returncode == 0


@pytest.mark.parametrize("command", ["calibrate", "inspect", "diff", "audit", "log", "merge",
                                     "verify", "run"])
def test_a_report_never_replaces_data(command):
    for name in "abc":
        np.save(name, np.float32([1, 2]))
    before = Path("a.npy").read_bytes()
    assert run(command, "--json", "a.npy", "b.npy", "c.npy").returncode == 2
    assert Path("a.npy").read_bytes() == before


def test_a_report_spares_the_files_of_a_benchmark_that_is_not_chosen():
    text = manifest(entry("a"), entry("b", '{"version": 1, "verdict": "pass"}'))
    assert judge("verify", text, "--only=a", "--json=out/b/result.txt")[0].returncode == 2
    assert Path("out/b/result.txt").read_text() == '{"version": 1, "verdict": "pass"}'


def no_report_passes():
    saved = [Path("results", name) for name in REPORTS] + [Path("copy.json")]
    return not any(path.exists() and "first-night" in path.read_text() for path in saved)


@pytest.mark.parametrize("mistake", ["--no-such-option", "--jobs=0", "--only=typo", "--since=soon",
                                     "--baseline=absent", "extra.yaml"])
def test_a_bad_option_leaves_no_earlier_pass(mistake):
    judge("verify", manifest(entry("x")), "--json=copy.json", "--run-id=first-night")
    assert not no_report_passes()
    assert run("verify", "suite.yaml", mistake, *FOLDERS, "--json=copy.json").returncode == 2
    assert no_report_passes()


def test_a_killed_night_leaves_no_earlier_pass_but_keeps_the_baseline():
    text = manifest(entry("x", command="echo 1 2 3 >result.txt; test ! -e hang || "
                                       "{ echo $$ >pid; exec sleep 60; }"))
    judge("run", text, "--json=copy.json", "--run-id=first-night")
    write("out/x/hang", "")
    night = start("run", "suite.yaml", *FOLDERS, "--json=copy.json")
    pid_in("out/x/pid")
    night.send_signal(signal.SIGKILL), night.communicate()
    assert no_report_passes()
    assert judge("verify", text)[1]["x"]["last_good"]["id"] == "first-night"


def test_an_output_that_the_new_run_did_not_write_stays_stale():
    text = manifest(entry("x", log="log"))
    age("out/x/result.txt", 100), age(write("out/log", FINISHED), 99)
    assert [judge("verify", text)[0].returncode for _ in range(2)] == [0, 0]
    write("out/log", FINISHED)
    assert [judge("verify", text)[1]["x"]["cause"] for _ in range(2)] == ["stale", "stale"]
    entry("x")
    assert judge("verify", text)[0].returncode == 0


def test_outputs_of_another_command_are_stale():
    judge("run", manifest(entry("x", command="echo 1 2 3 >result.txt")))
    assert judge("verify", manifest(entry("x", command="true")))[1]["x"]["cause"] == "stale"


@pytest.mark.parametrize("command", ["sh -c 'echo 1 2 3; kill -SEGV $$' | tee result.txt",
                                     "echo 1 2 3 >result.txt; sleep 60 &"])
def test_work_that_did_not_end_well_fails(command):
    assert verdicts(judge("run", manifest(entry("x", command=command)))[1]) == {"x": "fail"}


@pytest.mark.parametrize("reason", ["none", "None", "no", "n/a", "0", "-", " ", "false"])
def test_a_known_failure_needs_a_reason(reason):
    assert judge("verify", manifest(entry("x", "9", known_failure=reason)))[0].returncode == 2


def test_a_known_failure_that_never_ran_is_not_excused():
    assert judge("verify", manifest(entry("x", None, known_failure="a bug")))[0].returncode != 0


def test_commands_get_every_core_whatever_openmp_is_told():
    text = manifest(entry("x", golden=str(len(os.sched_getaffinity(0))),
                          command="nproc >result.txt"))
    assert judge("run", text, env={"OMP_PROC_BIND": "true"})[0].returncode == 0


def test_a_failures_command_gives_the_same_verdict_from_another_suite(monkeypatch):
    def lay_out(output, log):
        write("out/log", log)
        return judge("verify", manifest(entry("values", output), entry("ending", log="log")))[1]

    found = lay_out("9 9 9", FINISHED + "Test FAILED\n")
    before = json.dumps(report())
    Path("other").mkdir(), monkeypatch.chdir("other")
    lay_out("1 2 3", FINISHED)
    for benchmark in found.values():
        assert execute("sh", "-c", benchmark["command"], env={
            "PATH": f"{BUILD}:{os.environ['PATH']}", "TMPDIR": str(Path.cwd())}).returncode == 1
    assert json.dumps(report("../results")) == before
