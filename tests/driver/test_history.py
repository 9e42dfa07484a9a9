"""Since when a benchmark fails, and the ways to find out sooner."""
import shutil
from pathlib import Path

import pytest

from harness import PROGRAM, execute, run, write
from suites import BANNER, FINISHED, FOLDERS, LAUNCH, entry, judge, manifest, report, verdicts

GOOD, BAD, NAN = "1 2 3\n", "1 9 3\n", "1 nan 3\n"


def night(name, output, *arguments, build=None, log=FINISHED):
    write("out/x/log", log.replace("build test", f"build {build or name}"))
    done, found = judge("verify", manifest(entry("x", output, log="x/log"), entry("steady")),
                        f"--run-id={name}", *arguments)
    return done, found.get("x")


def test_a_report_says_which_run_it_is():
    done, _ = night("monday", GOOD, "--only=x")
    own = report()["run"]
    assert own["id"] == "monday" and "monday" in own["simulator"] and own["started"] and own["host"]
    for text in done.stdout, *(Path("results", name).read_text()
                               for name in ("report.html", "summary.md", "junit.xml")):
        assert "monday" in text and "1 of 2 benchmarks" in text and own["host"] in text


def test_a_failure_carries_its_first_bad_and_last_good_run():
    for name, output in ("mon", GOOD), ("tue", GOOD), ("wed", BAD), ("thu", BAD), ("fri", BAD):
        done, found = night(name, output)
    assert (found["last_good"]["id"], found["first_bad"]["id"]) == ("tue", "wed")
    assert report()["problems"][0]["first_bad"] == found["first_bad"]
    assert "tue" in done.stdout and "wed" in done.stdout
    assert "first_bad" not in night("sat", GOOD)[1]


def test_neither_a_partial_night_nor_a_bad_option_loses_the_baseline():
    night("mon", GOOD)
    night("tue", GOOD, "--only=steady")
    assert run("verify", "suite.yaml", "--no-such-option").returncode == 2
    assert night("wed", BAD)[1]["last_good"]["id"] == "mon"
    assert [item["name"] for item in report()["baseline"]["new_failures"]] == ["x"]


def test_the_report_of_another_manifest_is_no_baseline():
    night("mon", GOOD)
    run("verify", write("other.yaml", manifest(entry("x", BAD))), *FOLDERS)
    assert "baseline" not in report()


def test_the_last_report_only_informs():
    night("mon", GOOD)
    slower = FINISHED.replace("= 50", "= 90")
    assert night("tue", GOOD, log=slower)[0].returncode == 0 and report()["baseline"]["cycles"]
    for _ in range(2):
        done, _ = night("wed", GOOD, "--max-drift=2%")
        assert done.returncode == 1 and "drift" in done.stdout.splitlines()[-1]
    assert "drift" in Path("results/report.html").read_text().split("</title>")[0]
    write("results/report.json", "{")
    shutil.rmtree("results/simverify-earlier")
    assert night("thu", GOOD)[0].returncode == 0


@pytest.mark.parametrize("output, log", [
    (NAN, BANNER + LAUNCH + "GPGPU-Sim uArch: ERROR ** deadlock detected: core 3\n"),
    ("1 2\n", FINISHED), (BAD, FINISHED)], ids=["deadlock", "short", "other values"])
def test_a_new_cause_is_a_change(output, log):
    night("mon", NAN)
    night("tue", NAN)
    assert "Nothing changed" in Path("results/report.html").read_text()
    night("wed", output, log=log)
    assert "Nothing changed" not in Path("results/report.html").read_text()
    assert [item["name"] for item in report()["baseline"]["cause_changed"]] == ["x"]


def test_an_error_is_never_the_first_bad_run():
    night("mon", GOOD)
    Path("gold/x/result.txt").unlink()
    run("verify", "suite.yaml", *FOLDERS, "--run-id=tue")
    assert "first_bad" not in report()["benchmarks"][0]
    found = night("wed", BAD)[1]
    assert (found["last_good"]["id"], found["first_bad"]["id"]) == ("mon", "wed")


def test_another_verdict_under_one_build_is_flaky():
    write("gold/x/result.txt", GOOD)

    def flaky(output, build):
        text = manifest(entry("x", output, None))
        return "flaky" in judge("verify", text, f"--simulator={build}")[1]["x"]

    assert [flaky(*pair) for pair in ((GOOD, "a"), (BAD, "b"), (GOOD, "b"), (GOOD, "b"),
                                      (GOOD, "c"))] == [False, False, True, True, False]


def test_a_pass_on_a_rerun_is_flaky():
    text = manifest(entry("x", command="test -e seen && echo 1 2 3 >result.txt; touch seen"))
    assert judge("run", text)[0].returncode == 1
    done, found = judge("run", text, "--rerun-failed")
    assert done.returncode == 0 and "flaky" in found["x"] and "flaky" in done.stdout


def counting(*names, then="true"):
    return manifest(*({"name": name, "check": "completion", "directory": ".",
                       "command": f"printf {name} >>ran; {then}"} for name in names))


def ran(text, *arguments):
    write("out/ran", "")
    judge("run", text, "-j1", *arguments)
    return Path("out/ran").read_text()


def test_resume_reruns_what_another_build_produced():
    assert [ran(counting("a", "b"), "--resume", f"--simulator={build}")
            for build in "112"] == ["ab", "", "ab"]
    text = counting("c", "d", then="cat banner")
    write("out/banner", FINISHED)
    assert ran(text, "--only=c") == "c"
    write("out/banner", FINISHED.replace("build test", "build newer"))
    assert ran(text, "--resume") == "dc"


def test_one_build_never_vouches_for_another():
    text = counting("a")
    assert ran(text, "--simulator=old") == "a"
    assert judge("verify", text, "--simulator=old")[0].returncode == 0
    found = judge("verify", text, "--simulator=new")[1]["a"]
    assert found["cause"] == "stale" and '"old", not "new"' in found["reason"]
    assert "--simulator=new" in found["command"]
    assert ran(text, "--rerun-failed", "--simulator=new") == "a"
    assert report()["verdict"] == "pass" and "flaky" not in report()["benchmarks"][0]


def test_fail_fast_runs_nothing_after_a_failure():
    text = counting("a", "b", "c", then='test "{name}" != b')
    assert ran(text, "--fail-fast") == "ab"
    assert report()["verdict"] == "fail" and "--fail-fast" in report()["run"]["partial"]
    assert [problem["benchmarks"] for problem in report()["problems"]] == [["b"]]


@pytest.mark.slow
def test_a_time_limit_follows_the_last_good_time():
    text = counting("a", then="test ! -e hang || sleep 100")
    assert verdicts(judge("run", text, "--time-limit=3x")[1]) == {"a": "pass"}
    write("out/hang", "")
    found = judge("run", text, "--time-limit=3x")[1]["a"]
    assert found["timed_out"] and found["last_good"]["run_seconds"] < found["run_seconds"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_bisect_finds_the_commit_and_blames_none_for_an_error():
    def git(*words):
        return execute("git", "-C", "simulator", "-c", "user.name=test", "-c", "user.email=test",
                       *words)

    write("suite.yaml", manifest(entry("x", command="cp {manifest}/simulator/result.txt .")))
    for number in range(6):
        write("simulator/result.txt", GOOD if number < 4 else BAD)
        write("simulator/number", str(number))
        git("init"), git("add", "."), git("commit", "-m", f"change {number}")

    def bisect(golden):
        git("bisect", "reset"), git("bisect", "start", "HEAD", "HEAD~5")
        return git("bisect", "run", PROGRAM, "run", "../suite.yaml", "--outputs=../out", "--bisect",
                   f"--golden={golden}", "--results=../results").stdout

    assert "change 4" in bisect("../gold").split("is the first bad commit")[1]
    assert "is the first bad commit" not in bisect("../mistyped")


def test_manifests_of_one_name_each_keep_their_baseline():
    for output in GOOD, BAD:
        text = manifest(entry("x", output))
        for folder in "one", "two", "three":
            run("verify", write(f"{folder}/suite.yaml", text), *FOLDERS, f"--run-id={folder}")
            assert output == GOOD or report()["baseline"]["run"]["id"] == folder
    assert len(list(Path("results/simverify-earlier").iterdir())) == 3
