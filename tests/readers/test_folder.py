import gzip
import os
import resource
import shutil

import numpy as np
import pytest
from formats import hdf5, npy, npz, pnm
from harness import diff, field, write
from torch_files import torch

GRID = np.arange(12, dtype="f4").reshape(3, 4)
RECORDS = np.ones(4, [("p", "f4"), ("q", "i2")])
FILES = {"layer10.npy": npy(GRID), "layer2.npy": npy(GRID), "dump.bin": bytes(range(8)),
         "log.txt": "cost 1.5\n2 3\n", "step/a.npz": npz(x=GRID, r=RECORDS),
         "step/b.pt": torch({"w": GRID}), "step/c.h5": hdf5(x=GRID),
         "step/d.pgm": pnm(GRID.astype("u1"))}


def folder(name, files):
    shutil.rmtree(name, ignore_errors=True)
    for path, content in files.items():
        if content is not None:
            write(f"{name}/{path}", content)
    return name


def judge(changes, *options, golden=FILES, **more):
    return diff(folder("gold", golden), folder("out", {**golden, **changes}), *options, **more)


def test_each_file_is_read_by_its_own_format_in_natural_order():
    report = judge({"log.txt": "cost  1.50\r\n2 3.0", "layer2.npy": npy(GRID.astype(">f8"))})
    assert report["verdict"] == "pass"
    assert [item["name"] for item in report["fields"]] == [
        "dump.bin", "layer2.npy", "layer10.npy", "log.txt/numbers", "log.txt/words",
        "step/a.npz/x", "step/a.npz/r.p", "step/a.npz/r.q", "step/b.pt/w", "step/c.h5/x",
        "step/d.pgm/white", "step/d.pgm/pixels"]


def test_the_report_leads_with_the_first_wrong_file():
    slightly = GRID.copy()
    slightly[1, 2] = 0
    report = judge({"layer2.npy": npy(slightly), "layer10.npy": npy(GRID * 0 - 1)})
    assert report["mismatches"] == 13
    assert '"layer2.npy"' in report["reason"] and "[1, 2] (byte 152)" in report["reason"]


@pytest.mark.parametrize("name, content, words", [
    ("layer2.npy", None, "missing from the output"), ("step/new", "1\n", "not in the golden"),
    ("layer2.npy", b"", "empty"), ("step/a.npz", FILES["step/a.npz"][:-1], "cut short"),
    ("log.txt", "cost 1.5 2\n3\n", "line"), ("log.txt", "cost 9.5\n2 3\n", "line 1"),
    ("dump.bin", bytes([1, 1, 2, 3, 4, 5, 6, 7]), "byte 0"), ("dump.bin", bytes(range(9)), "long"),
    ("step/b.pt", b"CDF\1" + bytes(9), "netCDF"), ("step/c.h5", hdf5(x=GRID + 2), "step/c.h5/x")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_a_wrong_file_fails_unless_it_is_left_out(name, content, words):
    report = judge({name: content}, "--abs", "1")
    assert report["verdict"] == "fail" and words in report["reason"]
    assert field(report, "layer10.npy")["verdict"] == "pass"
    assert judge({name: content}, "--exclude", name)["verdict"] == "pass"
    assert judge({name: content}, "--include", "layer10")["compared"] == 12


def test_a_bad_golden_file_is_an_error():
    for content in b"", npy(GRID)[:-1]:
        assert judge({}, golden={**FILES, "bad": content})["verdict"] == "error"
    os.mkdir("empty")
    assert diff("empty", "empty")["verdict"] == "error"
    assert diff(folder("gold", FILES), "empty")["verdict"] == "fail"


def test_tolerances_and_patterns_reach_into_files():
    changes = {"step/b.pt": torch({"w": GRID + 0.5})}
    assert judge(changes, "--field", "step/b.pt/w:abs=0.5")["verdict"] == "pass"
    assert judge(changes, "--field", "*/x:abs=0.5")["verdict"] == "fail"
    assert judge(changes, "--exclude", "*/w")["verdict"] == "pass"
    assert judge(changes, "--include", "step", "--abs", "1")["compared"] == 57


def test_a_type_applies_to_the_binary_files_without_a_signature():
    golden = {"a.bin": GRID, "b.bin": b"AAAA", "README": "Rev 1.5\n", "c.npy": npy(GRID)}
    options = "--type", "f32", "--rel", "0.01"
    report = judge({"a.bin": GRID * 1.001, "b.bin": b"BAAA"}, *options, golden=golden)
    assert (report["verdict"], report["compared"]) == ("pass", 27)
    assert "type or layout" in str(judge({"a.bin": GRID * 1.001}, *options[2:], golden=golden))
    assert judge({"README": "Sev 1.5\n"}, *options, golden=golden)["verdict"] == "fail"


@pytest.mark.parametrize("start", [b"a b\n" * 2000 + b"\1", b"\xff" * 9, b""],
                         ids=["header", "bright", "blank"])
def test_bytes_that_resemble_text_are_exact(start):
    golden = {"x": start + b" "}
    assert judge({}, golden=golden)["compared"] == len(start) + 1
    assert judge({"x": start + b"\t"}, golden=golden)["mismatches"] == 1


def test_files_do_not_share_a_peak():
    def result(*values):
        return np.array([1], "u4").tobytes() + np.array(values, "f4").tobytes()

    report = judge({"b": result(1.1, 1)}, "--reader", "parboil/mri-q",
                   golden={"a": result(1e9, 1), "b": result(1, 1)})
    assert report["mismatches"] == 1


def test_compressed_files_pair_with_plain_ones():
    packed = {f"{name}.gz": gzip.compress(write("plain", content).read_bytes())
              for name, content in FILES.items()}
    assert diff(folder("gold", packed), folder("out", FILES))["verdict"] == "pass"
    write("gold/layer2.npy", npy(GRID))
    assert '"layer2.npy.gz" is in the golden' in diff("gold", "out")["reason"]


def test_a_folder_of_arrays_against_an_archive():
    files = folder("dump", {"fc.weight.npy": npy(GRID), "fc.bias.bin": GRID[0]})
    for bias, verdict in ((GRID[0], "pass"), (GRID[1], "fail")):
        saved = write("model.pt", torch({"fc.weight": GRID, "fc.bias": bias}))
        for sides in (saved, files), (files, saved):
            report = diff(*sides, "--type", "f32")
            assert (report["verdict"], report["compared"]) == (verdict, 16)


def test_one_array_does_not_stand_for_two_files():
    sides = folder("dump", {"x.npy": npy(GRID), "x.old": npy(GRID)}), write("a.npz", npz(x=GRID))
    assert diff(*sides)["verdict"] == diff(*reversed(sides))["verdict"] == "fail"


def test_a_text_file_is_not_matched_by_a_folder_that_holds_its_numbers():
    report = diff(write("golden", "1 2\n3\n"), folder("out", {"x": "1\n2 3\n"}), "--reader", "text")
    assert report["verdict"] == "fail" and "is a folder" in report["reason"]


def test_links_are_followed_and_pipes_are_not():
    folder("gold", {"a/x.npy": npy(GRID)})
    folder("elsewhere", {"x.npy": npy(GRID)})
    os.mkdir("out")
    os.symlink("../elsewhere", "out/a")
    os.symlink(".", "out/self")
    assert diff("gold", "out/")["compared"] == 12
    os.remove("elsewhere/x.npy")
    for make, words in ((os.mkfifo, "pipe"), (lambda path: os.symlink("gone", path), "missing")):
        make("elsewhere/x.npy")
        assert words in diff("gold", "out")["reason"]
        os.remove("elsewhere/x.npy")


@pytest.mark.parametrize("content", [
    npy(GRID), gzip.compress(npy(GRID)), npz(np.savez_compressed, x=GRID), hdf5(x=GRID),
    "0 1 2 3 4 5 6 7 8 9 10 11\n"], ids=["npy", "gzip", "npz", "hdf5", "text"])
def test_more_files_than_descriptors(content):
    report = judge({}, golden={f"{number}": content for number in range(100)},
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert (report["verdict"], report["compared"]) == ("pass", 1200)
