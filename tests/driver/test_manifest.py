"""The manifest's keys, its errors, and how it writes out configurations and data sets."""
import pytest
from harness import run, verify, write
from suites import entry, judge, manifest, report, verdicts

HEAD = "version: 1\nbenchmarks:\n  - name: a\n    reader: text\n    output: a.txt\n"


@pytest.mark.parametrize("text, line, words", [
    (HEAD + "    tolerence: {rel: 1}\n", 6, 'did you mean "tolerance"'),
    (HEAD + "    tolerance: {relative: 1}\n", 6, 'did you mean "rel"'),
    (HEAD + "    tolerance: {rel: -1}\n", 6, "not negative"),
    (HEAD + "    tolerance: {abs: .inf}\n", 6, "finite"),
    (HEAD + "    output: b.txt\n", 6, 'duplicate key "output"; it is also on line 5'),
    (HEAD + "  - {name: a, output: b}\n", 6, 'duplicate name "a"; it is also on line 3'),
    (HEAD + "defaults: {launcer: x}\n", 6, 'did you mean "launcher"'),
    (HEAD + "defaults: {name: x}\n", 6, 'unknown key "name"'),
    (HEAD + "config: [x]\n", 6, 'did you mean "configs"'),
    (HEAD + "    check: logs\n", 6, "values, log or completion"),
    (HEAD + "    check: completion\n    log: a.log\n", 3, "would never be read"),
    (HEAD + "    log: a.log\ndefaults: {check: log}\n", 3, "would never be read"),
    (HEAD + "    log: ~\n", 6, "leave the key out"),
    (HEAD + "outputs: ~/runs\n", 6, "not expanded"),
    (HEAD + "    tolerance: {rel: 1}\ndefaults: {tolerance: {rel: -1}}\n", 7, "not negative"),
    (HEAD + "  - {name: b, check: log, log: b, reader: txet}\n", 6, 'did you mean "text"'),
    (HEAD + "  - {name: b, golden: c}\ndefaults: {outputs: [b]}\n", 6, "takes the place"),
    (HEAD + "  - {name: b, check: log, log: b, datasets: [{name: s, output: c}]}\n", 6,
     "would never be read"),
    (HEAD + "    known_failure: {v10: bug}\nconfigs: [v100]\n", 6, 'did you mean "v100"'),
    (HEAD + "    success: PASSED\n", 3, 'needs a "log"'),
    (HEAD + "    log: a\n    success: '('\n", 7, "success"),
    (HEAD + "    known_failure: false\n", 6, "expected the reason"),
    (HEAD + "    known_failure:\n", 6, "empty"),
    (HEAD + "    log: {name}\n", 6, "in quotes"),
    (HEAD + "    log: {name}/a.log\n", 6, "in quotes"),
    (HEAD + "    command: []\n", 6, "command"),
    (HEAD + "    env: {A-B: 1}\n", 6, "letters, digits"),
    (HEAD + "    vars: {name: 1}\n", 6, "built in"),
    (HEAD + "    datasets: [x]\n    log: '{datset}'\n", 7, "did you mean {dataset}"),
    (HEAD + "    config: v10\nconfigs: [v100]\n", 6, 'did you mean "v100"'),
    (HEAD + "configs: [x, x]\n", 3, "duplicate name"),
    ("version: 1\nbenchmarks:\n  - {name: a, log: a.log}\n", 3, '"check: log"'),
    ("version: 2\nbenchmarks: []\n", 1, "version 1"),
    ("version: 1\nbenchmarks: []\n", 2, "no benchmarks"),
    ("version: 1\nbenchmarks:\n\t- name: a\n", 3, "tab"),
    ("```yaml\n" + HEAD, 1, "Markdown fence"),
    (HEAD.replace(": 1", ":\xa01"), 2, "no-break space"),
])
def test_a_bad_manifest_names_its_line_and_cause(text, line, words):
    done, saved = verify(text)
    assert saved["verdict"] == "error"
    assert f"suite.yaml:{line}: " in done.stderr and words in done.stderr


@pytest.mark.slow
def test_too_many_combinations_are_refused():
    names = [f"n{number}" for number in range(500)]
    done, saved = verify(manifest({"name": "a", "output": "{name}", "datasets": names},
                                  configs=names))
    assert saved["verdict"] == "error" and "limit of 200000" in done.stderr


@pytest.mark.slow
def test_a_manifest_that_swells_is_refused():
    done, saved = verify(manifest({"name": "a", "check": "completion", "command": "true",
                                   "directory": "{v}" * 100, "vars": {"v": "x" * 1000},
                                   "datasets": list(range(100))}, configs=list(range(100))))
    assert saved["verdict"] == "error" and "limit of 256 MiB" in done.stderr


def test_a_manifest_from_windows_reads_the_same():
    write("out/é b.txt", "1\n")
    write("gold/é b.txt", "1\n")
    _, saved = verify("\ufeff" + HEAD.replace("a.txt", "é b.txt").replace("\n", "\r\n"))
    assert saved["verdict"] == "pass"


def test_configurations_times_data_sets():
    write("gold/k/small", "1.0\n")
    write("gold/k/large", "1.0\n")
    for name, value in {"small/a": 1.0, "small/b": 1.05, "large/a": 1.05, "large/b": 2}.items():
        write(f"out/k/{name}", f"{value}\n")
    text = manifest(
        {"name": "k", "tags": "fast", "known_failure": {"b": "fma"},
         "datasets": ["small", {"name": "large", "tolerance": {"rel": 0.1}, "tags": ["big"]}]},
        configs=["a", {"name": "b", "tags": "new"}],
        defaults={"reader": "text", "output": "{name}", "golden": "{benchmark}"})

    done, found = judge("verify", text)
    assert list(verdicts(found).items()) == [
        ("k/small/a", "pass"), ("k/small/b", "fail"), ("k/large/a", "pass"), ("k/large/b", "fail")]
    assert done.returncode == 0
    last = found["k/large/b"]
    assert (last["benchmark"], last["config"], last["tags"]) == ("k/large", "b",
                                                                 ["big", "fast", "new"])
    assert "known_failure" not in found["k/large/a"]
    assert list(judge("verify", text, "--tag", "big", "--only", "*/a")[1]) == ["k/large/a"]
    assert len(judge("verify", text, "--only", "k/small")[1]) == 2
    assert judge("verify", text, "--tag", "slow")[0].returncode == 2


def test_a_config_label_gives_the_row():
    _, found = judge("verify", manifest(entry("bfs/V100", config="V100"), entry("x", config="y")))
    assert [(item["benchmark"], item["config"]) for item in found.values()] == [
        ("bfs", "V100"), ("x", "y")]


def test_an_entry_replaces_the_default_format_whole():
    write("out/a", b"\1\2")
    write("gold/a", b"\1\2")
    _, found = judge("verify", manifest({"name": "a", "type": "u8", "output": "a"},
                                        defaults={"reader": "text"}))
    assert found["a"]["verdict"] == "pass" and found["a"]["compared"] == 2


def test_folders_are_relative_to_the_manifest_and_flags_win():
    write("suites/a.yaml", manifest(entry("a"), outputs="../out", golden="../gold"))
    assert run("verify", "suites/a.yaml").returncode == 0
    assert run("verify", "suites/a.yaml", "--outputs", "elsewhere").returncode == 1
    assert "elsewhere/a/result.txt" in report()["benchmarks"][0]["reason"]


def test_braces_and_brackets_in_plain_names_are_text():
    _, found = judge("verify", manifest(entry("a{b}"), entry("c[1]")))
    assert set(verdicts(found).values()) == {"pass"}


def test_a_name_is_text_in_a_path_and_in_a_pattern():
    write("gold/g", "1\n")
    write("out/conv3/r.txt", "1\n")
    for output in ("{name}/r.txt", "{name}/*.txt"):
        text = manifest({"name": "conv3"}, {"name": "conv[3x3]"}, {"name": "c*"},
                        defaults={"reader": "text", "output": output, "golden": "g"})
        assert list(verdicts(judge("verify", text)[1]).values()) == ["pass", "fail", "fail"]
    write("out/conv[3x3]/r.txt", "1\n")
    assert verdicts(judge("verify", text)[1])["conv[3x3]"] == "pass"
