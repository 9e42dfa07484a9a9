"""The benchmark's tables: which cases run, beside what, and the ratio that each aims for."""
from collections import namedtuple
from functools import partial

import cases
from cases import FLOOR, GZIP, LZF, NUMPY_H5PY, NUMPY_NPZ, PLAIN_CHUNKS, REL, SAME_NPY
from formats import npz
from torch_files import torch

Table = namedtuple("Table", "title ratio rows")
Row = namedtuple("Row", "name target make_case")


def row(name, target, make_case, *arguments, **keywords):
    return Row(name, target, partial(make_case, *arguments, **keywords))


def times_as_long(ours, theirs):
    return ours / theirs


def times_as_fast(ours, theirs):
    return theirs / ours


def raw_row(kind, options, **keywords):
    name = f"{kind}, " + " and ".join(f"`{flag[2:]}`" for flag in options[::2])
    target = {1: "2", 2: "1.6"}.get(cases.size_of(kind), "1.3")
    return row(name + ", both signs and zeros" * bool(keywords), target, cases.raw, kind, options,
               **keywords)


def usual_bound(kind):
    if kind[0] in "iu":
        return ["--abs", "3"]
    return REL if cases.size_of(kind) >= 4 else ["--rel", "0.8"]


def stored_npz(array):
    return npz(x=array)


TABLES = [
    Table("Times as long as the floor, 512 MiB a file", times_as_long, [
        *(raw_row(kind, usual_bound(kind)) for kind in cases.BITS),
        raw_row("f32", ["--ulp", "3"]),
        *(raw_row(kind, ["--atol", "0.1", "--rtol", "0.8"], mixed=True)
          for kind in ("f32", "bf16", "f16", "e4m3fn")),
        row("f32, `peak`, which reads the golden twice", "", cases.raw, "f32", ["--peak", "1e-6"]),
        row("f32, every value wrong, no diagnosis", "", cases.all_wrong),
        row("f32 in HDF5", "1.3", cases.hdf5, 512, FLOOR),
    ]),
    Table("Times as fast as a peer", times_as_fast, [
        row("HDF5 f32, 512 MiB", "", cases.hdf5, 512),
        row("HDF5 f32, 512 MiB, uncompressed chunks", "", cases.hdf5, 512, **PLAIN_CHUNKS),
        row("HDF5 f32, 128 MiB, shuffle and gzip", "", cases.hdf5, 128, shuffle=True, **GZIP),
        row("HDF5 f32, 128 MiB, shuffle and LZF", "", cases.hdf5, 128, NUMPY_H5PY, shuffle=True,
            **LZF),
        row("HDF5 compound of 4 f32, 64 MiB", "", cases.hdf5, 64, members=4),
        row("HDF5, 10,000 small datasets", "3", cases.small_datasets, 10000),
        row("Text, a million numbers", "", cases.text, 10**6),
        row("Stored .npz, 512 MiB", "", cases.archived, stored_npz, NUMPY_NPZ),
        row("`verify`, 10,000 small benchmarks", "2 beside 1.0.0, in 64 MiB", cases.suite, 10000),
    ]),
    Table("Times as long as a simpler job", times_as_long, [
        row("Gzipped compound of 32 members, 64 MiB", "1.5", cases.compound, 64, **GZIP),
        row("Shuffled and gzipped compound of 32 members, 64 MiB", "1.5", cases.compound, 64,
            shuffle=True, **GZIP),
        row("Text with 32 `--column` bounds, 4 million numbers", "1.5", cases.columns, 4 * 10**6),
        row("LZF chunks, 128 MiB", "", cases.on_one_thread_too, 128, shuffle=True, **LZF),
        row("Stored .npz, 512 MiB", "1.2", cases.archived, stored_npz, SAME_NPY),
        row("PyTorch .pt, 512 MiB", "1.2", cases.archived, torch, SAME_NPY),
        row("Two folders of 10,000 small files", "about 10", cases.folders, 10000),
    ]),
]

# These show that memory does not grow with the number of values.
LARGE_TABLES = [
    Table("Times as long as the floor, at ten times the size", times_as_long, [
        row("f32, 5 GiB", "", cases.raw, "f32", REL, mebibytes=5120),
        row("HDF5 f32, 5 GiB", "", cases.hdf5, 5120, FLOOR),
        row("HDF5 f32, 5 GiB, uncompressed chunks", "", cases.hdf5, 5120, FLOOR, **PLAIN_CHUNKS),
        row("HDF5 f32, 1280 MiB, shuffle and gzip", "", cases.hdf5, 1280, FLOOR, shuffle=True,
            **GZIP),
        row("HDF5 compound of 4 f32, 640 MiB", "", cases.hdf5, 640, FLOOR, members=4),
        row("HDF5, 100,000 small datasets", "", cases.small_datasets, 100000, FLOOR),
        row("Text, ten million numbers", "", cases.text, 10**7, FLOOR),
    ]),
]
