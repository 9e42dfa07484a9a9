"""The readers for Rodinia, Pannotia and ISPASS, and those suites' manifests."""
import json
import re
import struct
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, diff, diff_contents, run, write
from simulator import BANNER, EXIT_MARKER, LAUNCH, log
from suite_results import CLOSE, FILES, GOLDEN, PRINTED, WRONG, fill


def verdict(reader, golden, output, *arguments):
    return diff_contents(golden, output, "--reader", reader, *arguments)["verdict"]


@pytest.mark.parametrize("reader, template", FILES + [case[:2] for case in PRINTED])
def test_bare_results(reader, template):
    golden = fill(template, GOLDEN)
    assert verdict(reader, golden, "\ufeff" + fill(template, CLOSE).replace("\n", "\r\n")) == "pass"
    last_line = golden.strip().split("\n")[-1]
    for output in (fill(template, WRONG), fill(re.sub("<[^<|]*", "<-nan", template), GOLDEN),
                   golden.strip()[:-len(last_line)], f"{golden}\n{last_line}\n"):
        assert verdict(reader, golden, output) == "fail", output
    if "[[" in template:
        assert verdict(reader, golden, fill(template, GOLDEN, 2), "--abs", 5) == "fail"
    assert verdict(reader, "cannot open the input\n", "cannot open the input\n") == "error"


@pytest.mark.parametrize("reader, template, printed", PRINTED)
def test_a_log_or_a_bare_result_on_either_side(reader, template, printed):
    def forms(value):
        stdout = printed.format(fill(template, value), time=value / 8)
        return fill(template, value), stdout, log(stdout, cycles=1000 * value)

    bare, stdout, logged = forms(GOLDEN)
    assert verdict(reader, stdout, forms(CLOSE)[2]) == "pass"
    for value, expected in (CLOSE, "pass"), (WRONG, "fail"):
        assert verdict(reader, bare, forms(value)[2]) == expected
        assert verdict(reader, logged, forms(value)[0]) == expected
        assert verdict(reader, logged, forms(value)[2]) == expected
    assert verdict(reader, bare, log()) == "fail"
    assert verdict(reader, log(), log()) == "error"


@pytest.mark.parametrize("reader, template", [
    ("rodinia/pathfinder", "5 <4|4|3> 5\n19 16 26\n"),
    ("rodinia/particlefilter", "XE: 1.5\nYE: 2.5\n<0.500000|0.500001|0.6>\n"),
    ("rodinia/gaussian", "Matrix m is:\n<0.50|0.51|0.60> 0\nThe final solution is:\n1.00 2.00\n"),
    ("ispass/RAY", "0000000001 <0000000002|0000000002|0000000003> \nchecksum=3\n"),
])
def test_all_that_both_sides_hold_is_judged(reader, template):
    for golden in (fill(template, GOLDEN), log(fill(template, GOLDEN))):
        for shape in (str, log):
            assert verdict(reader, golden, shape(fill(template, CLOSE))) == "pass"
            assert verdict(reader, golden, shape(fill(template, WRONG))) == "fail"


def test_a_bare_golden_is_never_cut_down():
    assert verdict("rodinia/pathfinder", "5 4\n19 16\n", "19 16\n") == "fail"
    assert verdict("rodinia/pathfinder", "19 16\n", "5 4\n19 16\n") == "fail"


def test_a_log_must_print_all_that_the_golden_has():
    answer, both = log("19 16\n"), log("5 4\n19 16\n")
    assert verdict("rodinia/pathfinder", answer, both) == "pass"
    assert verdict("rodinia/pathfinder", both, answer) == "fail"


def test_rows_longer_than_any_buffer():
    row = " ".join(map(str, range(100, 40000))) + " \n"
    output = log("1 2\n" + row, before="\0binary\0\n" + row)
    assert diff_contents(row, output, "--reader", "rodinia/pathfinder")["compared"] == 39900
    assert verdict("rodinia/pathfinder", row.replace("39999", "1"), output) == "fail"


def test_a_place_is_the_line_of_the_log():
    output = log("Printing Output:\n1.0 2.5\nComputation Done\n")
    report = diff_contents("1.0 2.0\n", output, "--reader", "rodinia/srad_v2")
    assert f"line {output.splitlines().index('1.0 2.5') + 1}, column 5" in report["reason"]


def test_a_log_that_ends_inside_its_results():
    report = diff_contents("1 2\n", BANNER + LAUNCH + "Printing Output:\n1 2", "--reader",
                           "rodinia/srad_v2")
    assert report["verdict"] == "fail" and "Computation Done" in report["reason"]


def test_the_users_choice_of_lines_comes_first():
    output = log("run 1\n1 2\n3 4\nrun 2\n5 6\n7 8\n")
    assert verdict("rodinia/pathfinder", "3 4\n", output, "--end", "run 2") == "pass"
    assert verdict("rodinia/pathfinder", "7 8\n", output, "--end", "run 3") == "fail"


def test_ranks_of_one_printed_digit_cannot_all_be_zero():
    assert verdict("pannotia/pagerank", "0.000001\n" * 50, "0.000000\n" * 50) == "fail"


def fortran(order, values):
    records = b"title", struct.pack(f"{order}2i", 3, 4), struct.pack(f"{order}3f", *values)
    return b"".join(struct.pack(f"{order}i{len(data)}si", len(data), data, len(data))
                    for data in records)


@pytest.mark.parametrize("reader, golden, close, wrong", [
    ("rodinia/dwt2d", b"\0\1\2", b"\0\1\2", b"\0\1\3"),
    ("ispass/AES", b"\0\1\2", b"\0\1\2", b"\0\1\3"),
    ("ispass/NN", *((np.arange(10.0) * scale).tobytes() for scale in (1, 1.00001, 1.001))),
    ("ispass/WP", fortran(">", [1, 2, 0]), fortran("<", [1, 2, 1e-7]), fortran(">", [1, 2, 1e-3])),
])
def test_binary_results(reader, golden, close, wrong):
    assert verdict(reader, golden, close) == "pass"
    for output in (wrong, golden[:-1], golden + b"\0", golden + bytes(8)):
        assert verdict(reader, golden, output) == "fail"


@pytest.mark.parametrize("name, switch", [
    ("heartwall", "OUTPUT"), ("lavaMD", "OUTPUT"), ("leukocyte", "OUTPUT"), ("nw", "TRACEBACK"),
    ("srad_v2", "OUTPUT"), ("kmeans", "-o"),
])
def test_a_missing_result_names_the_switch(name, switch):
    reader, template = next(case[:2] for case in FILES + PRINTED if case[0] == f"rodinia/{name}")
    golden = write("golden", fill(template, GOLDEN))
    for output in ("absent", write("log", BANNER + LAUNCH + EXIT_MARKER)):
        if output == "absent" or name in ("srad_v2", "kmeans"):
            report = diff("--reader", reader, golden, output)
            assert report["verdict"] == "fail" and switch in report["reason"]


@pytest.mark.parametrize("at", [1, 256, 999])
def test_hybridsorts_input_is_no_golden(at):
    values = list(range(1000))
    ordered = write("sorted", " ".join(map(str, values)))
    values[at] = values[at - 1] - 0.5
    shipped = write("shipped", " ".join(map(str, values)))
    report = diff("--reader", "rodinia/hybridsort", shipped, write("output", shipped.read_text()))
    assert report["verdict"] == "error" and "writes its input" in report["reason"]
    assert diff("--reader", "rodinia/hybridsort", ordered, shipped)["cause"] == "values"


def test_every_reader_is_tested_documented_and_tight():
    rows = [row for row in run("readers").stdout.splitlines()
            if row.startswith(("rodinia/", "pannotia/", "ispass/"))]
    tests = Path(__file__).read_text() + (ROOT / "tests/support/suite_results.py").read_text()
    manual = (ROOT / "docs/suites.md").read_text()
    assert len(rows) == 39
    for row in rows:
        assert f'("{row.split()[0]}"' in tests and f"`{row.split()[0]}`" in manual
        assert all(float(bound) <= 1e-4 for bound in re.findall(r"rel ([0-9.e-]+)", row))


@pytest.mark.parametrize("suite, count", [
    ("rodinia-3.1", 24), ("rodinia-2.0-ft", 11), ("pannotia", 10), ("polybench", 15),
    ("ispass", 12),
])
def test_no_entry_of_a_shipped_manifest_passes_without_a_run(suite, count):
    run("verify", ROOT / f"benchmarks/{suite}.yaml", "--outputs", ".", "--golden", ".")
    benchmarks = json.loads(Path("results/report.json").read_text())["benchmarks"]
    assert len(benchmarks) == count
    assert all(item["verdict"] != "pass" and "missing" in item["reason"] for item in benchmarks)
