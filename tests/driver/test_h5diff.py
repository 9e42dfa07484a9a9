"""`simverify h5diff`: h5diff's command line and report, without its false passes."""
import gzip
import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import PROGRAM, execute, run, write
from hdf5_files import save, save_pointer


def h5diff(first, second, *options, objects=()):
    done = run("h5diff", *options, save("a.h5", first), save("b.h5", second), *objects)
    return done.returncode, done.stdout


def tree(**objects):
    """Fills a file. In a name, "__" stands for "/", and "_at_" begins an attribute."""
    def fill(file):
        for key, value in objects.items():
            name, _, attribute = key.replace("__", "/").partition("_at_")
            if attribute:
                file[name or "/"].attrs[attribute] = value
            else:
                file[name] = value
    return fill


def words(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip(" -")]


@pytest.mark.parametrize("first, second, options, code", [
    ([1.0], [1.25], "-d 0.25", 0), ([1.0], [1.25], "--delta=0.2x", 1),
    ([4.0], [3.0], "-p 0.25", 0), ([3.0], [4.0], "-p 0.25", 1),
    ([1e-20], [3e-20], "-p 1e-6", 1), ([np.inf], [1.0], "-p 9", 1),
    ([0.0], [-0.0], "", 1), ([0.0], [-0.0], "-d 0", 0),
    ([np.nan], [-np.nan], "", 0), ([np.nan], [-np.nan], "-N", 1), ([np.nan], [1.0], "-N -d 9", 1),
    ([1.0], [1 + 2**-52], "--use-system-epsilon", 1), ([0.0], [2e-16], "--use-system-epsilon", 0),
    (np.uint32([0]), np.uint32([2**32 - 1]), "-d 9", 1),
    ([1], [1, 2], "", 1), ([1], [1, 2], "--allow-not-comparable", 0),
    (np.int8([1]), np.uint8([1]), "", 0),
    (np.int8([1]), np.uint8([2]), "--allow-not-comparable", 0),
    (np.zeros(1, [("a", "i4")]), np.zeros(1, [("b", "i4")]), "", 1),
    (np.zeros(1, [("a", "i4")]), np.zeros(1, [("b", "i4")]), "--allow-not-comparable", 0),
    ([1], [2], "--exclude-path /x", 0), ([1], [1], "-d nan", 1), ([1], [1], "-n 0", 1),
    ([1], [1], "-d 1 -p 1", 1), ([1], [1], "-q -v", 2), ([1], [1], "--no-dangling-links", 2),
])
def test_exit_codes(first, second, options, code):
    assert h5diff(first, second, *options.split())[0] == code


def test_the_report_goes_by_element_and_stops_at_the_count():
    first, second = (np.array(rows, "i4,f4") for rows in ([(1, 2), (3, 4)], [(0, 2.5), (0, 0)]))
    assert [line.split() for line in h5diff(first, second, "-r", "-n", 3)[1].splitlines()] == [
        ["dataset:", "</x>", "and", "</x>"], ["size:", "[2]", "[2]"],
        ["position", "x", "x", "difference"], ["-" * 60], "[ 0 ] 1 0 1".split(),
        "[ 0 ] 2 2.5 0.5".split(), "[ 1 ] 3 0 3".split(), ["3", "differences", "found"]]
    assert "3 differences found" in h5diff([b"abc"], [b"xyc!"])[1]


def test_arrays_of_another_shape_are_never_excused():
    files = np.zeros(1, [("a", "i4", 2)]), np.zeros(1, [("a", "i4", 3)])
    assert h5diff(*files, "--allow-not-comparable")[0] == 1


def test_subsets():
    values = np.arange(10)
    assert h5diff(values, values + 1, objects=("x[1;3;3;2]", "x[0;3;3;2]"))[0] == 0
    assert "6 differences" in h5diff(values, values, objects=("x[1;3;3;2]", "x[0;3;3;2]"))[1]
    for objects in (("x[0]", "x"), ("x[9;1;2]", "x[0;1;2]"), ("x[0;1;2]", "x[0;1;3]"), ("y",)):
        assert h5diff(values, values, objects=objects)[0] == 2


def test_links_and_references_reach_their_targets():
    def pointing(value):
        def fill(file):
            file["x"], file["link"] = [value], h5py.SoftLink("/x")
            file["reference"] = np.array([file["x"].ref], h5py.ref_dtype)
        return fill
    files = pointing(1), pointing(2)
    assert h5diff(*files, objects=["link"])[0] == 0
    assert h5diff(*files, "--follow-symlinks", objects=["link"])[0] == 1
    assert h5diff(*files, objects=["reference"])[0] == 1


def test_it_answers_to_the_name_h5diff():
    os.symlink(PROGRAM, "h5diff")
    done = execute("./h5diff", save("a.h5", [1]), save("b.h5", [2]))
    assert (done.returncode, done.stdout) == (1, "dataset: </x> and </x>\n1 differences found\n")


def ragged(*rows):
    return np.array([np.array(row, "i4") for row in rows], h5py.vlen_dtype("i4"))


def labelled(values, **labels):
    return np.array(values, h5py.enum_dtype(labels))


@pytest.mark.parametrize("first, second, options, count", [
    (np.zeros((3, 4)), np.eye(3, 4), "", 3), (np.zeros((3, 4)), np.eye(3, 4), "-n 2", 2),
    (np.float32([1, 2]), np.array([1, 3], ">f8"), "", 1),
    (np.int64([-2**63]), np.int64([2**63 - 1]), "-d 9", 1),
    (np.zeros(2, "i4,(3,)f4"), np.ones(2, "i4,(3,)f4"), "", 8),
    (np.zeros(2, "i4,(3,)f4"), np.ones(2, "i4,(3,)f4"), "-d 1", 0),
    (np.array([(1, 2)], [("a", "i4"), ("b", "i4")]),
     np.array([(2, 1)], [("b", "i8"), ("a", "i2")]), "", 0),
    ([1 + 2j], [2 + 3j], "", 2), ([True, False], [True, True], "-d 9", 1),
    (["abc"], ["abd"], "-d 9", 1), (["abc"], ["xbcde"], "", 2),
    (ragged([1], [2, 3]), ragged([1], [2, 4]), "", 1),
    (ragged([1], [2, 3]), ragged([1], [2, 3, 4]), "", 1),
    (labelled([0, 1], R=0, G=1), labelled([1, 0], R=1, G=0), "", 0),
    (labelled([0, 1], R=0, G=1), labelled([0, 1], R=1, G=0), "", 2),
    (np.void(b"abc"), np.void(b"abd"), "-d 9", 1),
])
def test_differences_are_counted_by_leaf(first, second, options, count):
    for report in ("-r", "-v"):
        code, text = h5diff(first, second, report, *options.split())
        assert (code, words(text)[-1]) == (count > 0, f"{count} differences found")
    code, text = h5diff(first, second, *options.split())
    assert words(text) == ["dataset: </x> and </x>", f"{count} differences found"] * (count > 0)
    assert h5diff(first, second, "-q", *options.split()) == (count > 0, "")


def test_verbose_levels_add_objects_attributes_and_file_names():
    files = tree(g__x=[1], g_at_a=1, g_at_b=1, old=[1]), tree(g__x=[1], g_at_a=2, g_at_c=1, new=[1])
    code, text = h5diff(*files, "-v")
    assert code == 1 and words(text) == [
        "file1 file2", "x x /", "x x /g", "x x /g/x", "x /new", "x /old",
        "group : </> and </>", "0 differences found", "group : </g> and </g>",
        "0 differences found", "attribute: <a of </g>> and <a of </g>>",
        "size: [scalar] [scalar]", "position a of </g> a of </g> difference", "1 2 1",
        "1 differences found", "dataset: </g/x> and </g/x>", "0 differences found"]
    assert "           x    /new" in text and "    x           /old" in text
    status = "Attributes status: 1 common, 1 only in obj1, 1 only in obj2"
    assert status in words(h5diff(*files, "-v1")[1])
    assert {status, "x x a", "x b", "x c"} <= set(words(h5diff(*files, "--verbose=2")[1]))
    assert words(h5diff(*files, "-v3")[1])[:2] == ["file1: a.h5", "file2: b.h5"]
    assert "not have the same set of objects" in h5diff(*files)[1]


def test_a_relative_bound_adds_its_column():
    assert words(h5diff([4.0, 0.0], [3.0, 1.0], "-r", "-p", 0.1)[1])[2:5] == [
        "position x x difference relative", "[ 0 ] 4 3 1 0.25", "[ 1 ] 0 1 1 not comparable"]


@pytest.mark.parametrize("first, second, why", [
    ([1], [1.0], "class H5T_INTEGER and </x> is of class H5T_FLOAT"),
    ([1, 2], [[1, 2]], "has rank 2, dimensions [1x2]"),
    (np.zeros(1, "i4,i4"), np.zeros(1, "i4,i4,i4"), "has 2 members"),
    ([1], lambda file: file.create_group("x"), "is of type H5G_GROUP"),
])
def test_what_is_not_comparable_fails_unless_it_is_allowed(first, second, why):
    code, text = h5diff(first, second)
    assert code == 1 and "Use -c" in text and why not in text
    assert why in h5diff(first, second, "-c")[1]
    assert h5diff(first, second, "--allow-not-comparable")[0] == 0


@pytest.mark.parametrize("options, objects, code", [
    ("", "", 1), ("-E /g/x", "", 1), ("-E /g/x -A /g", "", 0), ("-E /g", "", 0), ("-E /g/", "", 0),
    ("-E g", "", 1), ("-E /g/x -A /", "", 1), ("-A /g", "g/y", 0), ("", "/gx", 0), ("", "g/x", 1),
    ("-A /g -E /x", "g", 0), ("", "gx g/y", 1), ("-A /gx", "gx g/y", 0), ("", "gx absent", 2),
])
def test_exclusions_and_named_objects(options, objects, code):
    def version(value):
        return tree(g__x=[value], g__y=[5], g__y_at_unit=value, gx=[5])
    assert h5diff(version(1), version(2), *options.split(), objects=objects.split())[0] == code


def test_an_excluded_dataset_is_not_found_through_its_scale():
    def scaled(names):
        def fill(file):
            file["x"] = [1.0]
            file["x"].make_scale()
            for name in names:
                file[name] = [2.0]
                file[name].dims[0].attach_scale(file["x"])
        return fill
    assert h5diff(scaled("u"), scaled("uw"))[0] == 1
    assert h5diff(scaled("u"), scaled("uw"), "-E", "/w")[0] == 0


@pytest.mark.parametrize("first, second, options, code", [
    ("/x", "/y", "", 1), ("/x", "/y", "-l", 0), ("/x", "/z", "-l", 1), ("/no", "/none", "", 1),
    ("/no", "/none", "-l", 0), ("/x", "/no", "-l", 1), ("/no", "/no", "-l -x", 2),
    ("/", "/", "-l", 0),
])
def test_soft_links(first, second, options, code):
    files = (tree(x=[1], y=[1], z=[2], link=h5py.SoftLink(path)) for path in (first, second))
    assert h5diff(*files, *options.split())[0] == code


def test_named_types_must_be_the_same_in_every_detail():
    assert h5diff(tree(t=np.dtype("i4")), tree(t=np.dtype("i4")))[0] == 0
    assert h5diff(tree(t=np.dtype("i4")), tree(t=np.dtype("i8"))) == (
        1, "datatype: </t> and </t>\n")


@pytest.mark.parametrize("kind", ["link", "raw", "virtual"])
def test_values_in_other_files_are_neither_shared_nor_missing(kind):
    def code(*files):
        return run("h5diff", "--follow-symlinks", *files).returncode

    for side, value in (("g", 0), ("o", 0), ("p", 1)):
        save_pointer(f"{side}/a.h5", kind, "part", np.full(4, value))
    assert (code("g/a.h5", "o/a.h5"), code("g/a.h5", "p/a.h5")) == (0, 1)
    assert code("g/a.h5", "g/a.h5") == 0
    assert code("g/a.h5", write("g/copy.h5", Path("g/a.h5").read_bytes())) == 2
    os.remove("o/part")
    assert code("g/a.h5", "o/a.h5") in (1, 2)


def test_files_that_cannot_be_read_exit_2():
    content = Path(save("a.h5", np.arange(999), compression="gzip")).read_bytes()
    with h5py.File("a.h5") as file:
        chunk = file["x"].id.get_chunk_info(0).byte_offset
    for bad in (b"", b"text", content[:-9], content[:chunk + 9] + b"???" + content[chunk + 12:]):
        done = run("h5diff", "a.h5", write("b.h5", bad))
        assert done.returncode == 2 and "b.h5" in done.stderr
    assert run("h5diff", "a.h5", "absent.h5").returncode == 2
    assert run("h5diff", "a.h5").returncode == 1
    assert run("h5diff", "a.h5", write("a.h5.gz", gzip.compress(content))).returncode == 0


def test_subsets_of_a_compound_keep_the_first_file_s_positions():
    first = np.zeros((4, 5), "i4,f4")
    second = first.copy()
    second[2, 3] = (0, 7)
    assert "[ 1 2 ] 0 7 7" in words(h5diff(first, second, "-r", objects=(
        "x[0,0;1,2;2,2]", "x[1,1;1,2;2,2]"))[1])


def test_names_cannot_drive_the_terminal():
    assert "\x1b" not in h5diff(*(tree(**{"\x1b[2J": [value]}) for value in (1, 2)), "-v")[1]
