"""For every reader: a lost value, an added one, or one far from the golden never passes."""
import random
import re
import struct
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from captures import PIPELINE, capture
from formats import CODECS, hdf5, npy, npz, pnm, safetensors
from harness import diff, diff_contents, run, write
from parboil_files import PROGRAMS
from suite_results import FILES, GOLDEN, PRINTED, fill
from torch_files import torch

VALUES = np.linspace(1, 2, 24, dtype="f4")
# A number that is not part of a word or a time.
NUMBER = re.compile(rb"(?<![\w.])(?<!time = )\d+\.?\d*(?:e[-+]?\d+)?(?![\w.])")
FAR = b"\x7e" * 4

# The reader, further options, a good file, and how many of its last bytes hold values.
BINARY = [
    ("raw", ["--type", "f32"], VALUES.tobytes(), 96),
    ("raw", ["--layout", "u32 n; f32 x[n][2]"], struct.pack("<I", 12) + VALUES.tobytes(), 100),
    ("npy", [], npy(np.asfortranarray(VALUES.reshape(4, 6))), 96),
    ("safetensors", [], safetensors(a=VALUES[:5], b=VALUES[5:]), 96),
    ("pnm", [], pnm(np.arange(24).reshape(2, 4, 3), 999), 48),
    ("pnm", [], pnm(np.arange(24).reshape(4, 6)), 24),
    ("hdf5", [], hdf5(x=VALUES), 96),
    ("rodinia/dwt2d", [], bytes(range(64)), 64),
    ("ispass/AES", [], bytes(range(64)), 64),
    ("ispass/NN", [], np.linspace(1, 2, 10).tobytes(), 80),
    ("ispass/WP", [], struct.pack("<I", 96) + VALUES.tobytes() + struct.pack("<I", 96), 104),
]
# The reader, and what makes a file of an array. Their checksums would hide a patched value.
PACKED = [("npz", lambda array: npz(x=array)),
          ("npz", lambda array: npz(np.savez_compressed, x=array)),
          ("torch", lambda array: torch({"x": array})),
          *(("npy", lambda array, pack=pack: pack(npy(array))) for pack in CODECS.values())]
TEXT = [("pnm", b"P2 2 2 255\n1 2\n3 4\n"), ("pnm", b"P3 2 1 999\n1 2 3\n4 5 600\n"),
        ("text", b"y[0] = 1.5, 2\ny[1] = 3e4, 65.\n"), ("ispass/RAY", b"checksum=12345\n"),
        *((name, fill(template, GOLDEN).encode()) for name, template, *_ in FILES + PRINTED
          if name != "ispass/RAY")]
for name, (make, value, *_) in PROGRAMS.items():
    content = make(value)
    if content.endswith(b"\n"):
        TEXT.append((f"parboil/{name}", content))
    else:
        BINARY.append((f"parboil/{name}", [], content, len(content)))


def assert_only_the_good_file_passes(options, good, damaged):
    assert diff_contents(good, good, *options)["verdict"] == "pass"
    for output in damaged:
        assert diff_contents(good, output, *options)["verdict"] == "fail", output[-200:]


def test_every_reader_is_covered():
    listed = {line.split()[0] for line in run("readers").stdout.splitlines()[1:]}
    assert listed == {case[0] for case in BINARY + PACKED + TEXT} | {"capture"}


@pytest.mark.parametrize("reader, options, good, value_bytes", BINARY,
                         ids=[case[0] for case in BINARY])
def test_binary(reader, options, good, value_bytes):
    chance = random.Random(reader)
    step = 8 if reader == "ispass/NN" else 4
    last = good.index(VALUES.tobytes()) + value_bytes if reader == "hdf5" else len(good)
    damaged = [good[:chance.randrange(len(good))] for _ in range(3)] + [good[:-1]]
    for _ in range(3):
        end = last - step * chance.randrange(value_bytes // step)
        damaged.append(good[:end - 4] + FAR + good[end:])
    if reader == "hdf5":  # Bytes after an HDF5 file's own end are no value.
        damaged.append(hdf5(x=np.append(VALUES, VALUES[0])))
    else:
        damaged += [good + good[-size:] for size in (1, 4, 12)]
    assert_only_the_good_file_passes(["--reader", reader, *options], good, damaged)


@pytest.mark.parametrize("reader, make", PACKED, ids=[case[0] for case in PACKED])
def test_packed(reader, make):
    good = make(VALUES)
    damaged = [make(np.append(VALUES[:-1], np.float32(9))), make(VALUES[:-1]),
               make(np.append(VALUES, VALUES[0])), good[:len(good) // 2], good[:-1],
               good + b"\1", good + good]
    assert_only_the_good_file_passes(["--reader", reader], good, damaged)


def lzf(array):
    with h5py.File("lzf.h5", "w") as file:
        file.create_dataset("x", data=array, compression="lzf")
    return Path("lzf.h5").read_bytes()


@pytest.mark.parametrize("way", ["file", "folder", "pipe"])
@pytest.mark.parametrize("make", [
    npy, lzf, lambda array: CODECS["gzip"](lzf(array)), lambda array: npz(x=array),
    lambda array: torch([array]), lambda array: safetensors(x=array),
    lambda array: pnm(array.reshape(1, -1), 999)],
    ids=["npy", "lzf", "gzip", "npz", "torch", "safetensors", "pgm"])
def test_every_way_in(way, make):
    values = np.repeat(np.arange(4, dtype="i2"), 50)
    good = make(values)
    outputs = [good, make(np.append(values[:-1], values[0])), make(values[:-1]),
               make(np.append(values, values[-1])), good[:-9]]
    golden = write("gold/x", good)
    for output in outputs:
        path = write("out/x", output)
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
            sides = {"file": (golden, path), "folder": ("gold", "out"), "pipe": (golden, "-")}[way]
            report = diff(*sides, stdin=cat.stdout)
        assert report["verdict"] == ("pass" if output is good else "fail")


@pytest.mark.parametrize("reader, good", TEXT, ids=[case[0] for case in TEXT])
def test_text(reader, good):
    chance = random.Random(good)
    numbers = list(NUMBER.finditer(good))
    damaged = [good[:chance.choice(numbers).start()], good[:numbers[-1].start()],
               good.rstrip() + b" 1\n", good + b"\n1\n"]
    for number in chance.choices(numbers, k=3):
        damaged.append(good[:number.start()] + b"987654321987" + good[number.end():])
    assert_only_the_good_file_passes(["--reader", reader], good, damaged)


@pytest.mark.slow
def test_capture():
    def recorded(text, **env):
        capture("capture", text, **env)
        return Path("capture").read_bytes()

    chance = random.Random(1)
    good = recorded(PIPELINE)
    damaged = [recorded(PIPELINE, FAULT="4"), recorded(PIPELINE + "scale(first, second, 5)"),
               recorded(PIPELINE.replace("count(first, counts, 4)", "")),
               good[:-1], good[:-48], good[:8], good + b"\1", good + good]
    for at in chance.sample(range(len(good)), 12):
        damaged += [good[:at], good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1:]]
    assert_only_the_good_file_passes([], good, damaged)
