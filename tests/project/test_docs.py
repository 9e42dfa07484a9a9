"""The manual's examples do what they say, its links lead somewhere, and its reference is whole.

A page's `sh` blocks run in one shell, in a copy of a checkout whose samples have run. A command
must exit 0, or as its line's "# exits N" says. A `text` block is part of what the `sh` block just
before it prints: spacing does not matter, and "..." stands for anything. A `yaml` block is a
manifest, some entries, or some keys of an entry.
"""
import json
import os
import re
import shutil
import textwrap
from pathlib import Path

import pytest
from harness import BUILD, PROGRAM, ROOT, execute, run, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.S | re.M)
AUTHOR = {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER")
          for key in ("NAME", "EMAIL")}


def make_checkout(needs_opencl):
    for folder in ("golden", "benchmarks", "include", "examples"):
        shutil.copytree(ROOT / folder, folder)
    os.makedirs("build/samples")
    os.makedirs("results/samples")
    Path("build/simverify").symlink_to(PROGRAM)
    Path("build/samples/cpu").symlink_to(BUILD / "samples/cpu")
    for golden in (ROOT / "golden").glob("*.*"):
        sample = BUILD / "samples/cpu" / golden.stem
        assert execute(sample, f"results/samples/{golden.name}").returncode == 0
    if needs_opencl:
        build = Path.cwd() / "build"
        programs = [build / "samples/opencl" / name for name in needs_opencl]
        done = execute("make", "-s", "-C", ROOT, "BACKEND=opencl", f"BUILD={build}", *programs)
        assert done.returncode == 0, done.stderr


def prints(output, claim):
    pieces = (re.escape(" ".join(piece.split())) for piece in claim.split("..."))
    return re.search(".*?".join(pieces), " ".join(output.split())) is not None


def follow(text):
    """Runs a page's examples, and fails at the first that is not as the page says."""
    examples = EXAMPLE.findall(text)
    script = "".join(f'{{\n{commands}}} >"$PRINTED/{number}" 2>&1\n'
                     for number, (commands, _) in enumerate(examples))
    script = re.sub(r" +# exits (\d+)$", r" && code=0 || code=$?; test $code = \1", script,
                    flags=re.M)
    printed = Path.cwd() / ".printed"
    printed.mkdir()
    done = execute("bash", "-e", "-o", "pipefail", "-c", script, env={
        "PATH": f"{Path.cwd()}/build:{os.environ['PATH']}", "PRINTED": str(printed),
        "POCL_CACHE_DIR": str(BUILD / "tests/pocl"), "GIT_CONFIG_GLOBAL": os.devnull, **AUTHOR})
    for number, (commands, claim) in enumerate(examples):
        output = (printed / str(number)).read_text(errors="replace")
        is_last_run = not (printed / str(number + 1)).exists()
        assert not (is_last_run and done.returncode), f"{commands}\nended otherwise:\n{output}"
        assert prints(output, claim), f"{commands}\nshould print\n{claim}\nbut printed\n{output}"


def commands_of(page):
    return "".join(commands for commands, _ in EXAMPLE.findall(page.read_text()))


@pytest.mark.parametrize("page", [
    pytest.param(page, id=page.name,
                 marks=[pytest.mark.builds] if "samples/opencl" in commands_of(page) else [])
    for page in PAGES if commands_of(page)])
def test_the_examples_do_what_they_say(page):
    for tool in ("git", "oclgrind"):
        if f"{tool} " in commands_of(page) and not shutil.which(tool):
            pytest.skip(f"needs {tool}")
    make_checkout(set(re.findall(r"samples/opencl/(\w+)", commands_of(page))))
    follow(page.read_text())


@pytest.mark.parametrize("commands, claim", [
    ("false\ntrue", ""), ("true    # exits 1", ""), ("(exit 2)    # exits 1", ""),
    ("false | cat", ""), ("echo 1 2", "1 3"), ("echo 1 2", "2 ... 1"), ("seq 3", "1\n3")])
def test_a_wrong_example_is_noticed(commands, claim):
    with pytest.raises(AssertionError):
        follow(f"```sh\n{commands}\n```\n\n```text\n{claim}\n```\n")


def test_every_claimed_output_follows_its_commands():
    for page in PAGES:
        claims = [claim for _, claim in EXAMPLE.findall(page.read_text()) if claim]
        assert len(claims) == page.read_text().count("```text\n"), page.name


def load_manifest(text):
    """The benchmarks that a `yaml` block stands for. None has its files, so none passes."""
    if not text.startswith(("version:", "  - name:")):
        text = ("  - name: x\n    command: 'true'\n    output: x\n" +
                textwrap.indent(textwrap.dedent(text), "    "))
    if not text.startswith("version:"):
        text = "version: 1\ndefaults: {vars: {bin: bin, data: data}}\nbenchmarks:\n" + text
    done = run("verify", write("suite.yaml", text), "--golden", "golden", "--json", "-")
    return json.loads(done.stdout)["benchmarks"]


def test_the_manifests_load():
    sizes = {(page.name, number): len(load_manifest(text)) for page in PAGES for number, text
             in enumerate(re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.S | re.M))}
    assert all(sizes.values()), sizes
    assert max(sizes.values()) == 8  # As "Configurations and data sets" says.
    assert load_manifest("tolerance: {rle: 1}\n") == []


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_the_ci_examples_use_the_commands_that_are_tested(service):
    example = (ROOT / f"examples/{service}-nightly.yml").read_text()
    lines = re.findall(r"(?:simverify run|git bisect) .*", example)
    assert len(lines) == 4
    assert set(lines) <= set(commands_of(ROOT / "docs/nightly.md").splitlines())


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose, re.M)}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])


def test_the_source_names_only_pages_that_exist():
    for folder in ("base", "benchmarks", "capture", "compare", "driver", "examples", "include",
                   "library", "make", "packaging", "readers", "scripts"):
        for path in filter(Path.is_file, (ROOT / folder).rglob("*")):
            for page in re.findall(r"docs/[\w-]+\.md", path.read_text(errors="replace")):
                assert (ROOT / page).exists(), f"{path} names {page}"


def test_developing_names_only_files_that_exist():
    paths = re.findall(r"`((?:base|compare|readers|driver|include|tests)/[\w/.]*)`",
                       (ROOT / "docs/developing.md").read_text())
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


def section(page, heading):
    text = (ROOT / "docs" / page).read_text()
    return re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", text, re.S | re.M)[1]


def reference(heading):
    return section("reference.md", heading)


def first_cells(text):
    return " ".join(re.findall(r"^\| (`.*?) \|", text, re.M))


def quoted(text):
    return set(re.findall(r"`([a-z][\w-]*)[` ]", text))


def source(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def options_of(command):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(command, "--help").stdout, re.M)


def test_the_reference_has_each_command_with_its_options():
    commands = set(re.findall(r"^  (\w+) ", run("--help").stdout, re.M))
    rows = re.findall(r"^\| (`--.*?) \| (.*?) \|", reference("Options"), re.M)
    assert quoted(first_cells(reference("Options"))) == commands
    assert {(command, option) for options, takers in rows for command in takers.split(", ")
            for option in re.findall(r"`(--[\w-]+)", options)} == {
        (command, option) for command in commands - {"h5diff"} for option in options_of(command)}


def test_the_reference_has_each_manifest_key():
    code = source("driver/manifest/*.[ch]").replace("\\\n", "")
    lists = re.findall(r"keys\[\] = \{[^}]*NULL\}|#define \w+_KEYS .*", code)
    keys = {*re.findall(r'"(\w+)"', "".join(lists)), *re.findall(r'\{"(\w+)", "[A-Z]+", ""', code),
            *(option[2:].replace("-", "_") for option in options_of("diff"))} - {"json", "html"}
    assert keys - quoted(reference("Manifest keys")) == set()
    assert quoted(first_cells(reference("Manifest keys"))) - keys == set()


def test_the_reference_has_each_report_key():
    code = source("driver/result/result.[ch]", "driver/commands/**/*.c")
    keys = set(re.findall(r'\{(?:VALUE|WORD|PART|POINTER|LIST|MAP)\("(\w+)"', code))
    assert keys - quoted(reference("Report keys") + reference("The lock file")) == set()
    assert quoted(first_cells(reference("Report keys"))) - keys == set()


def test_the_reference_has_each_cause_and_simulator():
    causes = set(re.findall(r'\[CAUSE_\w+\] = "(.*)"', source("base/status.c"))) - {"none"}
    assert quoted(first_cells(reference("Causes"))) == causes
    for name in re.findall(r'\.name = "(.*)"', source("readers/log/simulators.c")):
        assert f"\n| {name}" in reference("Logs")


def test_the_reference_has_each_environment_variable():
    code = source("base/*.c", "compare/**/*.c", "readers/**/*.c", "driver/**/*.c", "library/*.c")
    read = set(re.findall(r'(?:getenv\(|_VARIABLE )"(\w+)"', code)) - {"LD_PRELOAD"}
    listed = set(re.findall(r"`(\w+)`", first_cells(reference("Environment"))))
    assert read == {name for name in listed if not name.startswith("HDF5_")}


def test_the_reference_has_each_function_of_the_library():
    declared = set(re.findall(r"\b(simverify_\w+)\(", source("include/simverify.h")))
    assert declared == set(re.findall(r"\b(simverify_\w+)[(`]", reference("The C library")))


def test_the_manual_has_each_pattern_fault_and_type():
    patterns = re.findall(r'\{"([\w-]+)", find_', source("compare/diagnosis/diagnosis.c"))
    listed = re.findall(r"`(.*?)`", first_cells(section("diagnosis.md", "Patterns")))
    assert listed == [*dict.fromkeys(patterns), "scattered"]
    faults = re.findall(r'\[FAULT_\w+\] = \{"(.*?)"', source("compare/tuning/faults.c"))
    assert quoted(first_cells(section("tolerances.md", "audit"))) == set(faults)
    types = re.findall(r'\[DTYPE_\w+\] = \{"(\w*\d\w*)"', source("compare/model/dtype.c"))
    assert types and set(types) <= quoted(section("formats.md", "Raw files"))
