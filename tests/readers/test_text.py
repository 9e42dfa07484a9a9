"""The text reader: numbers by value, and other words exactly."""
import random
from decimal import Decimal

import numpy as np
import pytest

from harness import diff, diff_contents, field, write


def compare(golden, output, *arguments, **options):
    return diff_contents(golden, output, "--reader", "text", *arguments, **options)


def verdict(golden, output, *arguments):
    return compare(golden, output, *arguments)["verdict"]


def padded(text):
    """With enough numbers around it to be met by the fast path."""
    return "0 0\n" + text + "\n" + "0 " * 80


@pytest.mark.parametrize("golden, output", [
    ("1500", "1.5e3"), ("1500", "+1.5D+03"), ("0.5", ".5"), ("5", "5."), ("7", "007"),
    ("0", "-0.0e+00"), ("nan", "-NaN"), ("nan", "-nan(ind)"), ("inf", "+Infinity"),
    ("-INF", "-inf"), ("0.1", "0.10000000000000001"),
    ("1e22", "1" + "0" * 22), ("1", "1." + "0" * 40),
    ("y[0][1]=2.5", "y[0][1] = 2.50"), ("(1,2)", "( 1, 2 )"), ("a-->1", "a --> 1.0"),
    ("1 2 3\n4 5 6\n", "1,2,3\r\n4;5;6"), ("1 2\n3 4\n", "\n  1\t2  \n\n\n3 4\r\n\r\n"),
    ("1\n2\n", "1\r2\r"),
])
def test_spellings_of_one_value(golden, output):
    assert verdict(golden, "\ufeff" + output) == "pass"
    assert verdict(padded(golden), padded(output)) == "pass"


@pytest.mark.parametrize("golden, output", [
    ("1", "nan"), ("nan", "1"), ("inf", "-inf"), ("inf", "1e308"), ("inf", "1e999"),
    ("1e400", "2e400"), ("1", "one"), ("1.2.3", "1.2.4"), ("run1", "run2"), ("1f", "2f"),
    ("0x10", "0x11"), ("a=1", "a:1"), ("1 2", "1"), ("1", "1 2"), ("1", "1\0"), ("1 2", "1-2x"),
])
def test_no_tolerance_excuses(golden, output):
    for shape in (str, padded):
        assert verdict(shape(golden), shape(output), "--abs", "1e300") == "fail"


@pytest.mark.parametrize("number", [2**53, 2**63 - 1, 2**64 - 2, -2**63, 10**19 - 2, 10**30])
def test_large_integers_are_exact(number):
    golden, output = padded(str(number)), padded(str(number + 1))
    assert verdict(golden, output) == verdict(golden, output, "--abs", 0.5) == "fail"
    if abs(number) < 2**64:
        assert verdict(golden, output, "--abs", 1) == "pass"


@pytest.mark.parametrize("golden, close, far", [
    ("1.10", "1.11", "1.12"), ("0.30 100.00", "0.29 100.01", "0.30 100.02"),
    ("9.99e+05", "1.00e+06", "9.97e+05"), ("0.000 1.000", "-0.001 1.000", "0.002 1.000"),
    ("341.069 338.1", "341.069 338.101", "341.069 338.11"),
    ("1.23456e-07 2", "1.23457e-07 2.00001", "1.23456e-07 3"),
    ("341.069 1e-05", "341.069 1.00001e-05", "341.069 2e-05"),
    ("3e-05 0.123457 12.5", "3.00001e-05 0.123457 12.50", "3.1e-05 0.123457 12.50"),
])
def test_digits_counts_units_of_the_last_printed_place(golden, close, far):
    assert verdict(golden, close, "--digits", 1) == "pass"
    assert verdict(golden, far, "--digits", 1) == "fail"


def test_a_gap_is_taken_in_decimal():
    assert verdict("1.0", "1.1", "--abs", 0.1) == "pass"
    assert verdict("1.0", "1.1000000000001", "--abs", 0.1) == "fail"


@pytest.mark.parametrize("golden, output, option", [
    ("1 2\n3 4\n", "1 2 3\n4\n", ["--ignore-line-breaks"]),
    ("sum 1\n", "SUM 1\n", ["--ignore-case"]),
    ("1 2\n", "My results\n1 2\n", ["--ignore-lines", "^My"]),
    ("Run 3\n1 2\n", "1 2\n", ["--ignore-lines", "^Run"]),
    ("1 2\n", "1 2\ndone\n", ["--ignore-lines", "done"]),
    ("1.5;2.25\n", "1,5;2,25\n", ["--decimal-comma"]),
])
def test_ambiguous_files_fail_and_name_the_option(golden, output, option):
    for shape in (str, padded):
        report = compare(shape(golden), shape(output))
        assert report["verdict"] == "fail" and option[0] in report["reason"]
        assert verdict(shape(golden), shape(output), *option) == "pass"


@pytest.mark.parametrize("golden, output", [("1,5", "1,05"), ("-0,5", "0,5")])
def test_a_decimal_comma_cannot_hide_a_difference(golden, output):
    for shape in (str, padded):
        assert "--decimal-comma" in compare(shape(golden), shape(output))["reason"]
        assert verdict(shape(golden), shape(output), "--decimal-comma") == "fail"


@pytest.mark.parametrize("reader, output, cause", [
    ("text", "0;1,5\n1;2\n2;3\n", "--decimal-comma"),
    ("rodinia/hotspot", "0;1,5\n1;2\n2;3\n", "--decimal-comma"),
    ("rodinia/hotspot", "0 1.5\n1\n2 3\n", "line 2 is the first of another length"),
    ("rodinia/hotspot", "cell kelvin\n0 1.5\n1 2\n2 3\n", "--ignore-lines"),
])
def test_a_file_from_a_spreadsheet_gets_its_cause_named(reader, output, cause):
    assert cause in diff_contents("0,1.5\n1,2\n2,3\n", output, "--reader", reader)["reason"]


@pytest.mark.parametrize("nothing", ["", " \n\n", "\ufeff", "1 2".encode("utf-16")])
def test_no_text_is_a_failure_or_a_bad_golden(nothing):
    assert verdict("1 2", nothing) == "fail"
    assert verdict(nothing, nothing) == "error"


def test_a_failure_gives_line_column_and_values():
    reason = compare(padded("\n\r\n5  6.25"), padded("\n\r\n5  6.50"))["reason"]
    assert "line 4, column 4" in reason and "6.25" in reason and "6.5" in reason


def test_a_word_longer_than_any_buffer():
    word = "a" * 100000
    assert verdict(word + "1", word + "1") == "pass"
    assert verdict(word + "1", word + "2", "--abs", 5) == "fail"


def test_bounds_by_column():
    golden, bounds = "x 1 10.0 5\nx 2 20.0 6\n", ("--column", "2:abs=0.5")
    report = compare(golden, golden.replace("20.0", "20.5"), *bounds)
    assert report["verdict"] == "pass" and field(report, "column 2")["compared"] == 2
    assert verdict(golden, golden.replace("20.0", "20.6"), *bounds) == "fail"
    assert verdict(golden, golden.replace("6", "6.1"), *bounds) == "fail"
    assert verdict(golden, golden, "--column", "9:abs=1") == "error"


def spell(chance):
    digits = "".join(chance.choices("0123456789", k=chance.choice([1, 3, 7, 8, 9, 16, 19, 20, 30])))
    point = chance.randrange(len(digits) + 2)
    mantissa = digits if point > len(digits) else f"{digits[:point]}.{digits[point:]}"
    exponent = chance.choice(["", "", f"e{chance.randint(-30, 30):+03d}",
                              f"E{chance.randint(-270, 270)}"])
    return chance.choice(["", "", "-", "+"]) + mantissa + exponent


def test_every_number_is_the_double_that_python_reads():
    chance = random.Random(1)
    numbers = [spell(chance) for _ in range(30000)] + ["9007199254740993", "5e-324", "1.7e308"]
    gaps = " ", "\n", "\r\n", ", ", "\t", ";"
    text = "".join(number + chance.choice(gaps) for number in numbers)
    report = diff("--golden-type", "f64", "--output-reader", "text",
                  write("golden", np.array([float(number) for number in numbers])),
                  write("output", text))
    assert (report["verdict"], report["compared"]) == ("pass", len(numbers))


@pytest.mark.parametrize("seed", range(4))
def test_mismatches_are_those_that_decimal_arithmetic_finds(seed):
    chance = random.Random(seed)
    unit = Decimal(10) ** -chance.randint(0, 8)
    golden = [chance.randint(-10**chance.randint(1, 13), 10**9) * unit for _ in range(5000)]
    output = [number + chance.randint(-4, 4) * unit for number in golden]
    texts = ["\n".join(format(chance.choice([number, number.normalize()]), chance.choice("fe"))
                       for number in side) for side in (golden, output)]
    expected = sum(abs(found - number) > 3 * unit for number, found in zip(golden, output))
    assert compare(*texts, "--abs", format(3 * unit, "f"))["mismatches"] == expected > 0


@pytest.mark.parametrize("form, bound", [
    ("%.6f", "--abs=1e-3"), ("%.8e", "--rel=1e-5"), ("%g", "--digits=2"), ("%.17g", "--peak=1e-6"),
])
def test_the_report_does_not_depend_on_the_instruction_set(form, bound):
    chance = np.random.default_rng(2)
    golden = chance.normal(size=6000) * 10.0 ** chance.integers(-25, 4, 6000)
    output = golden * (1 + chance.normal(size=6000) * 5e-6)
    golden[5], output[[6, 7]] = 0, [np.nan, -golden[7]]
    texts = ["\n".join(form % number for number in side) for side in (golden, output)]
    for parts in (texts, [text.split("\n", 8)[8] for text in texts]):
        fast, plain = (field(compare(*parts, bound, env=env), "numbers")
                       for env in ({}, {"SIMVERIFY_ISA": "scalar"}))
        assert fast.pop("rms_error") == pytest.approx(plain.pop("rms_error"), rel=1e-5)
        assert fast == plain


@pytest.mark.slow
def test_a_large_file_on_several_threads():
    rows = [f"{index} {index * 0.37:.3f} ok\n" for index in range(200000)]
    write("golden", "".join(rows))
    for index in (0, 65536, 199999):
        rows[index] = f"{index} -1 ok\n"
    write("output", "".join(rows))
    for threads in "1", "5":
        report = diff("--reader", "text", "--no-diagnosis", "golden", "output",
                      env={"OMP_NUM_THREADS": threads})
        assert (report["compared"], report["mismatches"]) == (600000, 3)
        assert "line 200000, column 8" in str(report)


def test_fortran_drops_the_letter_of_a_long_exponent():
    assert verdict(padded("0.1234567-100"), padded("1.234567E-101")) == "pass"
    assert verdict("-.1234567+100", "-.1234567+101", "--rel", 0.01) == "fail"
    assert verdict("0.5-100 1.2345-100.5", "0.5 -100 1.2345 -100.5") == "pass"
    assert verdict("0.0000-123", "0.0000-456") == "fail"
    assert verdict(".0120-123", ".0120-124", "--abs", 0.1) == "fail"
    assert verdict("1.0000-100", "1e-100") == "pass"


@pytest.mark.parametrize("bound", ["--l2=0", "--mean=0", "--abs=0", "--digits=1"])
def test_zero_is_zero_at_any_exponent(bound):
    assert verdict("1.5 0D551616 0e9999", "1.5 0D551616 0", bound) == "pass"
    assert verdict("1.5 0D551616", "1.5 7", bound) == "fail"


def test_the_mean_is_taken_in_decimal():
    assert verdict("1.0 2.0 3.0", "1.1 2.1 3.1", "--abs", 0.1, "--mean", 0.1) == "pass"
    assert verdict("1.0 2.0 3.0", "1.1 2.1 3.1", "--abs", 0.1, "--mean", 0.099) == "fail"


def test_columns_need_their_lines():
    assert verdict("1 2 3\n4 5 6", "1 2\n3 5 4 6", "--ignore-line-breaks", "--column",
                   "2:abs=0.01") == "error"


def test_an_axis_without_a_name_is_not_named():
    report = diff_contents("1 2\n3 4\n", "1 2\n3 5\n", "--reader", "pannotia/bc")
    assert "at line 2, column 3" in report["reason"]
