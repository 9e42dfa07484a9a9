"""Pipes, compressed files, and the formats that are known by their signature."""
import gzip
import io
import os
import pickle
import resource
import tarfile
import threading

import numpy as np
import pytest
from formats import CODECS, hdf5, npy, npz, pnm, safetensors, zipped
from harness import PROGRAM, diff, diff_contents, execute, write
from torch_files import torch

GRID = np.random.default_rng(0).integers(0, 200, (300, 500)).astype("u1")
WRONG = GRID.copy()
WRONG[299, 7] = 255
SIGNED = {"npy": npy, "npz": lambda array: npz(np.savez_compressed, x=array), "torch": torch,
          "safetensors": lambda array: safetensors(x=array), "hdf5": lambda array: hdf5(x=array),
          "pgm": lambda array: pnm(array, plain=True)}


def shell(line):
    return execute("bash", "-c", line, env={"S": str(PROGRAM)})


@pytest.mark.parametrize("codec, form", [*(("gzip", form) for form in SIGNED),
                                         *((codec, "npy") for codec in list(CODECS)[1:])])
def test_a_compressed_file_is_read_as_its_contents(codec, form):
    def packed(array):
        return CODECS[codec](SIGNED[form](array))

    assert diff_contents(packed(GRID), npy(GRID))["compared"] == GRID.size
    report = diff_contents(npy(GRID), packed(WRONG))
    assert (report["mismatches"], report["fields"][-1]["worst"]["index"]) == (1, 299 * 500 + 7)


@pytest.mark.parametrize("codec", CODECS)
def test_streams_may_be_joined_and_hold_long_runs_of_zeros(codec):
    values = np.zeros(1 << 18, "f4")
    values[[5, 100000]] = 1
    parts = values[:9].tobytes(), b"", values[9:].tobytes()
    report = diff_contents(values, b"".join(map(CODECS[codec], parts)), "--type", "f32")
    assert (report["verdict"], report["compared"]) == ("pass", values.size)


@pytest.mark.parametrize("codec", CODECS)
def test_a_damaged_stream_never_passes_even_if_all_its_values_came(codec):
    good = CODECS[codec](GRID[:9].tobytes())
    checksum = {"gzip": -6, "zstd": -2, "bzip2": -3, "xz": -26}[codec]
    flipped = good[:checksum] + bytes([good[checksum] ^ 1]) + good[checksum + 1:]
    for bad in good[:-1], good[:len(good) // 2], flipped, good + b"junk" * 4:
        report = diff_contents(GRID[:9], bad, "--type", "u8")
        assert report["verdict"] == "fail" and codec in report["reason"]
        assert diff_contents(bad, bad, "--type", "u8")["verdict"] == "error"


def test_numbers_that_begin_as_gzip_does_are_still_numbers():
    values = np.array([0x088B1F, 7, 0x7777], "u4")
    assert diff_contents(values, values, "--type", "u32")["compared"] == 3


def test_spooled_data_is_limited_and_leaves_nothing():
    os.mkdir("spool")
    packed = gzip.compress(GRID.tobytes())

    def judge(preexec_fn=None, **env):
        return diff_contents(GRID, packed, "--type", "u8", env={"TMPDIR": "spool", **env},
                             preexec_fn=preexec_fn)

    assert judge()["verdict"] == "pass"
    for report, words in (
            (judge(SIMVERIFY_SPOOL_GIB="0.0001"), "limit"),
            (judge(SIMVERIFY_SPOOL_GIB="much"), "number"), (judge(TMPDIR="absent"), "TMPDIR"),
            (judge(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))), "TMPDIR")):
        assert report["verdict"] == "error" and words in report["reason"]
    assert os.listdir("spool") == []


@pytest.mark.parametrize("line, code", [
    ("$S diff good <(cat good)", 0), ("$S diff <(gzip <good) <(cat wrong)", 1),
    ("cat good | $S diff - good", 0), ("$S diff good - <wrong", 1),
    ("gzip <good | $S diff good /dev/stdin", 0), ("$S diff good <(head -c 999 good)", 1),
    ("$S diff good <(true)", 1), ("$S diff <(true) good", 2), ("cat good | $S inspect -", 0),
    ("yes | SIMVERIFY_SPOOL_GIB=0.001 $S diff good -", 2)])
def test_pipes(line, code):
    write("good", npy(GRID))
    write("wrong", npy(WRONG))
    assert shell(line).returncode == code


def test_a_named_pipe_waits_for_its_writer():
    os.mkfifo("pipe")
    writer = threading.Timer(0.3, write, ("pipe", npy(GRID)))
    writer.start()
    assert diff(write("good", npy(GRID)), "pipe")["verdict"] == "pass"
    writer.join()


@pytest.mark.slow
def test_a_named_pipe_does_not_wait_for_ever():
    os.mkfifo("pipe")
    report = diff(write("good", npy(GRID)), "pipe")
    assert report["verdict"] == "fail" and "nothing wrote" in report["reason"]


def tar(form, *contents):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=form) as archive:
        for content in contents:
            member = tarfile.TarInfo("x")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize("content, words", [
    (tar(tarfile.GNU_FORMAT, hdf5(x=GRID[0])), "tar archive"),
    (gzip.compress(tar(tarfile.USTAR_FORMAT, b"1")), "tar archive"),
    (zipped({"a.txt": "1"}), "zip archive"), (b"CDF\2" + bytes(28), "nccopy"),
    (b"MATLAB 5.0 MAT-file".ljust(128), "-v7.3"), (b"\x89PNG\r\n\x1a\n" + bytes(8), "PNG"),
    (pickle.dumps([1.5] * 9, 4), "pickle"), (gzip.compress(gzip.compress(b"1")), "twice"),
    (pickle.dumps(0x1950A86A20F9469CFC6C, 2), "PyTorch")])
def test_a_format_that_is_not_read_is_named(content, words):
    for options in [], ["--type", "f32"], ["--reader", "parboil/lbm"]:
        report = diff_contents(content, content, *options)
        assert report["verdict"] == "error" and words in report["reason"]
    assert diff_contents(content, content, "--type", "u8")["verdict"] == "pass"


def test_what_follows_an_hdf5_file_in_an_archive_is_compared_as_bytes():
    first = hdf5(x=GRID[0])
    golden, output = (tar(tarfile.GNU_FORMAT, first, last) for last in (b"a", b"b"))
    assert diff_contents(golden, output, "--type", "u8")["mismatches"] == 1


def test_a_named_benchmark_keeps_its_tolerance_whatever_the_signature():
    golden = np.linspace(1, 2, 9, dtype="f4")
    for factor, verdict in ((1.0001, "pass"), (1.5, "fail")):
        report = diff_contents(npy(golden), npy(golden * factor), "--reader", "parboil/spmv")
        assert report["verdict"] == verdict
    assert diff("golden", write("close", npy(golden * 1.0001)))["verdict"] == "fail"


def test_a_benchmarks_rule_for_one_field_outranks_its_general_one():
    def result(weight):
        return f"1\n{weight}\n1.5 2.5\n"

    def judge(golden, weight):
        return diff(golden, write("output", result(weight)), "--reader", "rodinia/streamcluster",
                    "--include", "weight")["verdict"]

    golden = write("golden", npz(weight=np.array([1e6])))
    assert (judge(golden, 1000000), judge(golden, 1000000.001)) == ("pass", "fail")
