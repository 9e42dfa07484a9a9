"""Choosing the lines of a text: no result is dropped unseen, and no statistic is a result."""
from itertools import permutations

import numpy as np
import pytest

from harness import diff, diff_contents, run, write
from simulator import BANNER, EXIT_MARKER, LAUNCH, log, statistics


def verdict(golden, output, *arguments, reader="text"):
    return diff_contents(golden, output, "--reader", reader, *arguments)["verdict"]


LOG = "noise 1\0\nBEGIN\nx 1.0 10\ntook 0.25 s\nx 2.0 20\nEND\nnoise 2\n"
MARKERS = "--start", "BEGIN", "--end", "END"


def test_picking_lines():
    golden = "x 1 10\nx 2 20\n"
    assert verdict(golden, LOG, *MARKERS, "--ignore-lines", "^took") == "pass"
    assert verdict(LOG.replace("0.25", "9"), LOG, *MARKERS, "--ignore-lines", "^took") == "pass"
    assert verdict(golden, LOG, "--keep-lines", "^x ") == "pass"
    assert verdict(golden, LOG, *MARKERS) == "fail"
    assert verdict(golden, golden, "--keep-lines", "^y") == "error"


@pytest.mark.parametrize("marker", ["BEGIN", "END"])
def test_a_marker_that_is_never_found_fails(marker):
    report = diff_contents(LOG, LOG.replace(marker + "\n", "").replace("noise 2\n", ""),
                           "--reader", "text", *MARKERS)
    assert report["verdict"] == "fail" and marker in report["reason"]


def test_markers_are_not_empty_and_follow_ignore_case():
    assert verdict("1\n2\n", "1\n2\n", "--start", "") == "error"
    assert verdict("1\n", "9\nBegin\n1\nend\n9\n", *MARKERS, "--ignore-case") == "pass"


@pytest.mark.parametrize("template, options", [
    ("x\nResult: {}\n", []), ("Result: {}\n7\n", []), ("Result {} s\n7\n", ["--keep-lines=^7"]),
    ("Result\n7 {}END 9\n", ["--end=END"]), ("Result\n7\nEND\nResult={}\nEND\n", ["--end=END"]),
    ("Result: " + "1 " * 40000 + "{}\n", []), ("." * 40000 + " Result {}\n7\n", []),
], ids=range(7))
def test_results_beside_a_marker_are_compared(template, options):
    golden, options = template.format(5), ["--start=Result", *options]
    assert verdict(golden, template.format(6), *options) == "fail"
    assert verdict(golden, template.format("FAIL"), *options) == "fail"
    assert verdict(golden, template.format(6), *options, "--abs=1") == "pass"


def test_what_is_beside_a_marker_can_be_left_out():
    golden, output = "Result at 5 s\n7\n", "Result at 6 s\n7\n"
    assert verdict(golden, output, "--start=Result", "--ignore-lines=^Result") == "pass"
    assert verdict("7\n", output, "--start=Result") == "pass"
    assert verdict("7\n", "Result: 7\n", "--start=Result") == "pass"
    assert diff("--golden-type=f64", "--output-reader=text", "--start=Result",
                write("golden", np.array([7.0])), write("output", output))["verdict"] == "pass"


def test_a_benchmark_reader_takes_only_its_own_from_beside_a_marker():
    def hotspot(golden, output):
        return verdict(golden, output, "--start=Output", reader="rodinia/hotspot")

    assert hotspot("Output cells: 0 1.5\n1 2\n", "Output cells: 0 9.5\n1 2\n") == "fail"
    assert hotspot("Output (1 cell):\n0 1.5\n", "Output (1 cell):\n0 1.5\n") == "pass"


def test_an_expression_sees_the_whole_of_a_long_row():
    row = "0.12345 " * 9000
    golden, output = f"go\n1 2\n{row}1\n", f"go\n1 2\n{row}9\n"
    assert verdict(golden, output, "--keep-lines=[0-9]$") == "fail"
    assert verdict(golden, output, "--ignore-lines=[ 5]$") == "fail"
    assert verdict(f"1\n{row}s\n", f"1\n9{row}s\n", "--ignore-lines=s$") == "pass"
    assert verdict("x 1\n\0x 2\n", "x 1\n\0x 3\n", "--keep-lines=x") == "error"


@pytest.mark.parametrize("reader", ["text", "ispass/LIB"])
def test_every_expression_to_keep_must_keep_a_line(reader):
    golden = "v = 1.5\nLb = 2.5\n"
    assert verdict(golden, golden, "--keep-lines==", "--keep-lines=^Lb", reader=reader) == "pass"
    for options in ["--keep-lines=^lb"], ["--keep-lines=^Lb", "--ignore-lines=2"]:
        report = diff_contents(golden, golden, "--reader", reader, "--keep-lines=^v", *options)
        assert report["verdict"] == "error" and "b\" matches no line" in report["reason"]


def test_beside_a_binary_golden_the_output_must_show_that():
    files = write("golden", np.array([7.0])), write("output", "go\n7\n")
    options = "--golden-type=f64", "--output-reader=text", "--keep-lines=^7"
    assert diff(*options, *files)["verdict"] == "pass"
    assert diff(*options, "--keep-lines=^8", *files)["verdict"] == "error"


ROWS = "position of mrq chosen\n0\t0\t0\t\n"


def test_statistics_are_no_results():
    assert verdict(log(ROWS), log(ROWS), reader="rodinia/pathfinder") == "error"
    assert verdict("7 8\n", log("7 8\n" + ROWS), reader="rodinia/pathfinder") == "pass"
    assert verdict(log(ROWS), log(ROWS), "--keep-lines=^[0-9]+[,\t]") == "error"
    assert verdict("1 2\n", log("1 2\nEND\n", before="BEGIN\n"), *MARKERS) == "pass"


def test_a_statistic_that_is_named_is_compared():
    option = "--keep-lines=^gpu_tot_sim_cycle"
    assert verdict(log(cycles=100), log(cycles=101), option) == "fail"
    assert verdict(log(cycles=100), log(cycles=101), option, "--rel=0.02") == "pass"


def test_a_row_that_the_simulator_finishes_is_kept():
    def cut(row):
        return BANNER + LAUNCH + statistics() + "1 2\n" + row + EXIT_MARKER

    assert verdict(cut("7 8"), cut("7 9"), reader="rodinia/pathfinder") == "fail"
    assert verdict("7 8\n", cut("7 8"), reader="rodinia/pathfinder") == "pass"


def test_calibrate_does_not_depend_on_the_order_of_its_runs():
    runs = [write(name, "noise\n1 2 3\n10 20 30\n") for name in "ab"] + [write("c", "10 20 30\n")]
    for order in permutations(runs):
        assert run("calibrate", "--reader=rodinia/pathfinder", *order).returncode == 0


def test_files_in_a_folder_are_narrowed_too():
    write("gold/a.txt", "7\n")
    write("out/a.txt", "Result at 6 s\n7\n")
    assert diff("--reader=text", "--start=Result", "gold", "out")["verdict"] == "pass"
