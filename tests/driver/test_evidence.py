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


def own_text(name, output, **keys):
    return {"name": name, "reader": "text", "output": output, **keys}


@pytest.mark.parametrize("pattern", ["dump/*", "dump/step*"])
def test_a_pattern_judges_the_folders_that_it_matches(pattern):
    for side in "out", "gold":
        write(f"{side}/dump/step1/x", "1"), write(f"{side}/dump/steps", "1")
    text = manifest(own_text("x", pattern))
    assert judge("verify", text)[1]["x"]["compared"] == 2
    write("out/dump/step1/x", "2")
    assert judge("verify", text)[0].returncode == 1
    assert bless(text).returncode == 0 and judge("verify", text)[0].returncode == 0
    write("out/dump/step2/x", "2")
    assert judge("verify", text)[0].returncode != 0


def test_a_pattern_passes_over_a_folder_that_it_matches_by_chance():
    write("out/result.txt", "1"), write("gold/g", "1"), write("out/results/other", "2")
    assert judge("verify", manifest(own_text("x", "result*", golden="g")))[0].returncode == 0


def test_the_lock_misses_a_deleted_golden_of_a_pattern_until_it_is_blessed_again():
    write("out/d/x.txt", "1"), write("out/d/y.txt", "2")
    text = manifest(own_text("x", "d/*.txt"))
    assert bless(text).returncode == 0
    os.remove("out/d/y.txt"), os.remove("gold/d/y.txt")
    assert judge("verify", text)[1]["x"]["cause"] == "bad-golden"
    assert "removed" in bless(text).stdout and judge("verify", text)[0].returncode == 0


def test_no_file_joins_a_locked_folder():
    write("out/d/x", "1")
    text = manifest(own_text("x", "d"))
    assert bless(text).returncode == 0
    write("out/d/y", "2"), write("gold/d/y", "2")
    assert judge("verify", text)[1]["x"]["cause"] == "bad-golden"
    assert bless(text).returncode == 0 and judge("verify", text)[0].returncode == 0


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_run_does_not_write_through_a_patterns_link_to_its_golden(link):
    write("gold/x.txt", "1"), os.mkdir("out"), link(os.path.abspath("gold/x.txt"), "out/x.txt")
    done, _ = judge("run", manifest(own_text("x", "*.txt", command="echo 7 >x.txt")))
    assert done.returncode == 2 and Path("gold/x.txt").read_text() == "1"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("other", [{"output": "d/y"}, {"output": "../gold/d/x", "golden": "y"},
                                   {"output": "y", "golden": "../out/d/x"}])
def test_a_folder_holds_nothing_of_another_benchmark(other, order):
    write("out/d/x", "1"), write("gold/d/x", "1")
    entries = [own_text("a", "d", command="true"), own_text("b", command="true", **other)]
    assert judge("run", manifest(*entries[::order]))[0].returncode == 2
    assert Path("out/d/x").exists() and Path("gold/d/x").exists()


@pytest.mark.parametrize("output, command", [("d", "mkdir d && echo 1 >d/x"),
                                             ("d/", "echo 1 >d/x")])
def test_a_command_finds_its_folder_the_same_every_night(output, command):
    write("gold/d/x", "1")
    for _ in range(3):
        assert judge("run", manifest(own_text("x", output, command=command)))[0].returncode == 0


@pytest.mark.parametrize("data", ['{"case": 4, "verdict": "SAT"}', '{"verdict": "pass", "y": [1]}'])
def test_data_with_a_verdict_of_its_own_is_no_report(data):
    done = run("diff", "--reader=text", "--json", write("data.json", data), write("a", "1"),
               write("b", "1"))
    assert done.returncode == 2 and Path("data.json").read_text() == data


@pytest.mark.parametrize("between", ["no log", "--since=1h"])
def test_a_report_in_between_does_not_launder_a_stale_output(between):
    text = manifest(entry("x", log="x/log"))
    age("out/x/result.txt", 9000), age(write("out/x/log", FINISHED), 9000)
    assert judge("verify", text)[0].returncode == 0
    os.remove("out/x/log") if between == "no log" else write("out/x/log", FINISHED)
    for _ in range(2):
        assert judge("verify", text, *[between][:between != "no log"])[0].returncode == 1
    write("out/x/log", FINISHED)
    assert judge("verify", text)[1]["x"]["cause"] == "stale"
    write("out/x/result.txt", "1 2 3")
    assert judge("verify", text)[0].returncode == 0


def test_a_run_on_an_unnamed_build_does_not_pass_for_a_named_one():
    text = manifest(entry("x", command="echo 1 2 $(cat {manifest}/last) >result.txt"))
    write("last", "3")
    assert judge("run", text)[0].returncode == 0
    write("last", "4")
    assert judge("run", text, "--rerun-failed", "--simulator=new")[1]["x"]["cause"] == "values"


@pytest.mark.parametrize("command, code", [
    ("(exit 3) | tee l && ! grep -q FAIL l", 1), ("(exit 3) | headers=1 cat", 1),
    ("seq 999999 | head -1", 0), ("seq 999999 |grep -q 1", 0), ("yes | true", 0)])
def test_only_a_pipeline_that_is_cut_on_purpose_hides_an_exit_code(command, code):
    text = manifest(entry("x", command="echo 1 2 3 >result.txt; " + command))
    assert judge("run", text)[0].returncode == code


@pytest.mark.parametrize("command, code", [
    ("./absent", 1), (["./absent"], 1), ("echo undefined symbol: cudaFoo >&2; exit 127", 0)])
def test_a_known_failure_whose_program_is_absent_is_not_excused(command, code):
    text = manifest(entry("x", command=command, known_failure="a bug"))
    assert judge("run", text)[0].returncode == code


def test_a_merge_notices_a_file_that_joined_a_folder_and_a_shard_with_other_goldens():
    write("out/d/x", "1"), write("gold/d/x", "1"), write("other/d/x", "1"), age("out/d", 5)
    suite = write("suite.yaml", manifest(own_text("a", "d"), own_text("b", "d")))
    for extra, code in ([], 0), (["--against=other"], 2), ([], 0):
        run("verify", suite, *FOLDERS, "--run-id=x", "--results=shards", "--shard=1/2")
        run("verify", suite, *FOLDERS, "--run-id=x", "--results=shards", "--shard=2/2", *extra)
        assert run("merge", "shards").returncode == code
    write("out/d/y", "nan")
    assert run("merge", "shards").returncode == 2


def test_verify_refuses_a_limit_that_only_a_run_has():
    assert judge("verify", manifest(entry("x")), "--time-limit=3x")[0].returncode == 2
