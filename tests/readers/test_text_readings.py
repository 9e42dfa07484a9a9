"""A tolerance reaches only results: no count, exponent, index or column, and no second reading."""
import random

import pytest

from harness import diff, diff_contents, field, write


def compare(golden, output, *arguments):
    """The report, after checking that the fast path, met only in longer files, agrees."""
    report, long = (diff_contents(golden + tail, output + tail, "--reader", "text", *arguments)
                    for tail in ("", " " * 99))
    assert (report["verdict"], report["compared"]) == (long["verdict"], long["compared"])
    return report


@pytest.mark.parametrize("golden, output, bound, option", [
    ("x;y\n3,141592;2,7\n", "x;y\n7,141592;2,7\n", "--peak=1e-4", "--decimal-comma"),
    ("3,141592\t2,7\n", "7,141592\t2,7\n", "--peak=1e-4", "--decimal-comma"),
    ("pi = 3,141592\n", "pi = 7,141592\n", "--peak=1e-4", "--decimal-comma"),
    ('a,b\n"3,141592","2,7"\n', 'a,b\n"7,141592","2,7"\n', "--peak=1e-4", "--decimal-comma"),
    ("3,141592\n1,041421\n", "7,141592\n1,041421\n", "--peak=1e-4", "--decimal-comma"),
    ("0 1,99 2,5\n", "0 1,100 2,5\n", "--rel=0.02", "--decimal-comma"),
    ("1,5;2\n", "1;5,2\n", "--abs=0", "--decimal-comma"),
    ("sum 1,234,567\n", "sum 2,234,567\n", "--abs=1", "--digit-groups"),
    ("7;1,234.5\n", "7;2,234.5\n", "--abs=1", "--digit-groups"),
    ("1'234.5\n", "2'234.5\n", "--abs=1", "--digit-groups"),
    ("1\u202f234\n", "2\u202f234\n", "--abs=1", "--digit-groups"),
    ("3e000000\n", "3d000000\n", "--abs=0", "hexadecimal"),
    ("00000109\n", "00000110\n", "--abs=1", "hexadecimal"),
    ("a: 3f800000\nb: 40000000\n", "a: 3f800000\nb: 41000000\n", "--rel=0.1", "hexadecimal"),
    ("3c00 4000 3e00\n", "3c00 4001 3e00\n", "--abs=1", "hexadecimal"),
    ("ff 10 7a\n", "ff 11 7a\n", "--abs=1", "hexadecimal"),
    ("1234e200 0.5\n", "1234e200 9.5\n", "--peak=1e-6", "hexadecimal"),
    ("0.5000 12\n1.2345-100\n", "0.5000 12\n9.8765-250\n", "--abs=1e-6", "two numbers"),
    ("1.23+120\n", "1.23+121\n", "--rel=0.01", "exponent"),
    ("12.345-120\n", "12.345-121\n", "--rel=0.01", "exponent"),
    ("0 0.5\n1 0.5\n2 0.5\n3 0.5\n", "0 0.5\n1 0.5\n1 0.5\n3 0.5\n", "--abs=1", "numbers the rows"),
    ("0 7\n1 9\n2 4\n3 6\n", "0 7\n1 9\n2 4\n4 6\n", "--abs=1", "numbers the rows"),
])
def test_a_second_reading_must_pass_too(golden, output, bound, option):
    report = compare(golden, output, bound)
    assert report["verdict"] == "fail" and option in report["reason"]
    assert "--plain-numbers" in report["reason"]
    assert compare(golden, output, bound, "--plain-numbers")["verdict"] == "pass"
    assert compare(golden, golden, bound)["verdict"] == "pass"


@pytest.mark.parametrize("golden, output, options", [
    ("1,100\n7,2\n", "1,99\n7,2\n", "--abs=1"),
    ("name,n,m\nlayer 1,100\n", "name,n,m\nlayer 1,99\n", "--abs=1"),
    ("New York,1,100\n", "New York,1,99\n", "--abs=1"),
    ("1,100.5,200.5\n", "2,100.5,200.5\n", "--abs=1"),
    ("at (1,100) 5\n", "at (1,99) 5\n", "--abs=1"),
    ("3,141592;2,7\n", "3,141593;2,7\n", "--abs=1"),
    ("1e2 1e10\n", "100 10000000000\n", "--abs=0"),
    ("00000012\n", "12\n", "--abs=0"),
    ("f1,bf16,add\n10,1024,100\n", "f1,bf16,add\n11,1025,101\n", "--abs=1"),
    ("deadbeef 0.5 12\n", "deadbeef 0.6 13\n", "--abs=1"),
    ("0.5000 1.2345E-05 1.2345-100\n", "0.5000 1.2345E-05 9.8765-250\n", "--abs=1e-6"),
    ("1.234-120\n", "0.000E+00\n", "--abs=1e-6"),
    ("(1.5e+00+2.5e+00j) 3-1i\n", "(1.5e+00+2.6e+00j) 3-1.1i\n", "--abs=0.1"),
    ("1.5Q+03\n", "1500\n", "--abs=0"),
    ("E-1.5 2.5d 7.25 node-3 [5] 4 * 2\n", "E-1.6 2.5d 7.5 node-4 [6] 5 * 2\n", "--abs=1"),
    ("2.5*x 3*0.5\n", "2.6*x 3*0.6\n", "--abs=0.1"),
    ("1,234,567.5;12\n", "1234567.5 12\n", "--digit-groups"),
    ("1.234,5;1\u00a0000\n", "1234,5 1000\n", "--digit-groups --decimal-comma"),
    ("1.234 2.5\n", "1,234;2,5\n", "--decimal-comma"),
    ("0 0.5\n1 0.5\n2 0.5\n3 0.5\n", "0 0.5\n1 0.5\n1 0.5\n3 0.5\n", "--column=1:abs=1"),
    ("0 0.5\n1 0.5\n2 0.5\n3 0.5\n", "0 0.5\n1.0001 0.5\n2 0.5\n3 0.5\n", "--abs=1e-3"),
    ("1\n2\n3\n", "1\n\ufeff2\u00a0\n\u200b3\n", "--abs=0"),
    ('id,"a, b"\n0,1.5\n', '"id","a, b"\r\n"0","1.5"\r\n', "--abs=0"),
    ('"say ""hi""",1,"",2\n', 'say "hi";1;;2;\n', "--abs=0"),
    ("1,,30\n", "1\t\t30\n", "--abs=0"),
    ("1\t\t30\n\t2\t3\n", "1\t30\n2 3\n", "--abs=0"),
])
def test_ordinary_files_pass(golden, output, options):
    assert compare(golden, output, *options.split())["verdict"] == "pass"


@pytest.mark.parametrize("golden, output", [
    ("0x1.8p+10", "0x1.8p+11"), ("1.5e+400", "1.5e+401"), ("0.5E 03", "0.5E 04"),
    ("1.234+120", "1.234+121"), ("1.5*10^3", "1.5*10^4"), ("1.5*10^3", "1.6*10^3"),
    ("2**-10", "2**-11"), ("200*0.", "201*0."), ("3*-1", "4*-1"), ("3*NaN", "4*NaN"),
    ("1,,30", "1,30,"), (",1,2", "1,2"), ("1;;30", "1 30"), ('1,"",30', '1,30,""'),
    ("1\t\t30", "1\t30\t"), ("1,30,", "1\t\t30"), ("a,,b", "a,b,"), ('"a,b",c', 'a,"b,c"'),
    ("a\t\t1\nb", "a\t1\t\nb"), ("1.5 E+10", "1.5 E+11"), ("1.5E -9", "1.5E -8"),
    ("1.5E+ 9", "1.5E+ 8"), ("x1.5e-20", "x1.5e-21"), ("10^(-20)", "10^(-21)"),
    ("10^{20}", "10^{21}"), ("200*T", "201*T"),
])
def test_no_tolerance_reaches(golden, output):
    for first, second in (golden, output), (output, golden):
        assert compare(f"0\n{first}\n", f"0\n{second}\n", "--abs=1e3")["verdict"] == "fail"


def test_dotted_groups_are_a_second_reading_of_decimal_commas():
    report = compare("1.234,5;7\n", "1.235,5;7\n", "--decimal-comma", "--abs=0.01")
    assert report["verdict"] == "fail" and "--digit-groups" in report["reason"]


def test_a_failure_names_its_cause():
    assert "--decimal-comma" in compare("3,999;1\n", "4,001;1\n", "--abs=0.01")["reason"]
    assert "repeat" in compare("7 -1 -1\n", "7, 2*-1\n")["reason"]
    assert "another column" in compare("1,,30\n", "1,30,\n")["reason"]
    assert r"\xE2\x88\x92" in compare("-1\n", "\u22121\n")["reason"]


def test_an_empty_cell_counts_as_a_column():
    golden = "1,20,30\n2,,30\n"
    assert compare(golden, "1,20,30\n2,,31\n", "--column=2:abs=5")["verdict"] == "fail"
    assert compare(golden, "1,20,30\n2,,31\n", "--column=3:abs=5")["verdict"] == "pass"
    tabs = golden.replace(",", "\t")
    assert compare(tabs, tabs, "--column=2:abs=5")["verdict"] == "error"


def test_a_column_bound_never_reaches_a_readers_indices():
    report = diff_contents("0 1.5\n", "1 1.5\n", "--reader=rodinia/hotspot", "--column=1:abs=5")
    assert report["verdict"] == "error"


@pytest.mark.parametrize("head, row", [
    ("", "{i} {x:e}"), ("", "y[{i}] = {x:g}"), ("id,x\n", "{i},{x:.6f}"), ("", "{x:g} {i}"),
    ("Run 3, dt = 0.5\n", "{i} {x:g}"), ("", "{row} {column} {x:g}"), ("", "{cycle} {x:g}"),
    ("5000\n", "{x:.6f}"), ("", "{i} {count}"),
])
def test_indices_and_counts_are_outside_the_peak(head, row):
    def table(scale):
        chance = random.Random(1)
        return head + "".join(row.format(i=i, row=i // 1000, column=i % 1000, cycle=37 * i,
                                         x=scale * chance.uniform(0.1, 0.9),
                                         count=round(scale * chance.randint(1, 9))) + "\n"
                              for i in range(5000))

    assert compare(table(1), table(0), "--peak=0.01")["verdict"] == "fail"
    assert compare(table(1), table(1.001), "--peak=0.01")["verdict"] == "pass"


def test_subscripts_are_indices_even_in_a_few_rows():
    golden = "c[0] = 1.5\nc[999999] = 2.5\n"
    for old, new, verdict in ("2.5", "2.501", "pass"), ("2.5", "0", "fail"), ("9]", "8]", "fail"):
        for bound in "--peak=1e-3", "--rel=1e-3":
            assert compare(golden, golden.replace(old, new), bound)["verdict"] == verdict


@pytest.mark.parametrize("golden, output", [
    ("1000 0.5\n", "1000 0.6\n"), ("1000\n0.5\n0.25\n2\n", "1000\n0.6\n0.25\n2\n"),
    ("900 1000\n20 70\n50 300\n", "900 1000\n21 70\n50 300\n"),
])
def test_whole_results_are_inside_the_peak(golden, output):
    assert compare(golden, output, "--peak=1e-3")["verdict"] == "pass"


@pytest.mark.parametrize("spoil, pattern", [
    (lambda i, x: 0 if i >= 200 else x, "unwritten"), (lambda i, x: 2 * x, "scaled"),
    (lambda i, x: x + x * x if i % 32 == 5 else x, "lane"), (lambda i, x: x + x * x, "scattered"),
])
def test_a_table_is_diagnosed_by_its_columns(spoil, pattern):
    chance = random.Random(2)
    rows = [(i, 1 + chance.random(), 1 + chance.random()) for i in range(512)]
    report = compare("".join(f"{i} {x:.6f} {y:.6f}\n" for i, x, y in rows),
                     "".join(f"{i} {spoil(i, x):.6f} {y:.6f}\n" for i, x, y in rows), "--abs=1e-5")
    assert report["pattern"] == pattern and "in column 2 of 3" in str(report)


@pytest.mark.slow
@pytest.mark.parametrize("ragged", [False, True])
def test_columns_that_are_read_together_keep_their_own_counts(ragged):
    chance = random.Random(3)
    rows = [[chance.randrange(1000) + 0.5 for _ in range(chance.choice([3, 6]) if ragged else 6)]
            for _ in range(30000)]
    gaps = [[chance.choice([0] * 50 + [1, 2, 3]) for _ in row] for row in rows]
    report = diff_contents(
        "\n".join(" ".join(map(str, row)) for row in rows),
        "\n".join(",".join(str(x + gap) for x, gap in zip(*pair)) for pair in zip(rows, gaps)),
        "--reader=text", "--column=5:abs=2", "--column=2:abs=1", "--column=3:abs=2")
    for name, columns, bound in (("column 2", [1], 1), ("column 3", [2], 2), ("column 5", [4], 2),
                                 ("numbers", [0, 3, 5], 0)):
        own = [row[column] for row in gaps for column in columns if column < len(row)]
        assert field(report, name)["compared"] == len(own)
        assert field(report, name)["mismatches"] == sum(gap > bound for gap in own)


def test_files_in_a_folder_have_second_readings_too():
    for folder, word, value in ("gold", "3e000000", 1), ("out", "3d000000", 2):
        write(f"{folder}/dump.txt", f"{word}\n")
        write(f"{folder}/table.txt", f"{value},5;2,5\n")
    loose = "--reader=text", "--field=table.txt/numbers:abs=1"
    assert "hexadecimal" in diff(*loose, "gold", "out")["reason"]
    assert diff(*loose, "--exclude=dump.txt", "gold", "out")["verdict"] == "pass"
