"""The HDF5 reader, through `simverify diff`."""
import fcntl
import gzip
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import diff, field, write
from hdf5_files import piped, save

SCALAR = {"SIMVERIFY_ISA": "scalar", "OMP_NUM_THREADS": "1"}
STORAGES = [{}, {"chunks": True}, {"compression": "gzip", "shuffle": True}, {"shuffle": True},
            {"fletcher32": True}, {"compression": "gzip"}, {"compression": "lzf"},
            {"compression": "lzf", "shuffle": True}, {"compression": "lzf", "fletcher32": True}]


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


@pytest.mark.parametrize("storage", [{}, {"chunks": (50, 7), "compression": "gzip"}])
@pytest.mark.parametrize("members", ["f4," * 9, "i8,f8,f8,u1,i4,u4,f4,>f4,f4,S3,(2,3)f4"])
def test_members_read_together_keep_their_own_values(storage, members):
    golden = np.zeros((211, 23), members.rstrip(","))
    for number, (_, values) in enumerate(leaves(golden, "")):
        values[...] = np.random.default_rng(number).integers(0, 99, values.shape)
    output, places = golden.copy(), {}
    for number, (name, values) in enumerate(leaves(output, "/x")):
        places[name] = [210 - 19 * number, 22 - number] + [1] * (values.ndim - 2)
        values[tuple(places[name])] = 101
    save("o.h5", output, **storage)
    for first in (save("g.h5", golden), save("h.h5", golden, fletcher32=True)):
        report = diff(first, "o.h5")
        assert counts(report) == ("fail", len(places))
        for name, place in places.items():
            assert field(report, name)["worst"]["position"] == str(place)
        assert counts(diff("--exclude", "x.f1", first, "o.h5")) == ("fail", len(places) - 1)


def alike(odd_one=None):
    """Datasets with the same header but for the address of their values, and one that is not."""
    def fill(file):
        for number in range(9):
            values = np.arange(4, dtype="<i4") + number
            if number == 7 and odd_one:
                odd_one(file, "d7", values)
            else:
                file[f"d{number}"] = values
    return fill


@pytest.mark.parametrize("options", [{}, {"userblock_size": 512}, {"libver": "latest"}])
@pytest.mark.parametrize("odd_one, expected", [
    (lambda file, name, values: file.update({name: values.astype(">i4")}), ("pass", 0)),
    (lambda file, name, values: file.update({name: values - np.int32(1)}), ("fail", 4)),
    (lambda file, name, values: file.update({name: values.view("f4")}), ("fail", 0)),
    (lambda file, name, values: file.update({name: values[:3]}), ("fail", 0)),
    (lambda file, name, values: file.create_dataset(name, (4,), "i4"), ("fail", 4)),
    (lambda file, name, values: file.create_dataset(name, data=values).attrs.update(a=1),
     ("fail", 0)),
])
def test_a_dataset_is_never_taken_for_its_neighbour(options, odd_one, expected):
    for path, fill in (("g.h5", alike()), ("o.h5", alike(odd_one))):
        with h5py.File(path, "w", **options) as file:
            fill(file)
    assert counts(diff("g.h5", "o.h5")) == counts(diff("g.h5", "o.h5", env=SCALAR)) == expected


def test_a_repeated_header_must_still_meet_its_checksum():
    with h5py.File("g.h5", "w", libver="latest") as file:
        alike()(file)
        info = h5py.h5o.get_info(file["d7"].id)
    content = bytearray(Path("g.h5").read_bytes())
    content[info.addr + info.hdr.space.total - 1] ^= 1
    # HDF5 leaks a header whose checksum is wrong.
    report = diff("g.h5", write("o.h5", content), env={"LSAN_OPTIONS": "detect_leaks=0"})
    assert report["verdict"] == "fail" and '"/d7" is damaged' in report["reason"]


@pytest.mark.parametrize("size", [2, 3, 4, 8, 12, 16, 17, 40, 128])
def test_shuffled_records_of_any_size(size):
    """The chunks' lengths leave few and many records over after the vector loops."""
    values = np.random.default_rng(size).integers(0, 256, (500, size), "u1")
    values = values.view([("a", "u1", size)])

    def shuffled(file):
        for length in (15, 79, 80, 143, 144, 500):
            file.create_dataset(f"x{length}", data=values, chunks=(length, 1), shuffle=True)

    def plain(file):
        for length in (15, 79, 80, 143, 144, 500):
            file[f"x{length}"] = values
    report = compare(plain, shuffled)
    assert counts(report) == ("pass", 0) and report["compared"] == 6 * 500 * size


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


@pytest.mark.slow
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


def test_booleans_match_other_formats_and_take_no_tolerance():
    flags = np.array([True, False, True])
    np.save("flags.npy", flags)
    assert counts(diff("flags.npy", save("o.h5", flags))) == ("pass", 0)
    assert counts(diff("o.h5", save("p.h5", ~flags))) == ("fail", 3)
    table = np.zeros(2, [("on", "?"), ("level", "f4")])
    changed = table.copy()
    changed["on"][1] = True
    assert counts(compare(table, changed, "--abs", 9)) == ("fail", 1)


def test_lzf_holds_strings_and_its_damage_is_found():
    words = np.array(["a", "bc"] * 500, h5py.string_dtype())
    assert counts(diff(save("g.h5", words), save("o.h5", words, compression="lzf"))) == ("pass", 0)

    def cut(file):
        x = file.create_dataset("x", data=np.zeros(999), chunks=(999,), compression="lzf")
        x.id.write_direct_chunk((0,), b"\7" + bytes(8) + b"\xe0\xff")
    report = compare(np.zeros(999), cut)
    assert report["verdict"] == "fail" and "damaged" in report["reason"]


@pytest.mark.parametrize("storage", [{}, {"compression": "gzip"}])
def test_a_file_may_be_compressed_or_piped(storage):
    values = np.arange(99999.0)
    np.save("g.npy", values + (values == 77777))
    plain = Path(save("o.h5", values, 512, **storage))
    packed = write("o.h5.gz", gzip.compress(plain.read_bytes(), 1))
    assert counts(diff("g.npy", packed)) == ("fail", 1)
    with piped("o.h5") as pipe:
        assert counts(diff("g.npy", "/dev/stdin", stdin=pipe)) == ("fail", 1)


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
    filtered = save("f.h5", lambda file: file.create_dataset(
        "x", (999,), "i8", chunks=(999,), compression=32499, allow_unknown_filter=True
    ).id.write_direct_chunk((0,), bytes(8 * 999)))
    with h5py.File("family%d.h5", "w", driver="family", memb_size=1 << 20) as file:
        file["x"] = np.arange(999)
    cut = write("c.h5", open(good, "rb").read()[:-9])
    with open(save("l.h5", np.arange(999))) as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        for path, words in ((filtered, "filter 32499"), (filtered, "HDF5_PLUGIN_PATH"),
                            (cut, "cut short"), ("l.h5", "locked"), ("family0.h5", "driver")):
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
