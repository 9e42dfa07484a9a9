"""The HDF5 reader, through `simverify diff`."""
import fcntl
import os
import shutil
import zlib

import h5py
import numpy as np
import pytest
from harness import diff, field, write

SCALAR = {"SIMVERIFY_ISA": "scalar", "OMP_NUM_THREADS": "1"}
STORAGES = [{}, {"chunks": True}, {"compression": "gzip", "shuffle": True}, {"shuffle": True},
            {"fletcher32": True}, {"compression": "gzip"}]


def save(path, content, userblock_size=None, **storage):
    """`content` is the dataset "x", or a function that fills the file."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with h5py.File(path, "w", userblock_size=userblock_size) as file:
        if callable(content):
            content(file)
        else:
            file.create_dataset("x", data=content, **storage)
    return path


def compare(golden, output, *arguments):
    return diff(*arguments, save("g.h5", golden), save("o.h5", output))


def counts(report):
    return report["verdict"], report["mismatches"]


def random_type(shapes, looks, depth=0):
    """`shapes` decides the structure, and `looks` the widths, byte orders and member order."""
    choice = shapes.integers(5 if depth < 3 else 3)
    if choice == 3:
        members = [(f"m{i}", random_type(shapes, looks, depth + 1)) for i in range(3)]
        return np.dtype([members[i] for i in looks.permutation(3)], align=bool(looks.integers(2)))
    if choice == 4:
        return np.dtype([("a", random_type(shapes, looks, 3), (2, 3))])
    names = [["i1", "u2", "i4", "u8"], ["f2", "f4", "f8"], ["S3", "S7"]][choice]
    return np.dtype(looks.choice(["<", ">"]) + looks.choice(names))


def leaves(array, name):
    if not array.dtype.names:
        yield name, array
    for member in sorted(array.dtype.names or ()):
        yield from leaves(array[member], f"{name}.{member}")


def random_file(path, seed, look, changed=None):
    """Returns the name and coordinates of the leaf that was changed."""
    shapes, looks = np.random.default_rng(seed), np.random.default_rng([seed, look])
    arrays = {}
    for name in ("/a", "/g/b", "/g/h/c", "/g@u", "/a@v"):
        shape = tuple(shapes.integers(1, 7, shapes.integers(1, 4)))
        arrays[name] = np.zeros(shape[:1] if "@" in name else shape, random_type(shapes, looks))
    found = [leaf for name, array in arrays.items() for leaf in leaves(array, name)]
    for _, values in found:
        values[...] = shapes.integers(0, 100, values.shape)
    name, values = found[(changed or 0) % len(found)]
    place = [int(shapes.integers(length)) for length in values.shape]
    if changed is not None:
        values[tuple(place)] = 101
    with h5py.File(path, "w", userblock_size=512 * (look % 2)) as file:
        for key, array in arrays.items():
            if "@" in key:
                file[key.split("@")[0]].attrs[key[-1]] = array
            else:
                storage = dict(looks.choice(STORAGES))
                if storage:
                    storage["chunks"] = tuple(int(looks.integers(n)) + 1 for n in array.shape)
                file.create_dataset(key, data=array, **storage)
    return name, place


@pytest.mark.parametrize("seed", range(20))
def test_storage_never_matters_and_any_leaf_does(seed):
    random_file("g.h5", seed, 0)
    random_file("o.h5", seed, 1)
    assert counts(diff("g.h5", "o.h5")) == ("pass", 0)
    for changed in (seed, 7 * seed + 3):
        name, place = random_file("o.h5", seed, changed, changed)
        report = diff("g.h5", "o.h5")
        assert counts(report) == ("fail", 1)
        assert field(report, name)["worst"]["position"] == str(place)


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("dtype", [">f4", "<f8", "<u2", "<c16", "u1,>f4"])
def test_fast_paths_agree_with_the_library(storage, dtype):
    golden = np.random.default_rng(1).integers(0, 99, (301, 257)).astype(dtype)
    output = golden.copy()
    wrong = [0, 99, 100, 16383, 16384, 32767, 32768, 64 * 257, golden.size - 1]
    list(leaves(output, ""))[-1][1].flat[wrong] += 1
    save("g.h5", golden, chunks=(7, 257))
    save("o.h5", output, 1024, **({**storage, "chunks": (64, 100)} if storage else {}))
    reports = [diff("g.h5", "o.h5", env={"OMP_NUM_THREADS": "3"}), diff("g.h5", "o.h5", env=SCALAR)]
    assert [counts(report) for report in reports] == [("fail", len(wrong))] * 2
    assert reports[0]["reason"] == reports[1]["reason"]


def test_holes_and_skipped_filters():
    values = np.arange(30, dtype="f4")

    def sparse(file):
        x = file.create_dataset("x", (38,), "f4", chunks=(10,), shuffle=True, compression="gzip",
                                fillvalue=7)
        x.id.write_direct_chunk((0,), values[:10].tobytes(), 3)
        x.id.write_direct_chunk((10,), zlib.compress(values[10:20].tobytes()), 1)
        x.id.write_direct_chunk((20,), values[20:].view("u1").reshape(10, 4).T.tobytes(), 2)
    assert counts(compare(np.append(values, [7] * 8), sparse)) == ("pass", 0)
    unwritten = save("u.h5", lambda file: file.create_dataset("x", (1,), "u1", fillvalue=7), 512)
    assert counts(diff(save("g.h5", [7]), unwritten)) == ("pass", 0)


def of_type(file_type, values):
    def fill(file):
        space = h5py.h5s.create_simple(values.shape)
        h5py.h5d.create(file.id, b"x", file_type, space).write(space, space, values)
    return fill


def test_numbers_of_odd_widths():
    narrow, wide = h5py.h5t.STD_I32BE.copy(), h5py.h5t.STD_I64LE.copy()
    narrow.set_precision(13)
    narrow.set_offset(5)
    wide.set_size(16)
    wide.set_precision(128)
    quad = h5py.h5t.IEEE_F64BE.copy()
    quad.set_size(16)
    quad.set_precision(128)
    quad.set_fields(127, 112, 15, 0, 112)
    quad.set_ebias(16383)
    integers, floats = np.array([-4096, -1, 4095]), np.array([-0.1, 5e-324, np.inf, np.nan])
    for file_type, values in ((narrow, integers), (wide, integers), (quad, floats)):
        assert counts(compare(values, of_type(file_type, values))) == ("pass", 0)
    huge = np.array([2**63], "u8")
    assert counts(compare(of_type(wide, huge), of_type(wide, huge + 1))) == ("fail", 1)
    third = np.array([1], np.longdouble) / 3
    assert counts(compare(third, np.nextafter(third, 1))) == ("fail", 1)


def test_strings_enums_sequences_and_complex_numbers():
    text = np.array(["a", "bc"], h5py.string_dtype())
    assert counts(compare(text, np.array([b"a", b"bd"], "S9"))) == ("fail", 1)
    colours = [np.array(values, h5py.enum_dtype(labels)) for values, labels in
               (([0, 1, 9], {"R": 0, "G": 1}), ([1, 1, 9], {"R": 1, "G": 0}))]
    assert counts(compare(*colours, "--abs", 9)) == ("fail", 1)
    ragged = [np.array([np.ones(600_000), np.ones(n), np.ones(600_000)], h5py.vlen_dtype("f8"))
              for n in (2, 3)]
    assert counts(compare(*ragged)) == ("fail", 1)
    np.save("c.npy", np.array([1 + 2j], "c8"))
    assert counts(diff("c.npy", save("c.h5", np.array([1 + 2j])))) == ("pass", 0)


def test_names_stay_apart_and_can_be_excluded():
    def names(value):
        def fill(file):
            file["a"] = np.zeros(1, [("b", "f4")])
            file["a.b"] = [value]
            file["a"].attrs["when"] = value
        return fill
    report = compare(names(1), names(2), "--exclude", "/a.b", "--exclude", "*@when")
    assert report["verdict"] == "error"  # Nothing is left to compare.
    assert counts(diff("--exclude", "/a", "g.h5", "o.h5")) == ("fail", 1)
    assert counts(diff("--exclude", r"/a\.b", "--field", "/a@when:abs=1",
                       "g.h5", "o.h5")) == ("pass", 0)
    report = compare(np.zeros(1, [("b", "f4")]), lambda file: file.update({"x.b": [0.0]}))
    assert report["verdict"] == "fail"


def test_other_files_are_found_beside_their_owner():
    def pointers(file):
        layout = h5py.VirtualLayout((2,), "i8")
        layout[:] = h5py.VirtualSource("part.h5", "x", (2,))
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("raw", (2,), "u1", external=[("raw.bin", 0, 2)])
        file["far"] = h5py.ExternalLink("part.h5", "/x")
        file["loop"] = file
    for folder, value in (("g", 0), ("o", 1)):
        save(f"{folder}/part.h5", [0, value])
        save(f"{folder}/main.h5", pointers)
        write(f"{folder}/raw.bin", bytes([0, value]))
    assert counts(diff("g/main.h5", "o/main.h5")) == ("fail", 3)
    os.remove("o/part.h5")
    write("o/raw.bin", b"\0")
    for name, words in (("virtual", "virtual source"), ("raw", "has only 1")):
        report = diff("--include", name, "g/main.h5", "o/main.h5")
        assert report["verdict"] == "fail" and words in report["reason"]
        assert diff("--include", name, "o/main.h5", "g/main.h5")["verdict"] == "error"


def test_references_match_by_path_and_selection():
    def references(target, end):
        def fill(file):
            file["a"] = file["c"] = [1, 2, 3]
            file["object"] = np.array([file[target].ref], h5py.ref_dtype)
            file["region"] = np.array([file["a"].regionref[:end]], h5py.regionref_dtype)
        return fill
    assert counts(compare(references("a", 2), references("a", 2))) == ("pass", 0)
    assert counts(compare(references("a", 2), references("c", 3))) == ("fail", 2)


def test_unreadable_files_get_one_sentence():
    good = save("g.h5", np.arange(999))
    filtered = save("f.h5", np.arange(999), compression="lzf", shuffle=True)
    cut = write("c.h5", open(good, "rb").read()[:-9])
    with open(save("l.h5", np.arange(999))) as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        for path, words in ((filtered, "filter 32000"), (cut, "cut short"), ("l.h5", "locked")):
            report = diff(good, path)
            assert report["verdict"] == "fail" and words in report["reason"]
            assert diff(path, good)["verdict"] == "error"


def test_nesting_is_bounded():
    def diamonds(file):
        file["x"], group = 1, file
        for _ in range(40):
            group["b"] = group.create_group("a")
            group = group["a"]
    assert compare(diamonds, diamonds)["verdict"] == "pass"
    assert "limit of 1000" in compare([1], lambda file: file.create_group("g/" * 1001))["reason"]


def virtual_over(file, part):
    layout = h5py.VirtualLayout((4,), "f8")
    layout[:] = h5py.VirtualSource(part, "x", (4,))
    file.create_virtual_dataset("x", layout)


@pytest.mark.parametrize("refer", [
    virtual_over, lambda file, part: file.update(x=h5py.ExternalLink(part, "x")),
    lambda file, part: file.create_dataset("x", (4,), "f8", external=[(part, 0, 32)])])
@pytest.mark.parametrize("folder, expected", [("run", "error"), ("inputs", "pass")])
def test_a_golden_may_share_an_input_but_not_a_result(refer, folder, expected):
    part = os.path.abspath(save(f"{folder}/part.h5", np.ones(4)))
    save("run/all.h5", lambda file: (refer(file, part), file.update(y=1.0)))
    shutil.copytree("run", "gold")
    assert diff("gold/all.h5", "run/all.h5")["verdict"] == expected
    assert diff("gold/all.h5", "run/all.h5", "--exclude", "x")["verdict"] == "pass"


def test_a_link_alone_is_no_result():
    def linked(file):
        file.update(x=np.ones(2), latest=h5py.SoftLink("/x"), y=h5py.ExternalLink("gone.h5", "y"))

    assert compare(linked, linked, "--include", "latest")["verdict"] == "error"
    np.save("x.npy", np.ones(2))
    assert diff("g.h5", "x.npy")["verdict"] == "fail"
    assert diff("g.h5", "x.npy", "--exclude", "y")["verdict"] == "pass"


@pytest.mark.parametrize("folder, expected", [("parts", "error"), ("gold/inputs", "pass")])
def test_a_golden_below_the_output_shares_no_result(folder, expected):
    part = os.path.abspath(save(f"{folder}/part.h5", np.ones(4)))
    for path in ("all.h5", "gold/all.h5"):
        save(path, lambda file: virtual_over(file, part))
    assert diff("gold/all.h5", "all.h5")["verdict"] == expected
