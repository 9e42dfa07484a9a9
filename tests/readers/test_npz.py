"""NumPy's .npz, and the zip archives that PyTorch's files are too."""
import struct
import zipfile

import numpy as np
import pytest
from formats import npy, npz, zipped
from harness import diff_contents, field

GRID = np.arange(12, dtype="f4").reshape(3, 4)
GOOD = npz(x=GRID)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_arrays_pair_by_name(save):
    records = np.ones(5, [("p", "f8"), ("q", ">i2")])
    golden = npz(x=GRID, r=records, name="conv1", none=np.zeros(0))
    arrays = {"none": np.zeros(0), "name": "conv1", "r": records, "x": np.asfortranarray(GRID)}
    assert diff_contents(golden, npz(save, **arrays))["compared"] == 23
    records["q"][3] = arrays["x"][2, 1] = 77
    output = npz(save, **{**arrays, "name": "conv2"})
    report = diff_contents(golden, output)
    assert (report["mismatches"], field(report, "r.q")["worst"]["index"]) == (3, 3)
    place, _, byte = field(report, "x")["worst"]["position"].partition(" (byte ")
    assert place == "[2, 1]"
    assert np.frombuffer(output, "f4", 1, int(byte[:-1])) == 77 if save is np.savez else not byte


def test_an_array_that_cannot_be_read_must_be_excluded():
    content = npz(x=GRID, config=np.array({}, object))
    report = diff_contents(content, content)
    assert report["verdict"] == "error" and "pickled" in report["reason"]
    assert diff_contents(npz(x=GRID, config=1), content)["verdict"] == "fail"
    assert diff_contents(content, content, "--exclude", "config")["compared"] == 12


def test_zip64(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 5)
    wide = npz(x=GRID, y=GRID + 1)
    assert b"PK\6\6" in wide
    assert diff_contents(wide, npz(np.savez_compressed, x=GRID, y=GRID + 1))["compared"] == 24


def patched(content, mark, offset, number):
    at = content.rindex(mark) + offset
    return content[:at] + struct.pack("<I", number) + content[at + 4:]


@pytest.mark.parametrize("content, words", [
    (GOOD[:-1], "cut short"), (GOOD + b"\0", "extra bytes"), (GOOD + GOOD, "directory"),
    (patched(GOOD, b"PK\1\2", 16, 1), "checksum"),
    (patched(npz(np.savez_compressed, x=GRID), b"PK\1\2", 16, 0), "checksum"),
    (patched(GOOD, b"PK\1\2", 20, 9999), "larger"), (patched(GOOD, b"PK\1\2", 24, 9), "size"),
    (patched(GOOD, b"PK\1\2", 42, 1), "not where"), (patched(GOOD, b"PK\1\2", 8, 1), "encrypted"),
    (patched(npz(x=GRID, y=GRID), b"PK\5\6", 8, 0x10001), "too many"),
    (zipped({"x.npy": npy(GRID)}, zipfile.ZIP_BZIP2), "not supported"),
    (zipped({"x.npy": npy(GRID)[:-1]}), "too short"),
    (zipped({"x.npy": npy(GRID), "x": npy(GRID)}), "two fields")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_a_damaged_archive(content, words):
    report = diff_contents(GOOD, content)
    assert report["verdict"] == "fail" and words in report["reason"]
    assert diff_contents(content, GOOD)["verdict"] == "error"
