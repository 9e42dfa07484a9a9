"""The benchmark's cases. In each, every value differs slightly and passes."""
import os
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Callable

import h5py
import numpy as np
from formats import npy, npz
from torch_files import torch

MIB = 1 << 20
SLAB = 1 << 22
FLOAT32_VALUES = 128 * MIB
REL = ["--rel", "1e-4"]
H5DIFF = [os.environ.get("H5DIFF", "h5diff"), "-p", "1e-4", "golden", "output"]
SAME_NPY = [Path(os.environ["SIMVERIFY_BUILD"], "simverify"), "diff", *REL, "golden.npy",
            "output.npy"]
NUMPY = [sys.executable, "-c", "import numpy as np; "
         "exit(not np.allclose(np.load('output')['x'], np.load('golden')['x'], 1e-4, 0))"]

# The range of bit patterns to draw from: positive normal numbers, or a wide range of integers.
BITS = {"i8": (4, 120), "u8": (4, 250), "i16": (4, 32000), "u16": (4, 65000),
        "i32": (4, 2**30), "u32": (4, 2**31), "i64": (4, 2**62), "u64": (4, 2**63),
        "e4m3fn": (0x08, 0x70), "e5m2": (0x20, 0x60), "f16": (0x2000, 0x5000),
        "bf16": (0x3C00, 0x4400), "f32": (0x3C00 << 16, 0x4400 << 16),
        "f64": (0x3F80 << 48, 0x4080 << 48)}


@dataclass
class Case:
    """Files named "golden" and "output", and how to spoil the output's last value."""
    values: int
    options: list
    spoil: Callable
    peer: list = field(default_factory=list)
    verdict: str = "pass"


def size_of(kind):
    return 1 if kind[0] == "e" else int(kind.lstrip("iubf")) // 8


def slabs(kind, count):
    """Yields the golden's and the output's bits, 1 to 3 representable values apart."""
    random = np.random.default_rng(1)
    word = np.dtype(f"u{size_of(kind)}")
    for start in range(0, count, SLAB):
        golden = random.integers(*BITS[kind], min(SLAB, count - start), word)
        yield start, golden, golden + random.integers(1, 4, len(golden), word)


def float_slabs(count):
    for start, golden, output in slabs("f32", count):
        yield start, golden.view("f4"), output.view("f4")


def zero_last_bytes(size):
    with open("output", "r+b") as output:
        output.seek(-size, os.SEEK_END)
        output.write(bytes(size))


def raw(kind, options, scale=1, peer=(), verdict="pass"):
    size = size_of(kind)
    count = scale * min(FLOAT32_VALUES, 512 * MIB // size)
    with open("golden", "wb") as golden, open("output", "wb") as output:
        for _, expected, found in slabs(kind, count):
            expected.tofile(golden)
            found.tofile(output)
    return Case(count, ["--type", kind, *options], partial(zero_last_bytes, size), list(peer),
                verdict)


def raw_against_cmp():
    case = raw("f32", REL, peer=["cmp", "golden", "copy"])
    with open("golden", "rb") as golden, open("copy", "wb") as copy:
        while block := golden.read(SLAB):
            copy.write(block)
    return case


def zero_last_value(name):
    with h5py.File("output", "r+") as output:
        last = output[name][-1:]
        last.view("f4")[-1] = 0
        output[name][-1:] = last


def hdf5(mebibytes, members=None, **storage):
    values = mebibytes * MIB // 4
    dtype = np.dtype([(name, "f4") for name in members] if members else "f4")
    width = dtype.itemsize // 4
    with h5py.File("golden", "w") as golden, h5py.File("output", "w") as output:
        datasets = [file.create_dataset("x", (values // width,), dtype, **storage)
                    for file in (golden, output)]
        for start, *sides in float_slabs(values):
            for dataset, side in zip(datasets, sides):
                dataset[start // width:(start + len(side)) // width] = side.view(dtype)
    return Case(values, REL, partial(zero_last_value, "x"), H5DIFF)


def small_datasets(count):
    _, *sides = next(float_slabs(16 * count))
    for path, values in zip(("golden", "output"), sides):
        with h5py.File(path, "w") as file:
            for number, row in enumerate(values.reshape(count, 16)):
                file[f"d{number:06}"] = row
    return Case(16 * count, REL, partial(zero_last_value, f"d{count - 1:06}"), H5DIFF)


def text(count):
    _, golden, _ = next(float_slabs(min(count, SLAB)))
    for path, values in (("golden", golden), ("output", golden * np.float32(1.00002))):
        lines = [f"{value:.6e}\n" for value in values[:10**6].tolist()]
        with open(path, "w") as file:
            file.write("".join(lines) * (count // len(lines)))

    def spoil():
        os.truncate("output", os.path.getsize("output") - len(lines[-1]))
        with open("output", "a") as output:
            output.write("0\n")

    peer = ["numdiff", "-q", "-r", "1e-4", "golden", "output"] if count == 10**6 else []
    return Case(count, ["--reader", "text", *REL], spoil, peer)


def archived(make, peer):
    """The same values go into .npy files too, for a peer to read."""
    sides = [np.concatenate(side) for side in list(zip(*float_slabs(FLOAT32_VALUES)))[1:]]
    for path, values in zip(("golden", "output"), sides):
        Path(path).write_bytes(make(values))
        Path(f"{path}.npy").write_bytes(npy(values))

    def spoil():
        sides[1][-1] = 0
        Path("output").write_bytes(make(sides[1]))

    return Case(FLOAT32_VALUES, REL, spoil, peer)


def bounds_for(kind):
    if kind[0] in "iu":
        return ["--abs", "3"]
    return REL if size_of(kind) >= 4 else ["--rel", "0.8"]


CASES = {
    "HDF5 f32, 512 MiB, contiguous": partial(hdf5, 512),
    "HDF5 f32, 64 MiB, shuffle and gzip":
        partial(hdf5, 64, chunks=(MIB // 4,), shuffle=True, compression="gzip"),
    "HDF5 f32, 512 MiB, uncompressed chunks": partial(hdf5, 512, chunks=(MIB // 4,)),
    "HDF5 compound of 4 f32, 128 MiB": partial(hdf5, 128, members="xyzw"),
    "HDF5, 10,000 small datasets": partial(small_datasets, 10000),
    "Text, a million numbers": partial(text, 10**6),
    "Stored .npz, 512 MiB, beside NumPy": partial(archived, lambda array: npz(x=array), NUMPY),
    "Stored .npz, 512 MiB, beside .npy": partial(archived, lambda array: npz(x=array), SAME_NPY),
    "PyTorch .pt, 512 MiB, beside .npy": partial(archived, torch, SAME_NPY),
    "Raw f32, 512 MiB": raw_against_cmp,
    "Raw f32, peak": partial(raw, "f32", ["--peak", "1e-6"]),
    "Raw f32, ulp": partial(raw, "f32", ["--ulp", "3"]),
    "Raw f64, peak": partial(raw, "f64", ["--peak", "1e-9"]),
    "Raw f64, ulp": partial(raw, "f64", ["--ulp", "3"]),
    **{f"Raw {kind}": partial(raw, kind, bounds_for(kind)) for kind in BITS if kind != "f32"},
    "Raw f32, every value wrong":
        partial(raw, "f32", ["--rel", "1e-9", "--no-diagnosis"], verdict="fail"),
}

# Ten times the size, to show that memory does not grow.
LARGE_CASES = {
    "HDF5 f32, 5 GiB, contiguous": partial(hdf5, 5120),
    "HDF5 f32, 640 MiB, shuffle and gzip":
        partial(hdf5, 640, chunks=(MIB // 4,), shuffle=True, compression="gzip"),
    "HDF5 f32, 5 GiB, uncompressed chunks": partial(hdf5, 5120, chunks=(MIB // 4,)),
    "HDF5 compound of 4 f32, 1280 MiB": partial(hdf5, 1280, members="xyzw"),
    "HDF5, 100,000 small datasets": partial(small_datasets, 100000),
    "Text, ten million numbers": partial(text, 10**7),
    "Raw f32, 5 GiB": partial(raw, "f32", REL, scale=10),
}
