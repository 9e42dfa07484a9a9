"""Writes each case's files in the current folder. Every value differs slightly and passes."""
import json
import os
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Callable

import h5py
import numpy as np
from formats import npy

BUILD = Path(os.environ["SIMVERIFY_BUILD"])
PROGRAM = BUILD / "simverify"
H5DIFF = os.environ.get("H5DIFF", "h5diff")
MIB = 1 << 20
SLAB = 1 << 22
REL = ["--rel", "1e-4"]
PLAIN_CHUNKS = {"chunk_bytes": MIB}
GZIP = {"chunk_bytes": MIB, "compression": "gzip", "compression_opts": 1}
LZF = {"chunk_bytes": MIB, "compression": "lzf"}

# The range of bit patterns to draw from: positive normal numbers, or a wide range of integers.
BITS = {"f32": (0x3C00 << 16, 0x4400 << 16), "f64": (0x3F80 << 48, 0x4080 << 48),
        "i32": (4, 2**30), "u32": (4, 2**31), "i64": (4, 2**62), "u64": (4, 2**63),
        "f16": (0x2000, 0x5000), "bf16": (0x3C00, 0x4400), "i16": (4, 32000), "u16": (4, 65000),
        "e4m3fn": (0x08, 0x70), "e5m2": (0x20, 0x60), "i8": (4, 120), "u8": (4, 250)}


def diff(options, suffix=""):
    return [PROGRAM, "diff", *options, f"golden{suffix}", f"output{suffix}"]


def allclose(module, load):
    return [sys.executable, "-c", f"import {module}, numpy; exit(not numpy.allclose("
            f"{load}('output')['x'][:], {load}('golden')['x'][:], 1e-4, 0))"]


FLOOR = {"the floor": [BUILD / "bench/floor", "golden", "output"]}
H5DIFF_REL = {"`h5diff -p`": [H5DIFF, "-p", "1e-4", "golden", "output"]}
NUMDIFF = {"`numdiff -r`": ["numdiff", "-q", "-r", "1e-4", "golden", "output"]}
NUMPY_NPZ = {"NumPy": allclose("numpy", "numpy.load")}
NUMPY_H5PY = {"h5py with NumPy": allclose("h5py", "h5py.File")}
SAME_NPY = {"the same .npy": diff(REL, ".npy")}


@dataclass
class Case:
    command: list
    yardsticks: dict  # Commands to time beside it, by name.
    values: int
    spoil: Callable  # Makes the output's last value wrong.
    wrong: int = 0

    def counts(self):
        done = subprocess.run([*self.command, "--json", "-"], stdout=subprocess.PIPE)
        report = json.loads(done.stdout)
        return report["compared"], report["mismatches"]

    def confirm(self):
        """A fast answer counts only if it read everything and can find one wrong value."""
        before = self.counts()
        self.spoil()
        after = self.counts()
        if (before, after) != ((self.values, self.wrong), (self.values, max(self.wrong, 1))):
            raise SystemExit(f"{self.command} counted {before}, and {after} with a wrong value")


class Suite(Case):
    def counts(self):
        subprocess.run(self.command, stdout=subprocess.DEVNULL)
        benchmarks = json.loads(Path("results/report.json").read_text())["benchmarks"]
        return len(benchmarks), sum(entry["verdict"] != "pass" for entry in benchmarks)


def size_of(kind):
    return 1 if kind[0] == "e" else int(kind.lstrip("iubf")) // 8


def slabs(kind, count, mixed=False):
    """Yields the golden's and the output's bits, 1 to 3 representable values apart."""
    random = np.random.default_rng(1)
    word = np.dtype(f"u{size_of(kind)}")
    # Drawing every slab afresh would take longer than the runs, so each is a window on one draw.
    goldens = random.integers(*BITS[kind], 2 * SLAB, word)
    steps = random.integers(1, 4, 2 * SLAB, word)
    if mixed:  # As in a tensor: either sign, and some goldens of zero.
        goldens[::17] = 0
        goldens |= random.integers(0, 2, 2 * SLAB, word) << word.type(8 * word.itemsize - 1)
    for start in range(0, count, SLAB):
        length = min(SLAB, count - start)
        golden = goldens[random.integers(SLAB):][:length]
        output = golden + steps[random.integers(SLAB):][:length]
        if mixed:  # Beside a zero stands a small number, not a subnormal one.
            output += (golden << word.type(1) == 0) * word.type(BITS[kind][0])
        yield start, golden, output


def float_slabs(count):
    for start, golden, output in slabs("f32", count):
        yield start, golden.view("f4"), output.view("f4")


def overwrite_end(path, contents):
    with open(path, "r+b") as file:
        file.seek(-len(contents), os.SEEK_END)
        file.write(contents)


def raw(kind, options, mebibytes=512, mixed=False):
    count = mebibytes * MIB // size_of(kind)
    with open("golden", "wb") as golden, open("output", "wb") as output:
        for _, expected, found in slabs(kind, count, mixed):
            expected.tofile(golden)
            found.tofile(output)
    return Case(diff(["--type", kind, *options]), FLOOR, count,
                partial(overwrite_end, "output", b"\x7f" * size_of(kind)))


def all_wrong():
    case = raw("f32", ["--rel", "1e-9", "--no-diagnosis"])
    return replace(case, wrong=case.values)


def zero_last_value(name):
    with h5py.File("output", "r+") as output:
        last = output[name][-1:]
        last.view("f4")[-1] = 0
        output[name][-1:] = last


def hdf5(mebibytes, yardsticks=H5DIFF_REL, members=1, chunk_bytes=0, suffix="", **storage):
    values = mebibytes * MIB // 4
    dtype = np.dtype([(f"m{number}", "f4") for number in range(members)] if members > 1 else "f4")
    chunks = (chunk_bytes // dtype.itemsize,) if chunk_bytes else None
    with h5py.File(f"golden{suffix}", "w") as golden, h5py.File(f"output{suffix}", "w") as output:
        datasets = [file.create_dataset("x", (values // members,), dtype, chunks=chunks, **storage)
                    for file in (golden, output)]
        for start, *sides in float_slabs(values):
            for dataset, side in zip(datasets, sides):
                dataset[start // members:(start + len(side)) // members] = side.view(dtype)
    return Case(diff(REL), yardsticks, values, partial(zero_last_value, "x"))


def compound(mebibytes, **storage):
    hdf5(mebibytes, suffix=".plain", **storage)
    return hdf5(mebibytes, {"one field": diff(REL, ".plain")}, members=32, **storage)


def on_one_thread_too(mebibytes, **storage):
    return hdf5(mebibytes, {"one thread": ["env", "OMP_NUM_THREADS=1", *diff(REL)]}, **storage)


def small_datasets(count, yardsticks=H5DIFF_REL):
    _, *sides = next(float_slabs(16 * count))
    for path, values in zip(("golden", "output"), sides):
        with h5py.File(path, "w") as file:
            for number, row in enumerate(values.reshape(count, 16)):
                file[f"d{number:06}"] = row
    return Case(diff(REL), yardsticks, 16 * count, partial(zero_last_value, f"d{count - 1:06}"))


def text(count, yardsticks=NUMDIFF, width=1):
    _, golden, _ = next(float_slabs(10**6))
    for path, values in (("golden", golden), ("output", golden * np.float32(1.00002))):
        line = " ".join(["%.6e"] * width) + "\n"
        Path(path).write_text((line * (10**6 // width)) % tuple(values.tolist()) * (count // 10**6))
    return Case(diff(["--reader", "text", *REL]), yardsticks, count,
                partial(overwrite_end, "output", b"0.000000e+00\n"))


def columns(count):
    case = text(count, width=32)
    bounds = [f"--column={number}:rel=1e-4" for number in range(1, 33)]
    return replace(case, command=diff(["--reader", "text", *bounds]),
                   yardsticks={"one field": case.command})


def archived(make, yardsticks):
    sides = [np.concatenate(side) for side in list(zip(*float_slabs(128 * MIB)))[1:]]
    for path, values in zip(("golden", "output"), sides):
        Path(path).write_bytes(make(values))
        if yardsticks is SAME_NPY:
            Path(f"{path}.npy").write_bytes(npy(values))

    def spoil():
        sides[1][-1] = 0
        Path("output").write_bytes(make(sides[1]))

    return Case(diff(REL), yardsticks, 128 * MIB, spoil)


def write_folders(count, suffix, contents):
    for folder in (f"golden{suffix}", f"output{suffix}"):
        os.mkdir(folder)
        for number in range(count):
            Path(folder, f"layer{number}").write_bytes(contents(np.full(256, number, "u4")))
    return partial(overwrite_end, f"output{suffix}/layer{count - 1}", bytes(4))


def folders(count):
    write_folders(count // 10, ".tenth", npy)
    return Case(diff([]), {f"{count // 10:,} files": diff([], ".tenth")}, 256 * count,
                write_folders(count, "", npy))


def suite(count):
    spoil = write_folders(count, "", bytes)
    Path("suite.yaml").write_text("version: 1\nbenchmarks:\n" + "".join(
        f"  - {{name: b{number}, type: u32, output: layer{number}}}\n" for number in range(count)))
    Path("pairs").write_text("".join(f"golden/layer{number} output/layer{number}\n"
                                     for number in range(count)))
    arguments = ["verify", "suite.yaml", "--outputs", "output", "--golden", "golden", "--results"]
    yardsticks = {"`cmp` on each pair": ["xargs", "-a", "pairs", "-n", "2", "-P",
                                         os.environ["OMP_NUM_THREADS"], "cmp"]}
    if "PREVIOUS" in os.environ:
        previous = os.environ["PREVIOUS"]
        version = subprocess.check_output([previous, "--version"], text=True).splitlines()[0]
        yardsticks[version] = [previous, *arguments, "previous-results"]
    return Suite([PROGRAM, *arguments, "results"], yardsticks, count, spoil)
