"""HDF5 values that lie in other files: behind links, in raw files and in virtual sources."""
import gzip
import os
import resource
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import diff, write
from hdf5_files import piped, save, save_pointer

KINDS = ["link", "raw", "virtual"]
VALUES = np.arange(1.0, 9.0)


def counts(report):
    return report["verdict"], report["mismatches"]


def against(values, path, *arguments, **options):
    np.save("golden.npy", values)
    return diff(*arguments, "golden.npy", path, **options)


def save_mapped(path, shape, mappings, max_shape=None, fill=None, dtype=h5py.h5t.IEEE_F64LE):
    """Each mapping is (hyperslab, file, source's shape, source's hyperslab or None for all)."""
    def space(dims, limits, slab):
        made = h5py.h5s.create_simple(dims, limits)
        if slab:
            made.select_hyperslab(*slab)
        return made

    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    if fill is not None:
        creation.set_fill_value(np.array(fill, "f8"))
    for target, name, dims, origin in mappings:
        creation.set_virtual(space(shape, max_shape, target), name.encode(), b"x",
                             space(dims, max_shape if origin else None, origin))
    return save(path, lambda file: h5py.h5d.create(file.id, b"x", dtype,
                                                   space(shape, max_shape, None), creation))


@pytest.mark.parametrize("kind", KINDS)
def test_other_files_are_found_beside_their_owner(kind):
    save_pointer("g/main.h5", kind, "part", VALUES)
    save_pointer("o/main.h5", kind, "part", VALUES + (VALUES == 3))
    shutil.copy("g/part", "part")
    assert counts(diff("g/main.h5", "o/main.h5")) == ("fail", 1)
    os.symlink("o/main.h5", "latest.h5")
    os.remove("part")
    assert counts(diff("g/main.h5", "latest.h5")) == ("fail", 1)
    for variable in ("HDF5_VDS_PREFIX", "HDF5_EXT_PREFIX", "HDF5_EXTFILE_PREFIX"):
        report = diff("g/main.h5", "o/main.h5", env={variable: os.path.abspath("o")})
        is_obeyed = (kind, variable) == ("raw", "HDF5_EXTFILE_PREFIX")
        assert report["verdict"] == ("error" if is_obeyed else "fail")
        assert counts(diff("g/main.h5", "o/main.h5", env={variable: "${ORIGIN}"})) == ("fail", 1)


@pytest.mark.parametrize("kind", KINDS)
def test_one_file_in_two_folders_has_two_neighbours(kind):
    for side, last in (("g", 0), ("o", 1)):
        save_pointer(f"{side}/a/step.h5", kind, "part", VALUES)
        save_pointer(f"{side}/b/step.h5", kind, "part", VALUES + last)
        os.remove(f"{side}/b/step.h5")
        os.link(f"{side}/a/step.h5", f"{side}/b/step.h5")
        save(f"{side}/all.h5", lambda file: file.update(
            {name: h5py.ExternalLink(f"{name}/step.h5", "/") for name in "ab"}))
    assert counts(diff("g/all.h5", "o/all.h5")) == ("fail", 8)


@pytest.mark.parametrize("kind", KINDS)
def test_zeros_that_are_missing_never_pass(kind):
    for side in "go":
        save_pointer(f"{side}/main.h5", kind, "part", np.zeros(8))
        with h5py.File(f"{side}/main.h5", "a") as file:
            file.attrs["title"] = "run"
    os.remove("o/part")
    report = diff("g/main.h5", "o/main.h5")
    assert report["verdict"] == "fail" and "part" in report["reason"]
    assert diff("o/main.h5", "g/main.h5")["verdict"] == "error"
    os.remove("g/part")
    assert diff("g/main.h5", "o/main.h5")["verdict"] == "error"


@pytest.mark.parametrize("kind, words", [("raw", "has only 56"), ("virtual", "another shape")])
def test_a_part_that_is_too_short_fails(kind, words):
    save_pointer("short.h5", kind, "part", np.zeros(7))
    os.rename("part", "short")
    save_pointer("o.h5", kind, "part", np.zeros(8))
    os.rename("short", "part")
    report = against(np.zeros(8), "o.h5")
    assert report["verdict"] == "fail" and words in report["reason"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["run/part", "inputs/part", "gold/part"])
def test_both_sides_never_take_values_from_one_file(kind, name):
    save_pointer("run/all.h5", kind, os.path.abspath(name), VALUES)
    with h5py.File("run/all.h5", "a") as file:
        file["y"] = 1.0
    write("gold/all.h5", Path("run/all.h5").read_bytes())
    report = diff("gold/all.h5", "run/all.h5")
    assert report["verdict"] == "error" and name in report["reason"]
    assert diff("gold/all.h5", "run/all.h5", "--exclude", "x")["verdict"] == "pass"


def test_a_linked_input_may_be_shared_until_it_is_written_again():
    for side in "go":
        save_pointer(f"{side}.h5", "link", "mesh.h5", VALUES)
    assert diff("g.h5", "o.h5")["verdict"] == "error"
    for side in "go":
        with h5py.File(f"{side}.h5", "a") as file:
            file["y"] = 1.0
    report = diff("g.h5", "o.h5")
    assert report["verdict"] == "pass" and "mesh.h5" in report["notes"][0]
    assert diff("--include", "x", "g.h5", "o.h5")["verdict"] == "error"
    os.utime("g.h5", (0, os.path.getmtime("mesh.h5") - 3600))
    assert diff("g.h5", "o.h5")["verdict"] == "error"


def test_a_file_behind_two_others_is_not_shared_either():
    save_pointer("run/middle.h5", "raw", os.path.abspath("values"), VALUES)
    save_mapped("run/virtual.h5", (8,), [(None, "middle.h5", (8,), None)])
    save("run/all.h5", lambda file: file.update(group=h5py.ExternalLink("virtual.h5", "/")))
    shutil.copytree("run", "gold")
    assert "values" in diff("--include", "group/x", "gold/all.h5", "run/all.h5")["reason"]
    assert counts(against(VALUES, "run/virtual.h5")) == ("pass", 0)


def test_links_are_no_result():
    def linked(file):
        file.update(x=np.ones(2), latest=h5py.SoftLink("/x"), y=h5py.ExternalLink("gone.h5", "y"))

    def hollow(file):
        file["x"] = h5py.SoftLink("/absent")
        file.attrs["title"] = "run"

    report = diff(save("g.h5", linked), save("o.h5", linked))
    assert report["verdict"] == "pass" and "gone.h5" in report["notes"][0]
    for selection in (["--include", "latest"], ["--include", "y"], ["--exclude", "x"]):
        assert diff(*selection, "g.h5", "o.h5")["verdict"] == "error"
    np.save("x.npy", np.ones(2))
    assert diff("g.h5", "x.npy")["verdict"] == "fail"
    assert diff("g.h5", "x.npy", "--exclude", "y")["verdict"] == "pass"
    assert diff(save("g.h5", hollow), save("o.h5", hollow))["verdict"] == "error"


@pytest.mark.parametrize("link", [h5py.SoftLink("/x"), h5py.ExternalLink("gone.h5", "y")])
def test_a_selection_of_links_and_attributes_is_no_result(link):
    def linked(file):
        file.update(x=np.ones(2), y=link)
        file.attrs["steps"] = 3

    assert diff(save("g.h5", linked), save("o.h5", linked))["verdict"] == "pass"
    report = diff("--exclude", "x", "g.h5", "o.h5")
    assert report["verdict"] == "error" and "only a link" in report["reason"]
    assert diff("--exclude", "x", "--exclude", "y*", "g.h5", "o.h5")["verdict"] == "pass"


def save_over(name, dtype, source):
    """A virtual dataset of 8 values over the dataset "x" that `source` makes."""
    layout = h5py.VirtualLayout((8,), dtype)
    layout[:] = h5py.VirtualSource(save(f"{name}-source.h5", source), "x", (8,))
    return save(f"{name}.h5", lambda file: file.create_virtual_dataset("x", layout))


def test_a_source_s_fill_value_is_outside_the_peak():
    def half_written(last):
        def fill(file):
            file.create_dataset("x", (8,), "f8", chunks=(4,), fillvalue=1e30)[:4] = [1, 2, 3, last]
        return fill

    golden = save_over("g", "f4", half_written(4))
    for last, wrong in (4.001, 0), (9, 1):
        report = diff("--peak", "1e-3", golden, save_over("o", "f4", half_written(last)))
        assert counts(report) == ("fail" if wrong else "pass", wrong)


def test_a_member_that_a_source_lacks_is_not_zero():
    def nested(*names):
        return np.dtype([("a", "f4"), ("inner", [(name, "f4") for name in names], 2)])

    whole = nested("b", "c")
    golden = save("g.h5", np.zeros(8, whole))
    assert counts(diff(golden, save_over("o", whole, np.zeros(8, nested("c", "b"))))) == ("pass", 0)
    report = diff(golden, save_over("o", whole, np.zeros(8, nested("b"))))
    assert report["verdict"] == "fail" and "lacks a member" in report["reason"]


@pytest.mark.slow
def test_more_sources_than_can_be_open():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    values = np.random.default_rng(1).random((8 * 40, 10 * 30))
    layout = h5py.VirtualLayout(values.shape, "f8")
    for row, column in np.ndindex(8, 10):
        box = np.s_[40 * row:40 * row + 40, 30 * column:30 * column + 30]
        layout[box] = h5py.VirtualSource(save(f"{row}-{column}.h5", values[box]), "x", (40, 30))
    save("all.h5", lambda file: file.create_virtual_dataset("x", layout))
    assert counts(against(values, "all.h5", preexec_fn=few_files)) == ("pass", 0)
    values[-1, -1] = 0
    assert counts(against(values, "all.h5", preexec_fn=few_files)) == ("fail", 1)


@pytest.mark.parametrize("seed", range(12))
def test_virtual_datasets_read_as_in_h5py(seed):
    """Strided, overlapping, nested and converted mappings, with gaps between them."""
    random = np.random.default_rng(seed)
    shape = (int(random.integers(40, 400)), 300)

    def some_slab(counts):
        steps = [int(random.integers(1, 4)) for _ in counts]
        starts = [int(random.integers(length - step * count + 1))
                  for length, step, count in zip(shape, steps, counts)]
        return tuple(starts), counts, tuple(steps)

    names = [save(f"{kind}.h5", random.integers(1, 999, shape).astype(kind), **storage)
             for kind, storage in (("i2", {"compression": "lzf"}), (">f4", {}))]
    for level in range(2):
        mappings = []
        for _ in range(4):
            counts_ = tuple(int(random.integers(1, length // 3 + 1)) for length in shape)
            mappings.append((some_slab(counts_), random.choice(names), shape, some_slab(counts_)))
        names.append(save_mapped(f"{level}.h5", shape, mappings, fill=random.choice([None, -7])))
    with h5py.File("1.h5") as file:
        # Where mappings overlap, HDF5 miscounts what they cover and may skip its fill.
        expected = np.full(shape, file["x"].fillvalue)
        file["x"].read_direct(expected)
    assert counts(against(expected, "1.h5")) == ("pass", 0)


def test_scalars_and_strings_can_be_virtual():
    for values in (np.array(2.5), np.array(["a", "bc"], h5py.string_dtype())):
        save_pointer("o.h5", "virtual", "part.h5", values)
        assert counts(diff(save("g.h5", values), "o.h5")) == ("pass", 0)


def test_unlimited_mappings_grow_with_their_sources():
    endless = h5py.h5s.UNLIMITED
    save("even.h5", [0.0, 1, 4, 5, 8], maxshape=(None,))
    save("odd.h5", [2.0, 3, 6, 7], maxshape=(None,))
    save_mapped("o.h5", (0,), [(((start,), (endless,), (4,), (2,)), name, (0,),
                                ((0,), (1,), (1,), (endless,)))
                               for start, name in ((0, "even.h5"), (2, "odd.h5"))], (endless,))
    assert counts(against(np.arange(9.0), "o.h5")) == ("pass", 0)


def test_numbered_sources_have_no_gap():
    endless = h5py.h5s.UNLIMITED
    for number in range(6):
        save(f"{'ab'[number % 2]}{number // 2}.h5", np.zeros(2))
    save_mapped("o.h5", (0,), [(((start,), (endless,), (4,), (2,)), name, (2,), None)
                               for start, name in ((0, "a%b.h5"), (2, "b%b.h5"))], (endless,))
    assert counts(against(np.zeros(12), "o.h5")) == ("pass", 0)
    os.remove("a1.h5")
    assert "a1.h5" in against(np.zeros(12), "o.h5")["reason"]


def test_sources_that_loop_are_refused():
    save_mapped("a.h5", (8,), [(None, "b.h5", (8,), None)] * 3)
    save_mapped("b.h5", (8,), [(None, "a.h5", (8,), None)] * 3)
    assert "loop" in against(VALUES, "a.h5")["reason"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_compressed_file_finds_its_neighbours_and_a_pipe_says_that_it_cannot(kind):
    content = Path(save_pointer("o/main.h5", kind, "part", VALUES)).read_bytes()
    assert counts(against(VALUES, write("o/main.h5.gz", gzip.compress(content)))) == ("pass", 0)
    with piped("o/main.h5") as pipe:
        report = diff("../golden.npy", "/dev/stdin", stdin=pipe, cwd="o")
    assert report["verdict"] == "fail" and "pipe" in report["reason"]
