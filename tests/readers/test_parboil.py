import re
import struct
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, diff_contents, execute, run, write
from parboil_files import PROGRAMS, counted, lines


def judge(name, golden, output, *options):
    return diff_contents(golden, output, "--reader", f"parboil/{name}", *options)


def test_every_reader_has_a_fixture():
    assert re.findall(r"^parboil/(\S+)", run("readers").stdout, re.M) == sorted(PROGRAMS)


@pytest.mark.parametrize("name", PROGRAMS)
def test_good_wrong_short_and_long(name):
    make, value, inside, beyond = PROGRAMS[name]
    golden = make(value)
    short = golden[:re.search(rb"\S+\s*$", golden).start()] if golden.isascii() else golden[:-1]
    assert judge(name, golden, make(inside))["verdict"] == "pass"
    for damaged in (make(beyond), short, golden + b"1\n", b""):
        assert judge(name, golden, damaged)["verdict"] == "fail"
    assert judge(name, short, golden)["verdict"] == "error"


@pytest.mark.parametrize("name, place", [
    ("sad", "macroblock 0, sub-block 40, search row 32, search column 32 (byte 89304)"),
    ("histo", "pixel x 2, y 1 from the bottom, red"),
    ("sgemm", "matrix column 2, row 1 (line 1, column 15)"),
    ("bfs", "node 1 (line 3, column 3)"), ("fft", "point 0 imaginary part")])
def test_positions_are_in_the_benchmarks_terms(name, place):
    make, value, _, beyond = PROGRAMS[name]
    assert place in judge(name, make(value), make(beyond))["reason"]


def test_given_bounds_replace_the_defaults_but_spare_indices():
    assert judge("stencil", counted(1, 1), counted(1, 1.0005), "--ulp", "1")["verdict"] == "fail"
    assert judge("stencil", counted(1, 1), counted(1, 2), "--abs", "1")["verdict"] == "pass"
    assert judge("bfs", lines(1, "0 0"), lines(1, "1 0"), "--abs", "9")["verdict"] == "fail"


def test_tpacf_has_bands_and_a_total():
    golden = [100] * 32 + [10**6] * 28
    assert judge("tpacf", lines(*golden), lines(110, *golden[1:]))["verdict"] == "pass"
    assert judge("tpacf", lines(*golden), lines(111, *golden[1:]))["mismatches"] == 1
    assert "total" in judge("tpacf", lines(*golden), lines(*golden[:-1], 1009000))["reason"]


def test_mri_gridding_says_that_it_is_only_a_flag():
    flag = struct.pack("<i", 1)
    assert "only a flag" in judge("mri-gridding", flag, flag)["notes"][0]


def test_the_stand_in_answers_parboils_driver():
    tools = Path("my parboil/benchmarks/spmv/tools")
    tools.mkdir(parents=True)
    (tools / "compare-output").symlink_to(ROOT / "benchmarks/parboil/compare-output")
    golden, wrong = (write(f"a {last}", counted(1, last)).resolve() for last in (1, 2))
    for output, code, word in ((golden, 0, "Pass"), (wrong, 1, "Mismatch"), ("no", 1, "Mismatch")):
        done = execute("tools/compare-output", golden, output, cwd=tools.parent,
                       env={"SIMVERIFY": str(PROGRAM)})
        assert (done.returncode, done.stdout.splitlines()[-1]) == (code, word)


def test_the_manifest_checks_a_parboil_tree():
    manifest = ROOT / "benchmarks/parboil.yaml"
    entries = re.findall(r"parboil/(\S+).*\n(?: +#.*\n)* +output: (\S+)\n +golden: (\S+)",
                         manifest.read_text())
    for name, output, golden in entries:
        make, value, inside, _ = PROGRAMS[name]
        write(output, make(inside))
        write(golden, make(value))
    done = run("verify", manifest, "--outputs", ".", "--golden", ".")
    assert done.returncode == 0 and "11 passed" in done.stdout
