"""Night against night."""
import json
from pathlib import Path

import pytest

from harness import run, write
from suites import FINISHED, FOLDERS, KILLED, entry, judge, manifest, report

BASELINE = ("--baseline", "results/report.json")


def simulated(name, cycles=1000, instructions=100, log=None):
    text = FINISHED.replace("= 50", f"= {cycles}").replace("= 100\n", f"= {instructions}\n")
    write(f"out/{name}/sim.log", text if log is None else log)
    return entry(name, log=f"{name}/sim.log")


def near(name, output):
    return entry(name, output, "1.0", tolerance={"abs": 0.1})


def changed_names():
    return {key: [item["name"] for item in items]
            for key, items in report()["baseline"].items() if isinstance(items, list) and items}


def test_changes_since_the_report_that_is_being_replaced():
    judge("verify", manifest(
        entry("breaks"), entry("heals", "9 9 9"), entry("stays", "9 9 9"), entry("goes"),
        near("creeps", "1.01"), near("steady", "1.07"), near("tiny", "1.0001"),
        simulated("slower"), simulated("lazy")))
    done, _ = judge("verify", manifest(
        entry("breaks", "9 9 9"), entry("heals"), entry("stays", "9 9 9"), entry("comes"),
        entry("comes-broken", None), near("creeps", "1.08"), near("steady", "1.08"),
        near("tiny", "1.001"), simulated("slower", 1250),
        {"name": "lazy", "check": "completion", "log": "lazy/sim.log"}), *BASELINE)
    assert changed_names() == {
        "new_failures": ["breaks", "comes-broken"], "fixed": ["heals"], "vanished": ["goes"],
        "added": ["comes"], "tolerance_grew": ["creeps"], "cycles": ["slower"],
        "no_longer_checked": ["lazy"]}
    assert report()["baseline"]["cycles"] == [{"name": "slower", "before": 1000, "now": 1250}]
    for text in done.stdout, *(Path("results", name).read_text()
                               for name in ("report.html", "summary.md")):
        assert "1,000 to 1,250 (+25%)" in text and "10% to 80%" in text and "goes" in text


@pytest.mark.parametrize("now, verdict", [
    ({"cycles": 1020}, "pass"), ({"cycles": 1021}, "fail"), ({"cycles": 900}, "fail"),
    ({"instructions": 103}, "fail"), ({"log": "done\n"}, "fail")])
def test_drift_beyond_the_limit_fails_the_run(now, verdict):
    judge("verify", manifest(simulated("a")))
    _, found = judge("verify", manifest(simulated("a", **now)), *BASELINE, "--max-drift", "2%")
    assert (report()["verdict"], found["a"]["verdict"]) == (verdict, "pass")
    assert ("more than 2%" in report().get("reason", "")) == (verdict == "fail")
    assert ("<failure" in Path("results/junit.xml").read_text()
            or "<error" in Path("results/junit.xml").read_text()) == (verdict == "fail")


def test_a_run_cut_short_has_no_cycles_to_compare():
    judge("verify", manifest(simulated("a")))
    judge("verify", manifest(simulated("a", log=KILLED + "gpu_tot_sim_cycle = 5\n")), *BASELINE)
    assert changed_names() == {"new_failures": ["a"]}


def test_a_limit_with_nothing_to_measure_is_an_error():
    judge("verify", manifest(entry("a")))
    done, _ = judge("verify", manifest(entry("a")), *BASELINE, "--max-drift", "2%")
    assert done.returncode == 2 and "nothing to check" in done.stderr


@pytest.mark.parametrize("content, options, message", [
    (None, [], "old.json"), ("{", [], "bad JSON"), ({"version": 2}, [], "version"),
    ({"version": 1, "verdict": "pass"}, [], "benchmarks"),
    ({"version": 1, "benchmarks": [{"name": "a", "verdict": "ok"}]}, [], "item 1"),
    ({"version": 1, "benchmarks": [{"name": "a", "verdict": "pass"}] * 2}, [], "twice"),
    (None, ["--max-drift", "0.02"], "percentage")])
def test_a_bad_baseline_is_an_error(content, options, message):
    if content:
        write("old.json", content if isinstance(content, str) else json.dumps(content))
    done = run("verify", write("suite.yaml", manifest(entry("a"))), *FOLDERS,
               "--baseline", "old.json", *options)
    assert done.returncode == 2 and message in done.stderr


ITEM = '{"name": "a", "verdict": "pass"}'


@pytest.mark.parametrize("text, is_good", [
    ('{"version":1,"benchmarks":[ITEM]}', True), ('{"benchmarks": [ITEM], "version": 1}\r\n', True),
    ('{ "problems" : [ ] , "other": [1], "version" : 1 , "benchmarks" : [ ITEM ] }', True),
    ('{"version": 1, "benchmarks": [ITEM,]}', False), ('{"version": 1, "benchmarks": [ITEM', False),
    ('{"version": 1, "benchmarks": [,ITEM]}', False), ('{"version": 1, "benchmarks": [1]}', False),
    ('{"version": 1, "benchmarks": [ITEM],}', False),
    ('{"version": 1 "benchmarks": [ITEM]}', False),
    ('{"version": 1, "benchmarks": [ITEM]}{}', False), ('{"benchmarks": [ITEM]}', False),
    ('{"version": 1, "benchmarks": [ITEM]}\0', False), ('{"version": 1, 2: [ITEM]}', False),
    ('{"version": 1, "benchmarks": [ITEM], "benchmarks": []}', False)])
def test_a_baseline_is_strict_json_in_any_spacing_and_order(text, is_good):
    write("old.json", text.replace("ITEM", ITEM))
    done, _ = judge("verify", manifest(entry("a"), entry("b")), "--baseline", "old.json")
    assert done.returncode == (0 if is_good else 2)
    assert not is_good or changed_names() == {"added": ["b"]}


def test_a_bad_night_neither_leaves_a_pass_nor_blocks_the_next():
    text, rolling = manifest(entry("a")), ("--baseline", "results/report.json")
    judge("verify", text)
    assert judge("verify", text, "--baseline", "absent.json")[0].returncode == 2
    assert judge("verify", text, *rolling)[0].returncode == 0
