"""`simverify run`: commands, their surroundings, and runs that end badly."""
import json
import os
import signal
from pathlib import Path

import pytest
from harness import run, write
from suites import (FOLDERS, age, entry, is_alive, judge, manifest, pid_in, report, start,
                    verdicts, wait_until)

WRITE = "echo 1 2 3 >result.txt"
COUNT = "echo x >>count; "


def job(name, command=WRITE, **keys):
    return entry(name, output=None, command=command, **keys)


def runs_of(*names):
    return [len(Path(f"out/{name}/count").read_text().split()) for name in names]


def test_each_kind_of_run_gets_its_verdict_and_verify_agrees():
    text = manifest(
        job("silent"), job("wrong", "echo 1 2 4 >result.txt"), job("nothing", "true"),
        job("crash", WRITE + "; echo boom >&2; exit 3"), job("signal", WRITE + "; kill -9 $$"),
        job("absent", ["no-such-program"]), job("denies", WRITE + "; echo FAILED >&2"),
        job("promised", log="promised/sim.log"), job("logs", WRITE + "; echo hi", log="logs/a.log"),
        {"name": "ends", "check": "completion", "command": "true"},
        {"name": "mute", "check": "log", "command": "true"},
        {"name": "says", "check": "log", "command": "echo PASSED"})
    done, found = judge("run", text)
    assert [name for name, item in found.items() if item["verdict"] == "pass"] == [
        "silent", "logs", "ends", "says"]
    assert done.returncode == 1 and "| boom" in done.stdout
    assert [found[name]["exit_code"] for name in ("crash", "signal", "absent")] == [3, 137, 127]
    assert Path("out/logs/a.log").read_text() == "hi\n"
    assert "freshness not checked" not in done.stdout
    assert verdicts(judge("verify", text)[1]) == verdicts(found)


def test_yesterdays_output_is_moved_aside_and_cannot_pass():
    text = manifest(entry("a", command="true"), job("b", "cp -p ../../gold/b/result.txt ."))
    os.utime("gold/b/result.txt", (1, 1))
    _, found = judge("run", text)
    assert "missing" in found["a"]["reason"] and "stale" in found["b"]["reason"]
    for content in ("4\n", "5\n"):
        write("out/a/result.txt", content)
        judge("run", text)
    assert sorted(path.read_text() for path in Path("out/a/simverify-earlier").iterdir()) == [
        "1 2 3\n", "4\n", "5\n"]


def test_a_tree_is_still_fresh_after_an_archive_rounds_its_times():
    text = manifest(job("a"))
    judge("run", text)
    for path in Path("out").rglob("*"):
        os.utime(path, (int(path.stat().st_mtime),) * 2)
    assert judge("verify", text)[0].returncode == 0


def test_results_in_a_log_that_is_a_pattern():
    write("gold/g", "7\n")
    keys = {"reader": "text", "log": "{name}/*.o*", "output": "{name}/*.o*", "golden": "g"}
    write("out/old/x.o1", "7\n")
    os.utime("out/old/x.o1", (1, 1))
    _, found = judge("run", manifest(
        {"name": "own", "command": "echo 7 >x.o2"}, {"name": "printed", "command": "echo 7"},
        {"name": "old", "command": "true"}, defaults=keys))
    assert verdicts(found) == {"own": "pass", "printed": "pass", "old": "fail"}


def test_directory_environment_and_launcher():
    text = manifest(
        {"name": "a", "check": "completion", "directory": "{config}/here", "env": {"A": "entry"},
         "command": 'echo "$A $B $C $PWD" >seen'},
        configs=[{"name": "c", "env": {"A": "config", "B": "{config}"}}],
        defaults={"launcher": "env C=manifest"})
    for arguments, launched in (((), "manifest"), (("--launcher", "C=flag"), "flag"),
                                (("--launcher", ""), "")):
        assert judge("run", text, *arguments)[0].returncode == 0
        assert Path("out/c/here/seen").read_text() == \
            f"entry c {launched} {Path('out/c/here').resolve()}\n"


@pytest.mark.parametrize("command", [
    "printf %s {v}", 'printf %s "{v}"', "printf %s '{v}'", ["printf", "%s", "{v}"],
    ": \\' \"'\" ${HOME} {{x}}; printf %s {v}",
    "# don't\nprintf %s {v}", 'x="$(printf %s. "{v}")"; printf %s "${x%.}"',
    "x=\"$(printf %s. '{v}')\"; printf %s \"${x%.}\"", "x=`printf %s. {v}`; printf %s \"${x%.}\"",
    "head -c -1 <<END\n{v}\nEND\n", ": <<-'A' <<B\n\tit's\n\tA\n\"\nB\nprintf %s {v}",
    ": $(( (1 << 2) + 1 ))\nprintf %s {v}"])
def test_values_stay_text_in_commands(command):
    value = "a  b'; touch made; \"$(touch made)\" `touch made` * \\ {name}\n"
    done, _ = judge("run", manifest({"name": "a", "check": "completion", "log": "a.log",
                                     "vars": {"v": value}, "command": command}))
    assert done.returncode == 0 and Path("out/a.log").read_text() == value
    assert not Path("out/made").exists()


@pytest.mark.parametrize("command, value, code", [
    ("test $(( {v} * 2 )) = 16", 8, 0), ("echo $(( {v} ))", "1+1", 2),
    ("cat <<'END'\n{v}\nEND", 8, 2)])
def test_a_value_is_refused_where_it_could_not_stay_text(command, value, code):
    done, _ = judge("run", manifest({"name": "a", "check": "completion", "vars": {"v": value},
                                     "command": command}))
    assert done.returncode == code and ("{v}" in done.stderr) == (code == 2)


def test_jobs_run_at_once():
    meet = "touch ../{name}.here; until [ -e ../a.here -a -e ../b.here ]; do sleep 0.01; done; "
    done, _ = judge("run", manifest(job("a", meet + WRITE), job("b", meet + WRITE)), "-j", 2,
                    "--time-limit", 60)
    assert done.returncode == 0


def test_the_time_limit_ends_everything_that_the_command_started():
    _, found = judge("run", manifest(job(
        "a", WRITE + "; setsid sleep 99 & echo $! >left; "
        "trap '' TERM; sleep 99 & echo $! >deaf; wait",
        time_limit=1)))
    assert found["a"]["exit_code"] == 124 and "time limit" in found["a"]["reason"]
    assert not is_alive(pid_in("out/a/left")) and not is_alive(pid_in("out/a/deaf"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_night_leaves_no_orphans_and_resumes(number):
    pause = "; if [ -e ../../pause ]; then trap 'exit 0' TERM; sleep 99 & echo $! >pid; wait; fi"
    text = manifest(job("a", COUNT + WRITE), job("b", COUNT + WRITE + pause),
                    job("c", COUNT + WRITE))
    assert judge("run", text)[0].returncode == 0

    write("pause", "")
    process = start("run", "suite.yaml", *FOLDERS, "-j", 1, start_new_session=True)
    sleeper = pid_in("out/b/pid")
    os.killpg(process.pid, number)
    process.communicate()
    wait_until(lambda: not is_alive(sleeper))
    if number != signal.SIGKILL:
        assert process.returncode == 2 and "--resume" in report()["reason"]
        assert [item["verdict"] for item in report()["benchmarks"]] == ["pass", "fail", "fail"]
    assert verdicts(judge("verify", text)[1]) == {"a": "pass", "b": "fail", "c": "fail"}

    os.remove("pause")
    assert judge("run", text, "--resume")[0].returncode == 0
    assert runs_of("a", "b", "c") == [2, 3, 2]


def test_rerunning_only_the_failures():
    entries = [job("good", COUNT + WRITE), job("flaky", COUNT + "cat ../../source >result.txt")]
    assert judge("run", manifest(*entries))[0].returncode == 1
    write("source", "1 2 3\n")
    assert judge("run", manifest(*entries), "--resume")[0].returncode == 1
    done, found = judge("run", manifest(*entries), "--rerun-failed")
    assert done.returncode == 0 and len(found) == 2 and runs_of("good", "flaky") == [1, 2]
    entries[0]["command"] += "; true"
    judge("run", manifest(*entries), "--resume")
    assert runs_of("good", "flaky") == [2, 2]


def test_nothing_runs_that_would_overwrite_a_golden_or_another_output():
    write("suite.yaml", manifest(job("a", "echo 0 >result.txt")))
    done = run("run", "suite.yaml", "--outputs", "gold", "--golden", "./gold")
    assert done.returncode == 2 and Path("gold/a/result.txt").read_text() == "1 2 3\n"
    done, _ = judge("run", manifest(job("a"), {**job("a"), "name": "b"}))
    assert done.returncode == 2 and 'written by "a"' in done.stderr and not Path("out").exists()


def test_a_run_that_cannot_start_is_an_error():
    write("out/file", "")
    _, found = judge("run", manifest(entry("a", command="true", directory="file/below"), job("b")))
    assert verdicts(found) == {"a": "error", "b": "pass"}


def test_names_that_are_no_file_names_keep_their_own_records():
    names = {"../a b": 0, "../a_b": 1, "x" * 300: 0, "x" * 301: 1}
    _, found = judge("run", manifest(*[
        {"name": name, "check": "completion", "directory": ".", "command": f"exit {code}"}
        for name, code in names.items()]))
    assert {name: item["exit_code"] for name, item in found.items()} == names


def test_a_damaged_record_never_passes():
    text = manifest(job("a"))
    judge("run", text)
    path = Path("out/simverify-runs/a.json")
    record = json.loads(path.read_text())
    del record["exit_code"]
    for content in ("", json.dumps(record)):
        write(path, content)
        assert judge("verify", text)[0].returncode == 2


def test_an_entry_without_a_command_is_only_verified():
    done, found = judge("run", manifest(entry("a")))
    assert done.returncode == 0
    assert found["a"]["notes"] == ["not run: it has no command", "freshness not checked"]


def test_no_verify_needs_no_goldens():
    for command, code in ((WRITE, 0), ("exit 5", 1)):
        write("suite.yaml", manifest(job("a", command, golden=None)))
        assert run("run", "suite.yaml", *FOLDERS, "--no-verify").returncode == code
    assert not Path("results").exists()


@pytest.mark.parametrize("flag", ["--resume", "--rerun-failed"])
def test_a_changed_variable_is_run_again(flag):
    def night(numbers, *arguments):
        text = manifest(job("a", "echo $SIMVERIFY_numbers >result.txt", vars={"numbers": numbers}))
        return judge("run", text, *arguments)[0].returncode

    assert (night("1 2 3"), night("0 0 0", flag)) == (0, 1)


def test_resume_repeats_what_ran_before_since():
    text = manifest(job("a", COUNT + WRITE))
    judge("run", text)
    wait_until(lambda: write("stamp", "").stat().st_mtime > os.path.getmtime("out/a/result.txt"))
    assert judge("run", text, "--resume", "--since", "stamp")[0].returncode == 0
    assert runs_of("a") == [2]


def test_what_a_command_prints_counts_beside_the_files_that_it_writes():
    _, found = judge("run", manifest(
        {"name": "a", "log": "a/*.log", "command": "echo PASSED >a.log; echo FAILED"},
        {"name": "b", "stderr": "b/*.err", "command": "echo PASSED; : >b.err; echo FAILED >&2"},
        {"name": "c", "log": "c/*.log", "command": "echo PASSED | tee c.log"},
        defaults={"check": "log"}))
    assert verdicts(found) == {"a": "fail", "b": "fail", "c": "pass"}


def test_a_backslash_makes_a_bracket_plain():
    text = manifest({**entry("a"), "output": r"a\[1\]/result.txt", "golden": "a/result.txt"})
    write("out/a[1]/result.txt", "1 2 3\n")
    assert verdicts(judge("verify", text)[1]) == {"a": "pass"}


def test_an_old_file_from_the_future_does_not_stand_in():
    text = manifest({**entry("a", command="echo 0 >new.txt"), "output": "a/*.txt",
                     "golden": "a/result.txt"})
    age("out/a/result.txt", -3600)
    assert "new.txt" in judge("run", text)[1]["a"]["reason"]


def test_a_command_that_outlives_simverify_blocks_the_next_run():
    text = manifest(job("a", "echo $PPID >worker; echo $$ >pid; exec sleep 99"))
    process = start("run", write("suite.yaml", text), *FOLDERS)
    command, worker = pid_in("out/a/pid"), pid_in("out/a/worker")
    os.kill(worker, signal.SIGKILL)
    process.communicate()
    done, _ = judge("run", text, "--resume")
    os.kill(command, signal.SIGKILL)
    assert done.returncode == 2 and "still going" in done.stderr


def test_a_run_against_another_needs_no_folder_of_goldens():
    write("suite.yaml", manifest(job("a")))
    assert run("run", "suite.yaml", "--against", "gold").returncode == 0
    assert run("run", "suite.yaml", "--against", "gold", "--outputs", "gold").returncode == 2


def test_a_report_replaces_no_log_and_no_lock():
    write("suite.yaml", manifest(entry("a", log="a.log")))
    write("out/a.log", "done\n")
    assert run("bless", "suite.yaml", *FOLDERS).returncode == 0
    for path in map(Path, ("out/a.log", "gold/simverify.lock")):
        before = path.read_text()
        assert run("verify", "suite.yaml", *FOLDERS, "--json", path).returncode == 2
        assert path.read_text() == before


def test_a_year_of_two_digits_is_refused():
    done = run("verify", write("suite.yaml", manifest(entry("a"))), *FOLDERS, "--since", "26-12-25")
    assert done.returncode == 2 and "expected a time" in done.stderr
