import struct

import numpy as np
import oracle
import pytest
from harness import diff_contents, field

LAYOUT = "u32 n; u16 rows; f32 real[n]; f64 grid[rows][(n + 1) / 2]; u8 rest[]"
GOOD = struct.pack("<IH3f4d2B", 3, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9)


@pytest.mark.parametrize("kind", [*oracle.TYPES, "c64", "c128"])
def test_each_type_good_wrong_short_and_long(kind):
    size = int(kind[1:]) // 8 if kind[0] == "c" else oracle.width(kind) // 8
    good = b"\x38" * size * 5
    report = diff_contents(good, good, "--type", kind.upper())
    assert (report["verdict"], report["compared"]) == ("pass", 10 if kind[0] == "c" else 5)
    assert diff_contents(good, good[:-1] + b"\x39", "--type", kind)["mismatches"] == 1
    for damaged in (good[:-1], good[:-size], good + b"\0", good + bytes(size), b""):
        assert diff_contents(good, damaged, "--type", kind)["verdict"] == "fail"


def test_a_layout_names_fields_and_places():
    report = diff_contents(GOOD, GOOD[:34] + struct.pack("<d", 6.5) + GOOD[42:], "--layout", LAYOUT)
    assert [item["shape"] for item in report["fields"]] == [[], [], [3], [2, 2], [2]]
    assert report["compared"] == 11
    assert report["reason"] == ('output: "grid": 1 of 4 values is wrong at [1, 0] (byte 34): '
                                "golden 6, output 6.5, error 0.5, limit 0")


def test_counts_take_no_tolerance_and_stay_out_of_the_peak():
    layout = ["--layout", "u32 step; f32 x[]"]
    golden = struct.pack("<If", 1000, 1)
    assert diff_contents(golden, struct.pack("<If", 1001, 1), *layout, "--abs=9")["mismatches"] == 1
    assert diff_contents(golden, struct.pack("<If", 1000, 2), *layout, "--peak=.1")["mismatches"]


@pytest.mark.parametrize("options", [
    ["--golden-layout", "big-endian; u16 n; f32 x[n]"],
    ["--golden-layout", "u16be n;\n F32BE x[ n ];"]])
def test_big_endian(options):
    golden, output = struct.pack(">H2f", 2, 1, 2), struct.pack("<H2f", 2, 1, 2.5)
    report = diff_contents(golden, output, "--layout", "u16 n; f32 x[n]", *options)
    assert (report["mismatches"], field(report, "x")["worst"]["golden"]) == (1, "2")


def test_complex_parts_are_judged_apart():
    golden, output = np.array([1000 + 1j], "c8"), np.array([1000 + 1.5j], "c8")
    assert "[0] imaginary part" in diff_contents(golden, output, "--type=c64", "--rel=.1")["reason"]


@pytest.mark.parametrize("output, words", [
    (GOOD[:10], '"real" needs 12 bytes at offset 6, but the file ends after 4 of them'),
    (b"\xff" * 6, '"real" needs 17179869180 bytes'),
    (GOOD + b"\0", '"rest" is too long: it has 3 values, but the golden has 2'),
    (b"", "the file is empty")])
def test_a_malformed_output_fails_and_says_where(output, words):
    report = diff_contents(GOOD, output, "--layout", LAYOUT)
    assert report["verdict"] == "fail" and words in report["reason"]


@pytest.mark.parametrize("layout, content", [
    ("u32 n; f32 x[n]", struct.pack("<If", 2, 1)), ("u32 n; f32 x[n]", struct.pack("<I", 0)),
    ("u32 n", bytes(5)), ("i8 n; u8 x[n]", b"\xff"), ("u8 n; u8 x[1 / n]", b"\0"),
    ("u64 n; f64 x[n][n]", struct.pack("<Q", 2**32)), ("u64 n; u8 x[n * n]", b"\xff" * 8),
    ("u64 n; f64 x[n]", struct.pack("<Q", 2**61)), ("f32 x[]", b"")])
def test_a_bad_golden_is_an_error_even_against_itself(layout, content):
    assert diff_contents(content, content, "--layout", layout)["verdict"] == "error"


@pytest.mark.parametrize("layout", [
    "", ";", "f32", "float x[]", "f32 x[n]", "f32 n; u8 x[n]", "u8 x[]; u8 y", "u8 x[2", "u8 x y",
    "u8 x; u8 x", "u8 x[1][]", "u8 x[" + "(" * 999 + "1]", "u8 x" + "[1]" * 99, "u8 " + "x" * 99,
    ";".join(f"u8 x{number}" for number in range(300)), "u8 x[(1]"])
def test_a_bad_layout_is_an_error_with_its_place(layout):
    report = diff_contents(b"1234", b"1234", "--layout", layout)
    assert report["verdict"] == "error" and "at character" in report["reason"]
