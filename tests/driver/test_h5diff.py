"""`simverify h5diff`: h5diff's command line and report, without its false passes."""
import os

import h5py
import numpy as np
import pytest
from harness import PROGRAM, execute, run
from hdf5_files import save


def h5diff(first, second, *options, objects=()):
    done = run("h5diff", *options, save("a.h5", first), save("b.h5", second), *objects)
    return done.returncode, done.stdout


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
