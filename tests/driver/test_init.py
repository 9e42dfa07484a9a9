"""`simverify init` on a Parboil tree or a folder of goldens, and `verify` on what it writes."""
import os
from pathlib import Path

import numpy as np
import pytest

from accel_sim import init, verdicts
from formats import CODECS, npy
from harness import ROOT, run, write


@pytest.mark.parametrize("golden", ["datasets/{}/{}/output/", "benchmarks/{}/output/{}/"])
def test_parboil_trees(golden):
    for program, size in ("pns", "small"), ("pns", "large"), ("novel", "small"):
        write("tree/" + golden.format(program, size) + "ref.txt", "1 2 3 4\n")
        write("tree/" + golden.format(program, size) + "DESCRIPTION", "words")
    write("tree/benchmarks/pns/run/small/ref.txt", "1 2 3 4.01\n")
    write("tree/benchmarks/pns/run/new/ref.txt", "1 2 3 4\n")
    listing = init("tree").stderr
    assert "novel: there is no reader" in listing and golden.format("pns", "new") in listing
    assert {name: item["verdict"] for name, item in verdicts().items()} == {
        "pns-small": "pass", "pns-large": "fail", "pns-new": "error"}


def test_a_folder_of_goldens():
    for folder in "gold", "new":
        write(f"{folder}/it's: #1.txt", "1 2\n")
        write(f"{folder}/null", b"\0\1" + folder.encode())
        write(f"{folder}/hotspot/out", "0\t341.069\n" if folder == "gold" else "0\t341.07\n")
        np.save(f"{folder}/x.npy", np.arange(3))
    for name in "empty", "README.md", "{name}", "a\nversion: 2":
        write(f"gold/{name}", "" if name == "empty" else "1")
    os.symlink(".", "gold/loop")
    assert "Could not place (5)" in init("gold").stderr
    assert {name: item["verdict"] for name, item in verdicts("--outputs", "new").items()} == {
        "it's: #1.txt": "pass", "null": "fail", "hotspot/out": "pass", "x.npy": "pass"}


def test_compressed_goldens_are_known_by_their_contents():
    write("gold/a.npy.xz", CODECS["xz"](npy([1.5])))
    write("outputs/a.npy", npy(np.float32([1.5])))
    for folder, content in ("gold", b"1.0 2\n"), ("outputs", b"1 2"):
        write(f"{folder}/b.txt.gz", CODECS["gzip"](content))
        write(f"{folder}/c.nc", b"CDF\1\0")
    listing = init("gold").stderr
    assert "Could not place (1)" in listing and "nccopy" in listing
    assert [item["verdict"] for item in verdicts().values()] == ["pass"] * 3


def test_goldens_are_never_their_own_outputs():
    write("outputs/a.txt", "1\n")
    init("outputs")
    assert verdicts()["a.txt"]["verdict"] == "fail"


def test_nothing_is_overwritten_and_nothing_empty_is_written():
    write("gold/a.txt", "1\n")
    assert run("init", "gold", "-o", "new.yaml").returncode == 0
    assert Path("new.yaml").read_text() == init("gold").stdout
    done = run("init", "gold", "-o", write("mine.yaml", "mine"))
    assert done.returncode == 2 and Path("mine.yaml").read_text() == "mine"
    os.mkdir("empty")
    for folder in "empty", "absent", "mine.yaml":
        assert run("init", folder, "-o", "none.yaml").returncode == 2
    assert not Path("none.yaml").exists()


def test_new_goldens_are_added_to_a_folders_manifest():
    write("gold/a.txt", "1\n")
    before = init("gold").stdout
    write("gold/b.txt", "2\n")
    assert run("init", "gold", "--add", "suite.yaml").returncode == 0
    assert Path("suite.yaml").read_text().startswith(before)
    assert list(verdicts()) == ["a.txt", "b.txt"]


@pytest.mark.proves("suite")
@pytest.mark.parametrize("path", sorted((ROOT / "benchmarks").glob("*.yaml")), ids=lambda p: p.stem)
def test_a_shipped_manifest_is_what_init_prints(path):
    assert init("--suite", path.stem).stdout == path.read_text()
    count = len(verdicts())
    captured = init("--suite", path.stem, "--capture").stdout
    assert captured.count("\n    capture: ") + captured.count("No capture is") == count
    assert len(verdicts()) == count


def test_a_shipped_manifest_runs_the_programs_of_the_named_folder():
    write("my apps/data_dirs/pannotia/sssp/data/USA-road-d.NY.gr", "1: 0\n2: 7\n")
    write("my apps/bin/11.0/release/sssp", "#!/bin/sh\ncp $1 result.out\n").chmod(0o755)
    for distance, code in (7, 0), (8, 1):
        write("gold/sssp/result.out", f"1: 0\n2: {distance}\n")
        done = run("run", ROOT / "benchmarks/pannotia.yaml", "--only", "sssp", "--outputs", "runs",
                   "--golden", "gold",
                   env={"GPUAPPS_ROOT": os.path.abspath("my apps"), "CUDA_VERSION": "11.0"})
        assert done.returncode == code, done.stdout
