"""Planted faults get their name, and random errors get none."""
import collections
import contextlib
import itertools
import sys
import tempfile

import h5py
import numpy as np
import pytest

from harness import diff, diff_contents, field, run, write

SHAPES = [(4096,), (1000,), (64, 64), (50, 77), (130, 96), (20, 33, 37)]
TYPES = ["f32", "f64", "i32", "u16", "text"]
REL = 1e-5


def spoil(values, where, rng):
    """Moves the chosen values by random amounts, far beyond the tolerance."""
    values = values.copy()
    size = np.abs(values[where].astype(float)) * rng.uniform(0.05, 0.5, values[where].shape) + 3
    values[where] = (values[where] + size * rng.choice([-1, 1], size.shape)).astype(values.dtype)
    return values


def at_elements(values, chosen):
    return np.isin(np.arange(values.size), chosen).reshape(values.shape)


def on_axes(values, test):
    return np.any([test(at, length) for at, length in zip(np.indices(values.shape), values.shape)],
                  axis=0)


def bits_of(values):
    return values.view(f"u{values.itemsize}")


def inner_box(values, rng):
    starts = [rng.integers(1, length // 3) for length in values.shape]
    return tuple(slice(start, start + rng.integers(4, length // 2))
                 for start, length in zip(starts, values.shape))


def plant_nan(values, rng):
    values.flat[rng.choice(values.size, rng.integers(1, 200))] = rng.choice([np.nan, np.inf])
    return values


def plant_unwritten(values, rng):
    word = rng.choice([0, 0xCD, 0x7B])
    where = inner_box(values, rng) if rng.random() < 0.4 else at_elements(
        values, np.arange(rng.integers(values.size - 8), values.size))
    values[where] = np.full(values.itemsize, word, np.uint8).view(values.dtype)[0]
    return values


def plant_lane(values, rng):
    period = rng.choice([32, 64])
    lanes = [[period - 1], [rng.integers(period)], range(period // 2, period)][rng.integers(3)]
    return spoil(values, np.isin(np.arange(values.size) % period, lanes).reshape(values.shape), rng)


def plant_tile_edge(values, rng):
    tile = rng.choice([tile for tile in (8, 16, 32) if 2 * tile < max(values.shape)])
    edges = [[0], [tile - 1], [0, tile - 1]][rng.integers(3)]
    return spoil(values, on_axes(values, lambda at, _: np.isin(at % tile, edges)), rng)


def plant_border(values, rng):
    depth = rng.integers(1, 3)
    return spoil(values, on_axes(values, lambda at, n: (at < depth) | (at >= n - depth)), rng)


def plant_block(values, rng):
    where = np.zeros(values.shape, bool)
    where[inner_box(values, rng)] = True
    return spoil(values, where & (rng.random(values.shape) < rng.choice([0.8, 1])), rng)


def plant_transposed(values, rng):
    matrix = values.reshape(8, -1) if values.ndim == 1 else values
    return (matrix.T if rng.random() < 0.5 else matrix.swapaxes(-1, -2)).reshape(values.shape)


def plant_shifted(values, rng):
    if rng.random() < 0.5:
        return np.roll(values, rng.choice([-2, -1, 1, 3]), rng.integers(values.ndim))
    steps = rng.integers(1, 200)
    return np.append(np.zeros(steps, values.dtype), values)[:values.size].reshape(values.shape)


def plant_scaled(values, rng):
    return (values * rng.choice([2, 0.5, 1.01, 3])).astype(values.dtype)


def plant_bit_flip(values, rng):
    low = 0 if values.dtype.kind in "iu" else np.finfo(values.dtype).nmant - 5
    for index in rng.choice(values.size, rng.integers(1, 6), replace=False):
        flat = bits_of(values).reshape(-1)
        flat[index] ^= flat.dtype.type(1 << int(rng.integers(low, low + 8)))
    return values


def plant_precision(values, rng):
    if rng.random() < 0.3:
        return values.astype(np.float16).astype(values.dtype)
    dropped = bits_of(values).dtype.type(np.finfo(values.dtype).nmant - rng.choice([7, 10, 12]))
    return (bits_of(values) >> dropped << dropped).view(values.dtype)


def plant_scattered(values, rng):
    count = rng.choice([3, 10, 40, values.size // 20, values.size // 2, values.size])
    return spoil(values, at_elements(values, rng.choice(values.size, count, replace=False)), rng)


PLANTS = {
    "nan": plant_nan, "unwritten": plant_unwritten, "lane": plant_lane,
    "tile-edge": plant_tile_edge, "border": plant_border, "block": plant_block,
    "transposed": plant_transposed, "shifted": plant_shifted, "scaled": plant_scaled,
    "byte-swapped": lambda values, _: values.byteswap(), "bit-flip": plant_bit_flip,
    "precision": plant_precision, "scattered": plant_scattered,
}


def applies(pattern, shape, kind):
    if pattern in ("nan", "precision"):
        return kind not in ("i32", "u16")
    return pattern != "tile-edge" or len(shape) > 1


def planted(pattern, shape, kind, rng):
    """The report on a noisy copy of a smooth or a rough golden, with one fault in it."""
    dtype = {"f64": np.float64, "i32": np.int32, "u16": np.uint16}.get(kind, np.float32)
    wave = np.sin(sum(at / (7 + axis * 4) for axis, at in enumerate(np.indices(shape))))
    golden = wave + 0.01 * rng.normal(size=shape) if rng.random() < 0.5 else rng.normal(size=shape)
    if kind in ("i32", "u16"):
        golden = noisy = (8000 + 1000 * golden).astype(dtype)
        options = []
    else:
        golden = golden.astype(dtype)
        noisy = (golden * (1 + rng.uniform(-REL, REL, shape) / 3)).astype(dtype)
        options = ["--rel", REL]
    output = PLANTS[pattern](noisy.copy(), rng)
    if kind == "text":
        golden, output = ("\n".join(map("{:.9g}".format, side.ravel().tolist()))
                          for side in (golden, output))
    options += ["--reader", "text"] if kind == "text" else ["--type", kind]
    return diff_contents(golden, output, "--shape", "x".join(map(str, shape)), *options)


def accuracy(seeds, every=1):
    """For each planted pattern, a count of the names that it was given."""
    names = collections.defaultdict(collections.Counter)
    cases = [case for case in itertools.product(PLANTS, SHAPES, TYPES) if applies(*case)]
    for rng in map(np.random.default_rng, seeds):
        for case in cases[::every]:
            names[case[0]][planted(*case, rng)["pattern"]] += 1
    return names


@pytest.mark.slow
def test_planted_patterns_are_named():
    names = accuracy([1], every=2)
    assert set(names.pop("scattered")) == {"scattered"}
    for pattern, given in names.items():
        assert given[pattern] >= 0.8 * sum(given.values()), (pattern, given)
    right = sum(given[pattern] for pattern, given in names.items())
    assert right >= 0.97 * sum(sum(given.values()) for given in names.values())


def rough(*shape):
    return np.random.default_rng(2).uniform(1, 9, shape).astype(np.float32)


def diagnosed(golden, output, *options):
    np.save("golden.npy", golden)
    np.save("output.npy", output)
    return diff("golden.npy", "output.npy", *options)


def changed(golden, where, change=None):
    if change is None:
        return spoil(golden, where, np.random.default_rng(3))
    output = golden.copy()
    output[where] = change(golden[where])
    return output


RAMP = np.arange(4096, dtype=np.int32)
SPARSE = rough(8192) * (np.random.default_rng(4).random(8192) < 0.03)
FLAGS = np.random.default_rng(5).integers(0, 2, 5000).astype(np.uint8)
EVERY = np.s_[:]


@pytest.mark.parametrize("golden, where, change, pattern, evidence", [
    (rough(16384), np.s_[31::32], None, "lane", "all 512 wrong values are in lane 31 of each warp"),
    (rough(4096), np.s_[31::32], lambda _: 0, "lane", "the output there is 0"),
    (rough(4096), np.s_[31::32], lambda _: np.nan, "nan", "NaN; they are in lane 31"),
    (rough(4096), np.s_[31::32], lambda x: 2 * x, "scaled", "times 2; they are in lane 31"),
    (rough(4096), np.s_[255::256], None, "tile-edge", "elements 255, 511, 767 and so on"),
    (rough(8192), np.s_[31:3000:32], None, "scattered", "93 of 8192"),
    (rough(65536), np.s_[49152:], lambda _: 0, "unwritten", "element 49152 on, the last 25%"),
    (rough(1000), np.s_[-1:], lambda _: 0, "unwritten", "element 999 to the end"),
    (rough(1000), EVERY, lambda _: 0, "unwritten", "nothing was ever written"),
    (rough(4096), np.r_[256:512, 3072:3328], lambda _: 0, "unwritten", "several stretches"),
    (rough(64, 64), np.s_[:, 15::16], None, "lane", "lanes 15, 31"),
    (rough(64, 70), np.s_[:, 15::16], None, "tile-edge", "columns 15, 31, 47 and so on"),
    (rough(256, 16), np.s_[1::2], None, "tile-edge", "rows 1, 3, 5"),
    (rough(64, 64), np.s_[-1], None, "border", "the last row"),
    (rough(64, 64), np.s_[-4:], None, "block", "rows 60 to 63, columns 0 to 63"),
    (rough(100, 70), np.s_[[10, 43, 57]], None, "scattered", "210 of 7000"),
    (rough(4096), np.s_[100:200], None, "block", "elements 100 to 199"),
    (rough(4096), np.s_[[5, 900, 1234]], np.negative, "bit-flip", "(bit 31)"),
    (rough(4096), EVERY, np.negative, "scaled", "times -1"),
    (rough(4096), EVERY, lambda x: x + 1, "scattered", "off by +1"),
    (rough(4, 4), EVERY, np.transpose, "transposed", "4 by 4"),
    (rough(300, 500), EVERY, lambda x: np.roll(x, -2, 0), "shifted", "2 rows earlier"),
    (rough(40, 40) + 1j * rough(40, 40).T, EVERY, np.transpose, "transposed", "40 by 40"),
    (rough(4096) * (1 + 2j), np.s_[7::32], lambda x: x + 1, "lane", "lane 7 of"),
    (RAMP, np.s_[3::32], lambda x: x + 5, "lane", "off by +5"),
    (RAMP, EVERY, lambda x: np.roll(x, 1), "shifted", "1 element later"),
    (RAMP % 200, EVERY, np.ndarray.byteswap, "byte-swapped", "4 bytes"),
    (SPARSE, np.s_[6000:], lambda _: 0, "unwritten", "the last 2"),
    (SPARSE, np.flatnonzero(SPARSE)[::3], lambda _: 0, "scattered", "the output there is 0"),
    (SPARSE, EVERY, lambda x: np.roll(x, 2), "shifted", "2 elements later"),
    (FLAGS, np.flatnonzero(rough(5000) < 1.2), lambda x: 1 - x, "scattered", "no pattern"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_preference_and_evidence(golden, where, change, pattern, evidence):
    report = diagnosed(golden, changed(golden, where, change))
    assert report["pattern"] == pattern, report["evidence"]
    assert evidence in report["evidence"]


@pytest.mark.parametrize("rel", [1e-6, 2e-4, 6e-4])
def test_truncation_is_not_mistaken_for_a_scale(rel):
    golden = rough(5000)
    report = diagnosed(golden, (bits_of(golden) >> 13 << 13).view(np.float32), "--rel", rel)
    assert report["pattern"] == "precision" and "only 10 mantissa bits" in report["evidence"]


def test_sums_rounded_at_every_step():
    terms = rough(2000, 300)
    total = np.zeros(2000, np.float16)
    for column in terms.T:
        total += column.astype(np.float16)
    report = diagnosed(terms.sum(1), total.astype(np.float32), "--rel", 1e-5)
    assert report["pattern"] == "precision" and "every step" in report["evidence"]


def test_storage_and_threads_do_not_change_the_diagnosis():
    golden = rough(300, 333)
    output = changed(golden, on_axes(golden, lambda at, _: at % 16 == 15))
    flat = diagnosed(golden, output)
    for name, values in ("golden.h5", golden), ("output.h5", output):
        with h5py.File(name, "w") as file:
            file.create_dataset("x", data=values, chunks=(50, 21))
    for threads in "13":
        chunked = diff("golden.h5", "output.h5", env={"OMP_NUM_THREADS": threads})
        assert chunked["evidence"] == flat["evidence"]
        for picture in "map", "histogram":
            assert chunked["diagnosis"][picture] == flat["diagnosis"][picture]
    assert "sampled" in flat["evidence"] and "tiles of 16 by 16" in flat["evidence"]


def test_one_wrong_value_has_an_owner_and_shows_on_the_map():
    golden = rough(512, 512)
    options = ["--type", "f32", "--shape", "512x512", "--block", "16x8"]
    report = diff_contents(golden, changed(golden, np.s_[100:101, 37:38]), *options)
    details = report["diagnosis"]
    assert details["owner"] == "block (2, 12), thread (5, 4), warp 2, lane 5"
    assert "".join(details["map"]["cells"]).strip("0") == "1"
    assert details["map"]["cells"][100 // 8][37 // 8] == "1"
    assert details["histogram"]["equal"] == golden.size - 1
    printed = run("diff", "golden", "output", *options).stdout
    assert details["owner"] in printed and "  ....+...." in printed


def test_the_field_with_most_wrong_values_speaks_for_the_check():
    golden = rough(2, 4096)
    output = changed(golden, np.s_[1, 5::32])
    output[0, 9] = np.nan
    report = diff_contents(golden, output, "--layout", "f32 a[4096]; f32 b[4096]")
    assert (report["pattern"], report["diagnosis"]["field"]) == ("lane", "b")
    assert field(report, "a")["pattern"] == "nan"


def test_only_wrong_values_are_diagnosed():
    assert diff_contents("a 1 b", "a 1 c", "--reader", "text")["pattern"] == "scattered"
    assert "pattern" not in diff_contents("1 2", "1 2", "--reader", "text")
    assert "pattern" not in diff_contents("1 2", "1 3", "--reader", "text", "--no-diagnosis")
    assert "pattern" not in diff_contents(rough(8), rough(7), "--type", "f32")


@pytest.mark.parametrize("kind", ["i8", "u64", "i64", "e4m3fn", "bf16", "f32", "f64", "c64"])
def test_arbitrary_bits_are_explained_audited_and_calibrated(kind):
    rng = np.random.default_rng(6)
    for size, options in (8, []), (4000, ["--ulp", 2, "--block", "4x4"]):
        files = [write(name, rng.bytes(size)) for name in "ab"]
        report = diff("--type", kind, "--html", "page.html", *options, *files)
        assert size == 8 or report["pattern"] == "scattered"
        assert run("calibrate", "--type", kind, *files).returncode == 1
        assert run("audit", "--type", kind, files[0]).returncode == 0


def test_integer_errors_are_printed_whole():
    printed = run("diff", "--reader", "text", write("a", "1 2 3"), write("b", "1 3982 3")).stdout
    assert "3980" in printed.splitlines()[1] and "ulp" not in printed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for planted_pattern, given_names in accuracy(map(int, sys.argv[1:])).items():
            print(planted_pattern, dict(given_names))
