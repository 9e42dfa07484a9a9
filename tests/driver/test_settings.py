"""Every setting takes effect or is refused. A new one fails the first test until it has a case."""
import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, diff, run, write
from suites import FINISHED, FOLDERS, age, entry, judge, manifest, report


def settings_in_the_source():
    """The keys of every table of settings, and of every list of a manifest's keys."""
    source = "".join(path.read_text() for path in (ROOT / "driver").rglob("*.[ch]")
                     if "h5diff" not in str(path.relative_to(ROOT)))
    tables = re.findall(r"struct setting \w+\[\] = \{(.*?)\{0\}", source, re.S)
    manifests = "".join(path.read_text() for path in (ROOT / "driver/manifest").glob("*.[ch]"))
    lists = re.findall(r"keys\[\] = \{([^}]*NULL)\}|#define \w+_KEYS((?:.*\\\n)*.*)", manifests)
    bounds = re.findall(r"^ +\w+\((\w+), BOUND_", (ROOT / "compare/rule/rule.h").read_text(), re.M)
    return {*re.findall(r'\{"(\w+)",', str(tables)), *re.findall(r'"(\w+)"', str(lists)), *bounds}


def test_every_setting_has_a_case():
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    marked = re.findall(r'"(\w+)"', str(re.findall(r"^@pytest.mark.proves\(([^)]*)", tests, re.M)))
    assert settings_in_the_source() == {*COMPARISONS, *TOLERANCES, *marked}


def f32(*values):
    return np.array(values, np.float32)


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


RAW, TEXT = {"type": "f32"}, {"reader": "text"}
NEAR = f32(1, 100), f32(1.000001, 100)
SPARSE = f32(*[1] * 9, 1), f32(*[1] * 9, 1.5)
OUTLIERS = {"abs": 0.01, "outliers": 1}
NAMED = saved(np.savez, a=f32(1), b=f32(2)), saved(np.savez, a=f32(1), b=f32(3))
ARRAY = saved(np.save, f32(1, 2))
LANES = np.arange(4096, dtype=np.float32), np.float32(np.arange(4096) * (np.arange(4096) % 32 != 5))

# A key's value, the two files, the other keys, and the verdicts without the key and with it.
TOLERANCES = {
    "abs": (1e-5, NEAR, RAW, "fail pass"),
    "rel": (1e-5, NEAR, RAW, "fail pass"),
    "peak": (1e-7, NEAR, RAW, "fail pass"),
    "ulp": (9, NEAR, RAW, "fail pass"),
    "digits": (1, ("1.25", "1.26"), TEXT, "fail pass"),
    "atol": (1e-5, NEAR, RAW, "fail pass"),
    "rtol": (1e-5, NEAR, RAW, "fail pass"),
    "preset": ("torch", NEAR, RAW, "fail pass"),
    "total": (1e-3, SPARSE, {**RAW, "abs": 1}, "pass fail"),
    "mean": (1e-3, SPARSE, {**RAW, "abs": 1}, "pass fail"),
    "l2": (1e-3, SPARSE, {**RAW, "abs": 1}, "pass fail"),
    "outliers": (1, SPARSE, {**RAW, "abs": 0.01, "cap_abs": 1}, "error pass"),
    "cap_abs": (0.1, SPARSE, {**RAW, **OUTLIERS}, "error fail"),
    "cap_rel": (0.6, SPARSE, {**RAW, **OUTLIERS}, "error pass"),
    "fail_on_nan": (True, (f32(1, np.nan),) * 2, RAW, "pass fail"),
    "signed_zeros": (True, (f32(0.0), f32(-0.0)), RAW, "pass fail"),
    "nan_payloads": (True, (f32(1, np.nan), f32(1, -np.nan)), RAW, "pass fail"),
}
COMPARISONS = {
    "reader": ("text", ("1.0", "1"), {}, "error pass"),
    "type": ("f32", (f32(0.0), f32(-0.0)), {}, "error pass"),
    "layout": ("f32 x[]", (f32(0.0), f32(-0.0)), {}, "error pass"),
    "golden_reader": ("text", ("1 2", f32(1, 2)), RAW, "error pass"),
    "golden_type": ("f64", (np.float64([1, 2]), f32(1, 2)), RAW, "fail pass"),
    "golden_layout": ("f64 x[2]", (np.float64([1, 2]), f32(1, 2)), RAW, "fail pass"),
    "output_reader": ("text", (f32(1, 2), "1 2"), RAW, "fail pass"),
    "output_type": ("f64", (f32(1, 2), np.float64([1, 2])), RAW, "fail pass"),
    "output_layout": ("f64 x[2]", (f32(1, 2), np.float64([1, 2])), RAW, "fail pass"),
    "ignore_case": (True, ("Sum 1", "sum 1"), TEXT, "fail pass"),
    "ignore_line_breaks": (True, ("1 2\n3", "1\n2 3"), TEXT, "fail pass"),
    "decimal_comma": (True, ("1,5;2", "1,50;2"), TEXT, "fail pass"),
    "digit_groups": (True, ("1,234.5 7", "1234.5 7"), TEXT, "fail pass"),
    "plain_numbers": (True, ("3f800000 00001e10\n", "3f800000 00010e09\n"), TEXT, "fail pass"),
    "ignore_lines": ("^time", ("1\ntime 2", "1\ntime 3"), TEXT, "fail pass"),
    "keep_lines": ("^sum", ("sum 1\ntime 2", "sum 1\ntime 3"), TEXT, "fail pass"),
    "start": ("go", ("2\ngo\n1", "3\ngo\n1"), TEXT, "fail pass"),
    "end": ("stop", ("1\nstop\n2", "1\nstop\n3"), TEXT, "fail pass"),
    "include": ("a", NAMED, {}, "fail pass"),
    "exclude": ("b", NAMED, {}, "fail pass"),
    "pair": ("b=c", (NAMED[0], saved(np.savez, a=f32(1), c=f32(2))), {}, "fail pass"),
}
TEXT_KEYS = [key for key, case in COMPARISONS.items() if case[2] is TEXT]


def flags(keys):
    return [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
            for key, value in keys.items()]


def by_flags(files, keys):
    return diff(*flags(keys), write("golden", files[0]), write("output", files[1]))


def by_keys(files, keys):
    write("gold/x", files[0]), write("out/x", files[1])
    own = {key: value for key, value in keys.items() if key not in TOLERANCES}
    if bounds := {key: value for key, value in keys.items() if key in TOLERANCES}:
        own["tolerance"] = bounds
    found = judge("verify", manifest({"name": "x", "output": "x", **own}))[1]
    return found["x"]["outputs"][0] if found else report()


both_ways = pytest.mark.parametrize("check", [by_flags, by_keys])


@both_ways
@pytest.mark.parametrize("key", {**TOLERANCES, **COMPARISONS})
def test_a_comparison_setting_changes_the_verdict(key, check):
    value, files, others, expected = {**TOLERANCES, **COMPARISONS}[key]
    found = check(files, others), check(files, {**others, key: value})
    assert [item["verdict"] for item in found] == expected.split(), found


@both_ways
@pytest.mark.parametrize("keys", [
    *({key: COMPARISONS[key][0]} for key in TEXT_KEYS), {"digits": 1}, {"type": "f64"},
    {"layout": "f32 x[]"}, {"include": "absent"}, {"pair": "absent=x"}, {"shape": "3x5"},
    {"cap_abs": 1}, {"block": 32, "no_diagnosis": True}], ids=str)
def test_a_setting_that_cannot_apply_is_refused(keys, check):
    assert check((ARRAY, ARRAY), {})["verdict"] == "pass"
    assert check((ARRAY, ARRAY), keys)["verdict"] == "error"


@pytest.mark.proves("shape", "block", "no_diagnosis")
@both_ways
def test_the_settings_of_a_diagnosis(check):
    plain = json.dumps(check(LANES, RAW))
    assert '"pattern"' in plain and "[63, 37]" not in plain and '"owner"' not in plain
    assert "[63, 37]" in check(LANES, {**RAW, "shape": "64x64"})["reason"]
    assert '"owner"' in json.dumps(check(LANES, {**RAW, "block": 128}))
    assert "pattern" not in check(LANES, {**RAW, "no_diagnosis": True})


@pytest.mark.proves("fields", "field", "column", "range", "tolerance")
@pytest.mark.parametrize("files, others, key, name, bounds, verdict", [
    (NAMED, {}, "field", "b", {}, "pass"), (NAMED, {}, "field", "a", {}, "fail"),
    (NAMED, {}, "field", "absent", {}, "error"),
    (("1 2", "1 3"), TEXT, "column", 2, {}, "pass"),
    (("1 2", "1 3"), TEXT, "column", 1, {}, "fail"),
    (("1 2", "1 2"), TEXT, "column", 3, {}, "error"), (NAMED, {}, "column", 1, {}, "error"),
    (SPARSE, RAW, "field", "*", {"range": "8-9"}, "pass"),
    (SPARSE, RAW, "field", "*", {"range": "0-8"}, "fail"),
    (SPARSE, RAW, "field", "*", {"range": "20-29"}, "error")])
def test_bounds_for_a_part(files, others, key, name, bounds, verdict):
    bounds = {"abs": 1, **bounds}
    text = f"{name}:" + ",".join(f"{bound}={value}" for bound, value in bounds.items())
    assert by_flags(files, {**others, key: text})["verdict"] == verdict
    assert by_keys(files, {**others, "fields": [{key: name, **bounds}]})["verdict"] == verdict


def verdict_of(**keys):
    found = judge("verify", manifest(entry("x", **keys)))[1]
    return found["x"]["verdict"] if found else report()["verdict"]


@pytest.mark.proves("log", "stderr", "check", "failure", "not_failure", "exit_code")
@pytest.mark.parametrize("printed, keys, expected", [
    ("odd\n", {"failure": "odd"}, "fail"),
    ("Test FAILED\n", {"not_failure": "Test"}, "pass"), ("odd\n", {"stderr": "err"}, "fail")])
def test_the_settings_of_a_log(printed, keys, expected):
    write("out/log", printed), write("out/err", "Segmentation fault\n")
    assert verdict_of(log="log") != verdict_of(log="log", **keys) == expected
    assert verdict_of(**keys) == "error"
    assert run("log", "log", cwd="out").returncode == (expected == "pass")
    assert run("log", *flags(keys), "log", cwd="out").returncode == (expected != "pass")
    assert run("log", *flags(keys), "--exit-code=3", "log", cwd="out").returncode == 1
    assert verdict_of(log="log", check="log") == "error"


@pytest.mark.proves("success")
@pytest.mark.parametrize("expression, is_found", [("odd", True), ("even", False)])
def test_a_success_line(expression, is_found):
    log = write("out/log", "PASSED\nodd\n")
    assert (verdict_of(log="log", success=expression) == "pass") == is_found
    assert json.loads(run("log", "--json=-", "--success", expression, log).stdout)[
        "self_check_passed"] == is_found


@pytest.mark.proves("started", "since", "no_freshness")
def test_the_settings_of_freshness():
    text = manifest(entry("x"))
    age("out/x/result.txt", 7200), write("out/start", "")
    marked = text.replace('"reader"', '"started": "start", "reader"')
    assert [judge("verify", *arguments)[0].returncode for arguments in (
        [text], [text, "--since=1h"], [marked], [marked, "--no-freshness"])] == [0, 1, 1, 0]


@pytest.mark.proves("name", "tags", "tag", "only", "shard", "run_id", "simulator", "fail_fast",
                    "known_failure")
def test_the_settings_of_a_selection():
    text = manifest(entry("a", "9"), entry("b", tags="t"), entry("c", "9", known_failure="a bug"))
    for flag, names, code in (("--only=c", "c", 0), ("--tag=t", "b", 0), ("--shard=1/2", "ac", 1),
                              ("--fail-fast", "a", 1), ("--only=z", "", 2), ("--tag=z", "", 2)):
        done, found = judge("verify", text, flag, "-j1")
        assert ("".join(found), done.returncode) == (names, code)
    assert judge("verify", text, "--only=b", "--only=typo")[0].returncode == 2
    judge("verify", text, "--run-id=tonight", "--simulator=abc123")
    assert (report()["run"]["id"], report()["run"]["simulator"]) == ("tonight", "abc123")


@pytest.mark.proves("version", "benchmarks", "defaults", "configs", "config", "datasets", "vars",
                    "output", "outputs", "golden", "against")
def test_the_settings_that_place_files():
    for path in "o/v/a/d/X", "o/v/a/d/Y", "g/ref", "other/v/a/d/X":
        write(path, "1")
    top = {"outputs": "o", "golden": "g", "configs": ["X", "Y"], "defaults": {
        **TEXT, "datasets": ["d"], "vars": {"in": "v"}, "output": "{in}/{name}", "golden": "ref"}}

    def names(*arguments, **keys):
        run("verify", write("suite.yaml", manifest({"name": "a", **keys}, **top)), *arguments)
        return [item["name"] for item in report()["benchmarks"] if item["verdict"] == "pass"]

    assert names() == ["a/d/X", "a/d/Y"] and names(config="Y") == ["a/d/Y"]
    assert names("--against=other") == names("--outputs=other") == ["a/d/X"]
    assert names("--golden=o") == []
    assert run("verify", write("suite.yaml", manifest(entry("a"), version=2))).returncode == 2


@pytest.mark.proves("command", "directory", "env", "launcher", "jobs", "time_limit")
def test_the_settings_of_a_command():
    keys = {"command": 'echo 1 2 "$N" >"$(basename "$PWD")".txt', "directory": "x/result",
            "output": "x/result/result.txt", "golden": "x/result.txt"}
    for more, arguments, code in (({}, [], 1), ({"env": {"N": 3}}, [], 0),
                                  ({"launcher": "env N=3"}, [], 0),
                                  ({}, ["--launcher=env N=3"], 0)):
        text = manifest({**entry("x"), **keys, **more})
        assert judge("run", text, *arguments)[0].returncode == code
    assert verdict_of(env={"N": 3}) == verdict_of(directory="x") == "error"

    def meeting(name, other, **more):
        return {"name": name, "check": "completion", "directory": ".", **more,
                "command": f"touch {name}; until [ -e {other} ]; do sleep 0.01; done"}

    found = judge("run", manifest(meeting("a", "b"), meeting("b", "a")), "-j1", "--time-limit=0.3")
    assert found[1]["a"]["timed_out"]
    assert judge("run", manifest(meeting("c", "d"), meeting("d", "c")), "-j2")[0].returncode == 0
    assert judge("run", manifest(meeting("e", "f", time_limit=0.2)))[1]["e"]["timed_out"]


@pytest.mark.proves("resume", "rerun_failed", "no_verify")
def test_the_settings_that_choose_what_runs():
    text = manifest(*(entry(name, command=f"printf {name} >>../ran; echo {last} >result.txt")
                      for name, last in (("a", "1 2 3"), ("b", "9"))))
    for arguments, ran, code in (([], "ab", 1), (["--resume"], "", 1), (["--rerun-failed"], "b", 1),
                                 (["--no-verify"], "ab", 0)):
        write("out/ran", "")
        assert run("run", write("suite.yaml", text), *FOLDERS, "-j1", *arguments).returncode == code
        assert Path("out/ran").read_text() == ran


@pytest.mark.proves("results", "json", "html", "bisect", "baseline", "max_drift")
def test_the_settings_of_reports():
    write("out/log", FINISHED)
    suite = write("suite.yaml", manifest(entry("x", log="log"))), *FOLDERS
    assert run("verify", *suite, "--results=first", "--json=copy.json").returncode == 0
    assert json.loads(Path("copy.json").read_text()) == report("first")
    write("out/log", FINISHED.replace("= 50", "= 60")), entry("x")
    assert run("verify", *suite, "--max-drift=1%", "--baseline=copy.json").returncode == 1
    assert run("verify", *suite, "--baseline=copy.json").returncode == 0
    shutil.rmtree("gold")
    assert [run("verify", *suite, *more).returncode for more in ([], ["--bisect"])] == [2, 128]
    run("diff", "--reader=text", "--html=page.html", "out/log", "out/x/result.txt")
    assert "fail" in Path("page.html").read_text()


@pytest.mark.proves("dry_run", "note", "device", "allow_nan")
def test_the_settings_of_bless():
    suite = write("suite.yaml", manifest(entry("x", "1 nan", None))), *FOLDERS
    assert run("bless", *suite).returncode != 0
    assert run("bless", *suite, "--allow-nan", "--dry-run").returncode == 0
    assert not Path("gold/x/result.txt").exists()
    assert run("bless", *suite, "--allow-nan", "--note=why", "--device=what").returncode == 0
    assert re.search("why.*what|what.*why", Path("gold/simverify.lock").read_text(), re.S)


@pytest.mark.proves("margin")
def test_the_margin_of_calibrate():
    files = "--type=f32", write("a", NEAR[0]), write("b", NEAR[1])
    assert run("calibrate", *files).stdout != run("calibrate", "--margin=100", *files).stdout != ""
