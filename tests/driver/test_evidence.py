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
    ("yes | true", 0), ("yes | (exit 3) | cat", 1), ("yes n|cat|head -1", 0),
    ("seq 999999 | head -1 && (exit 3) | cat", 1), ("! (echo FAIL; exit 3) | grep -q FAIL", 1),
    ("if (echo FAIL; exit 3) | grep -q FAIL; then exit 1; fi", 1),
    ("test 'a | head' = \"a |\"' head' # | head", 0), ("case y in yes|y) ;; *) false; esac", 0)])
def test_a_pipeline_fails_as_its_stages_do(command, code):
    text = manifest(entry("x", command="echo 1 2 3 >result.txt; " + command))
    assert judge("run", text)[0].returncode == code


def test_a_pipeline_that_is_cut_short_passes_unless_its_program_crashed():
    shapes = ["P | head -1", "P |grep -q 1", "P 2>&1 | grep -E -iq 1", "P | cat | head -1 | cat",
              "true && V=1 P | # why\n head -1", "P \\\n | \\\n head -1", "x=$(P | head -1)",
              'x="`P | head -1`"', "(P) | head -1", "{ :; P; } | head -1", "yes | P | head -1",
              "for i in 1; do P; done | head -1", "if true; then P | head -1; fi",
              "f() { P | head -1; }; f", "case a in b|head) ;; a) P | head -1;; esac",
              "P <<END | head -1\na | head\nEND", ": <<END\n{\nEND\nP ${V%;*} | head -1",
              "function f { P | head -1; }; f", "# it's\nset -e\nP | head -1\ntrue"]
    for code, program in (0, "seq 999999"), (139, "echo 1; kill -SEGV $$"), (3, "echo 1; exit 3"):
        script = f"sh {Path(write('program', program)).resolve()}"
        _, found = judge("run", manifest(*(
            entry(f"x{i}", command="echo 1 2 3 >result.txt\n" + shape.replace("P", script))
            for i, shape in enumerate(shapes))))
        assert {shape: found[f"x{i}"]["exit_code"] for i, shape in enumerate(shapes)} == \
            dict.fromkeys(shapes, code)


@pytest.mark.parametrize("command, code", [
    ("./absent", 1), (["./absent"], 1), ("echo undefined symbol: cudaFoo >&2; exit 127", 0)])
def test_a_known_failure_whose_program_is_absent_is_not_excused(command, code):
    text = manifest(entry("x", command=command, known_failure="a bug"))
    assert judge("run", text)[0].returncode == code


def test_a_merge_notices_a_file_that_joined_a_folder_and_a_shard_with_other_goldens():
    write("out/d/x", "1"), write("gold/d/x", "1"), write("other/d/x", "1"), age("out/d", 5)
    suite = write("suite.yaml", manifest(own_text("a", "d"), own_text("b", "d"), golden="gold"))
    shard = "verify", suite, "--outputs=out", "--run-id=x", "--results=shards"
    for extra, code in ([], 0), (["--against=other"], 2), ([], 0):
        run(*shard, "--shard=1/2")
        run(*shard, "--shard=2/2", *extra)
        assert run("merge", "shards").returncode == code
    write("out/d/y", "nan")
    assert run("merge", "shards").returncode == 2


@pytest.mark.parametrize("old, new", [("d/x", "d/y"), ("d/x/v", "d/y/v")])
def test_a_merge_notices_a_new_match_of_a_pattern(old, new):
    write(f"out/{old}", "1"), write(f"gold/{old}", "1")
    judge("verify", manifest(own_text("a", "d/[xy]")), "--run-id=x", "--shard=1/1")
    write("out/d/log", "no match")
    assert run("merge", "results", "--results=merged").returncode == 0
    write(f"out/{new}", "nan")
    assert "matches more" in run("merge", "results", "--results=merged").stderr
    os.rename("out", "gone")
    assert run("merge", "results", "--results=merged").returncode == 0


@pytest.mark.parametrize("command", ["verify", "bless", "audit"])
def test_only_a_run_takes_a_limit_that_is_a_multiple(command):
    done = run(command, write("suite.yaml", manifest(entry("x"))), *FOLDERS, "--time-limit=3x")
    assert done.returncode == 2 and "multiple" in done.stderr


def test_an_entry_needs_a_command_for_a_limit_of_its_own_that_is_a_multiple():
    assert "multiple" in judge("verify", manifest(entry("x", time_limit="3x")))[0].stderr
    for text in (manifest(entry("x"), defaults={"time_limit": "3x"}),
                 manifest(entry("x", time_limit="3x,1h")),
                 manifest(entry("x", time_limit="3x", command="true"))):
        assert judge("verify", text)[0].returncode == 0


def test_verify_takes_goldens_or_another_run():
    done, _ = judge("verify", manifest(entry("x")), "--against=gold")
    assert done.returncode == 2 and "no effect" in done.stderr


@pytest.mark.parametrize("output, golden", [
    ("d/x", "suite.yaml"), ("d", "."), ("d/x", "simverify.lock"), ("d/x", "e/simverify.lock"),
    ("d/x", "simverify-earlier/x")])
def test_bless_spares_the_manifest_and_its_own_files(output, golden):
    write("out/d/x", "1")
    text = manifest(own_text("x", output, golden=golden))
    done = run("bless", write("gold/suite.yaml", text), *FOLDERS)
    assert done.returncode == 2 and "another path" in done.stdout
    assert os.listdir("gold") == ["suite.yaml"] and Path("gold/suite.yaml").read_text() == text


@pytest.mark.parametrize("golden", ["d/e/y", "d/e", "d/*/y"])
def test_blessing_a_folder_spares_another_entrys_golden_in_it(golden):
    write("out/d/x", "1"), write("gold/d/x", "2"), write("gold/d/e/y", "3")
    text = manifest(own_text("a", "d"), own_text("b", "y", golden=golden))
    assert bless(text, "--only=a").returncode == 2 and Path("gold/d/e/y").exists()
    text = manifest(own_text("a", "d"), own_text("b", "other", golden="d"))
    assert bless(text, "--only=a").returncode == 0 and not Path("gold/d/e/y").exists()


def test_the_lock_holds_for_a_subfolder_of_the_goldens():
    write("out/d/x", "1"), write("out/d/y", "1")
    whole, part = manifest(own_text("a", "d/*")), manifest(own_text("a", "*"))
    inside = "--outputs=out/d", "--golden=gold/d"
    assert bless(whole).returncode == 0 and judge("verify", part, *inside)[0].returncode == 0
    write("out/d/x", "2"), write("gold/d/x", "2")
    assert judge("verify", part, *inside)[1]["a"]["cause"] == "bad-golden"
    assert bless(part, *inside).returncode == 0 and judge("verify", whole)[0].returncode == 0
    os.remove("out/d/y"), os.remove("gold/d/y")
    assert judge("verify", part, *inside)[1]["a"]["cause"] == "bad-golden"
    assert bless(part, *inside).returncode == 0 and judge("verify", whole)[0].returncode == 0
    assert bless(part, "--outputs=out/d", "--golden=gold/new").returncode == 0
    assert Path("gold/new/simverify.lock").exists()


@pytest.mark.parametrize("side, golden", [("out", "*.txt"), ("out", "x.txt"), ("gold", "*.txt")])
def test_a_pattern_does_not_pass_over_a_dangling_link(side, golden):
    write("out/x.txt", "1"), write("gold/x.txt", "1"), os.symlink("nowhere", f"{side}/y.txt")
    text = manifest(own_text("x", "*.txt", golden=golden))
    assert "y.txt" in judge("verify", text)[1]["x"]["reason"]
    os.utime(f"{side}/y.txt", (1, 1), follow_symlinks=False)
    assert (judge("verify", text, "--since=1h")[0].returncode == 0) == (side == "out")


@pytest.mark.parametrize("between", [["b"], ["b", "c"], ["mistyped"]])
def test_a_report_on_other_benchmarks_does_not_launder_a_stale_output(between):
    text = manifest(entry("a", log="a/log"), entry("b"), entry("c"))
    age("out/a/result.txt", 9000), age(write("out/a/log", FINISHED), 9000)

    def cause():
        for name in between:
            judge("verify", text, "--only", name)
        return judge("verify", text, "--only=a")[1]["a"].get("cause")

    assert cause() is None and cause() is None
    write("out/a/log", FINISHED)
    assert cause() == "stale" and cause() == "stale"
    write("out/a/result.txt", "1 2 3")
    assert cause() is None


@pytest.mark.parametrize("output", ["{config}/d", "{config}/*"])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_folders_of_two_configurations_share_no_file(link, output):
    for path in "out/A/d/x", "out/A/d/y", "out/B/d/y", "gold/d/x", "gold/d/y":
        write(path, "1")
    link(os.path.abspath("out/A/d/x"), "out/B/d/x")
    item = own_text("x", output, golden="d")
    assert "both" in judge("verify", manifest(item, configs=["A", "B"]), "--only=x/B")[0].stdout
    text = manifest({**item, "exclude": "x"}, configs=["A", "B"])
    assert judge("verify", text)[0].returncode == 0
