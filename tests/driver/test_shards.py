"""--shard and `simverify merge`."""
import json
import shutil
from pathlib import Path

import pytest
from harness import run, write
from suites import FOLDERS, age, entry, judge, manifest, pid_in, report, start


@pytest.fixture(autouse=True)
def suite(in_a_folder_of_its_own, monkeypatch):
    monkeypatch.setenv("SLURM_ARRAY_JOB_ID", "6")
    return write("suite.yaml", manifest(*[entry(name) for name in "abcde"]))


def shard(part, *arguments, results="shards", **options):
    return run("verify", "suite.yaml", *FOLDERS, "--shard", part, "--results", results, *arguments,
               **options)


def refusal(*arguments):
    done = run("merge", *arguments)
    assert done.returncode == 2 and report()["verdict"] == "error"
    return report()["reason"]


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_merged_shards_equal_the_whole(count):
    text = manifest(entry("a"), entry("b", "0\n", known_failure="bug"), entry("c", "0\n"),
                    entry("d"), entry("e"))
    whole, _ = judge("verify", text)
    before = report()
    processes = [start("verify", "suite.yaml", *FOLDERS, "--shard", f"{index + 1}/{count}",
                       "--results", "shards") for index in range(count)]
    assert all("another simverify" not in process.communicate()[1] for process in processes)
    merged = run("merge", "shards")
    assert merged.returncode == 1
    assert merged.stdout.split("\n\n")[0] == whole.stdout.split("\n\n")[0]
    assert report()["summary"] == before["summary"]
    assert [item["benchmarks"] for item in report()["problems"]] == [["c"], ["b"]]


@pytest.mark.parametrize("places", [["s"], ["s/2", "s/1"], ["s/1/report.json", "s/2/report.json"],
                                    ["s/1/shard-1-of-2.json", "s/2"]])
def test_files_and_folders(places):
    assert "shard 1 of 2 only" in shard("1/2", results="s/1").stdout
    shard("2/2", results="s/2")
    assert run("merge", *places).returncode == 0
    assert [item["name"] for item in report()["benchmarks"]] == list("abcde")


@pytest.mark.parametrize("part", ["0/2", "3/2", "1/0", "1", "1/2/3", "-1/2", "a/b"])
def test_a_bad_shard_number(part):
    done = shard(part)
    assert done.returncode == 2 and "from 1 to N" in done.stderr


def test_missing_repeated_and_damaged_shards():
    Path("shards").mkdir()
    assert "no shard" in refusal("shards")
    shard("2/3")
    assert "shards 1, 3 of 3 are missing" in refusal("shards")
    shard("1/3")
    shard("3/3")
    last = Path("shards/shard-3-of-3.json")
    assert "repeated" in refusal("shards", last)
    assert "not the result of a shard" in refusal("shards", shutil.copy("results/report.json", "x"))
    saved = json.loads(last.read_text())
    write(last, json.dumps({**saved, "benchmarks": []}))
    assert "expected 1 benchmarks" in refusal("shards")
    write(last, json.dumps(saved)[:-9])
    assert "bad JSON" in refusal("shards")


@pytest.mark.parametrize("arguments, env", [
    (["2/2", "--run-id", "x"], {}), (["2/2"], {"SLURM_ARRAY_JOB_ID": "7"}),
    (["2/2", "--only", "[a-d]"], {}), (["2/3"], {})])
def test_a_shard_of_another_run(arguments, env):
    shard("1/2")
    shard(*arguments, env=env)
    assert "another run" in refusal("shards")


def test_a_merge_needs_a_run_id(monkeypatch):
    monkeypatch.delenv("SLURM_ARRAY_JOB_ID")
    assert shard("1/1").returncode == 0
    assert "no run id" in refusal("shards")


def test_a_shard_of_another_manifest_or_of_yesterdays_outputs(suite):
    shard("1/2")
    shard("2/2")
    assert "another run" in refusal("shards", "--run-id", "tonight")
    age("out/b/result.txt", -5)
    assert "b/result.txt has changed" in refusal("shards")
    write(suite, suite.read_text().replace('"text"', '"text", "ignore_case": true'))
    shard("2/2")
    assert "its manifest" in refusal("shards")


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_killed_shard_does_not_leave_its_earlier_result(suite, ending):
    write(suite, manifest({"name": "a", "check": "completion",
                           "command": "[ ! -e ../../pause ] || (echo $$ >pid; sleep 99)"}))
    command = ("run", suite, *FOLDERS, "--shard", "1/1", "--run-id", "x", "--results", "shards")
    assert run(*command).returncode == 0
    write("pause", "")
    process = start(*command)
    pid_in("out/a/pid")
    getattr(process, ending)()
    process.communicate()
    assert refusal("shards")


def running(part, night, *arguments):
    return run("run", "suite.yaml", *FOLDERS, "--shard", part, "--run-id", night, "--results",
               night, *arguments)


def test_a_shard_that_never_started_is_not_done():
    text = manifest(*[entry(name, command="cp ../../source result.txt") for name in "ab"])
    write("suite.yaml", text)
    write("source", "1 2 3\n")
    assert [running(part, "monday").returncode for part in ("1/2", "2/2")] == [0, 0]
    running("1/2", "tuesday")
    assert [item["verdict"] for item in judge("verify", text)[1].values()] == ["pass", "fail"]
    write("source", "0 0 0\n")
    assert [running(part, "retry", "--resume").returncode for part in ("1/2", "2/2")] == [0, 1]


def test_a_shard_does_not_write_the_file_of_another():
    shared = entry("a", command="true")
    write("suite.yaml", manifest(shared, {**shared, "name": "b"}))
    done = running("1/2", "monday")
    assert done.returncode == 2 and 'written by "a"' in done.stderr


def test_a_shard_waits_for_no_earlier_night():
    write("suite.yaml", manifest(entry("a", command="echo $$ >pid; exec sleep 99")))
    earlier = start("run", "suite.yaml", *FOLDERS, "--shard", "1/1", "--run-id", "monday")
    pid_in("out/a/pid")
    done = running("1/1", "tuesday")
    earlier.terminate()
    earlier.communicate()
    assert done.returncode == 2 and "still going" in done.stderr


def test_drift_is_left_to_the_merge():
    judge("verify", Path("suite.yaml").read_text())
    done = shard("1/1", "--baseline", "results/report.json", "--max-drift", "2%")
    assert done.returncode == 2 and "simverify merge" in refusal("shards")


def test_the_merge_spares_its_shards():
    shard("1/1")
    before = Path("shards/shard-1-of-1.json").read_text()
    assert run("merge", "shards", "--json", "shards/shard-1-of-1.json").returncode == 2
    assert Path("shards/shard-1-of-1.json").read_text() == before
