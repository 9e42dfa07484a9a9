"""`simverify bless`, and the lock file."""
import bz2
import gzip
import json
import lzma
import os
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from formats import CODECS, npy
from harness import PROGRAM, execute, run, write
from suites import FINISHED, FOLDERS, KILLED, age, entry, judge, manifest, verdicts


def bless(text, *arguments, **options):
    return run("bless", write("suite.yaml", text), *FOLDERS, *arguments, **options)


def locked():
    return json.loads(Path("gold/simverify.lock").read_text())["goldens"]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_bless_shows_the_change_keeps_the_previous_and_locks():
    write("out/sim.log", FINISHED)
    text = manifest(entry("new", golden=None, log="sim.log"), entry("changed", "1 2 4\n"),
                    entry("same"))
    before = contents("gold")
    shown = bless(text, "--dry-run")
    assert "1 of 3 values" in shown.stdout and contents("gold") == before

    assert bless(text, "--note", "first").returncode == 0
    assert [path.read_text() for path in Path("gold/changed/simverify-earlier").iterdir()] == [
        "1 2 3\n"]
    done, found = judge("verify", text)
    provenance = found["new"]["outputs"][0]["provenance"]
    assert done.returncode == 0 and provenance["note"] == "first" and provenance["date"]
    assert provenance["device"] == "GPGPU-Sim Simulator Version 4.2.0  [build test]"

    before = contents("gold")
    assert "3 unchanged" in bless(text).stdout and contents("gold") == before
    write("out/new/result.txt", "5\n")
    bless(text, "--only", "new")
    assert len(locked()) == 3 and locked()["new/result.txt"]["previous"]["provenance"] == provenance


def test_provenance_has_the_command_and_the_gpu():
    write("bin/nvidia-smi", "#!/bin/sh\necho 'Some GPU, 550.1'\n").chmod(0o755)
    text = manifest(entry("a", None, None, command="echo 1 >result.txt"))
    run("run", write("suite.yaml", text), *FOLDERS, "--no-verify")
    bless(text, env={"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"})
    provenance = locked()["a/result.txt"]["provenance"]
    assert (provenance["command"], provenance["device"]) == ("echo 1 >result.txt",
                                                             "Some GPU, driver 550.1")


def test_bless_refuses_what_is_unfit_and_takes_the_rest():
    write("out/killed.log", KILLED)
    write("out/began", "")
    raw = {"reader": "raw", "type": "f32"}
    entries = [entry("killed", "7\n", log="killed.log"), entry("missing", None), entry("empty", ""),
               entry("stale", "7\n", started="began"), entry("known", "7\n", known_failure="bug"),
               entry("nan", "1 -nan 3\n"), entry("short", b"12345", **raw),
               entry("raw-nan", np.float32([1, np.nan]), **raw),
               {**entry("half", "7\n"), "outputs": ["half/result.txt", "half/none.txt"]}]
    del entries[-1]["output"]
    age("out/stale/result.txt", 100)
    text = manifest(*entries, entry("good", "7\n"))

    done = bless(text)
    assert done.returncode == 1 and list(locked()) == ["good/result.txt"]
    assert done.stdout.count("--allow-nan") == 2
    assert all(Path("gold", item["name"], "result.txt").read_text() == "1 2 3\n"
               for item in entries)
    bless(text, "--allow-nan")
    assert set(locked()) == {"good/result.txt", "nan/result.txt", "raw-nan/result.txt"}


def test_configurations_that_share_a_golden_must_agree():
    text = manifest({"name": "a", "reader": "text", "output": "{name}", "golden": "g"},
                    configs=["x", "y", "z"])
    for config, value in zip("xyz", "121"):
        write(f"out/a/{config}", value)
    done = bless(text)
    assert done.returncode == 2 and "--only" in done.stdout and not Path("gold/g").exists()
    assert bless(text, "--only", "*/[xz]").returncode == 0 and Path("gold/g").read_text() == "1"


def test_a_golden_of_another_format_is_not_replaced():
    text = manifest(entry("a", np.float32([1, 2]), np.float64([1, 2]), golden_type="f64",
                          output_type="f32"))
    assert bless(text).returncode == 2 and Path("gold/a/result.txt").stat().st_size == 16


def test_a_golden_that_left_its_lock_is_an_error():
    bless(manifest(entry("a")))
    changed = {**entry("a", "9\n", "9\n"), "golden": ".//a/result.txt"}
    _, found = judge("verify", manifest(changed, entry("unlocked")))
    assert verdicts(found) == {"a": "error", "unlocked": "pass"}
    assert "no longer matches its lock" in found["a"]["reason"]
    assert bless(manifest(changed)).returncode == 0
    assert judge("verify", manifest(changed))[0].returncode == 0


@pytest.mark.parametrize("lock", [
    "", "[]", '{"version": 2}', '{"version": 1, "algorithm": "md5", "goldens": {}}',
    '{"version": 1, "algorithm": "xxh128", "goldens": {"a/result.txt": {}}}'])
def test_a_damaged_lock_is_an_error_and_is_kept(lock):
    text = manifest(entry("a"))
    write("gold/simverify.lock", lock)
    done, _ = judge("verify", text)
    assert done.returncode == 2 and "simverify.lock" in done.stderr
    assert bless(text).returncode == 2 and Path("gold/simverify.lock").read_text() == lock


def test_a_full_disk_changes_no_golden():
    text = manifest(entry("small", "7\n", golden=None), entry("large", "1 " * 9000))
    before = contents("gold")
    done = bless(text, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert done.returncode == 2 and "cannot write" in done.stderr and contents("gold") == before


KILL_AT_STEP = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
static int steps;
static void step(void) { if (++steps == atoi(getenv("STEP"))) raise(SIGKILL); }
int fsync(int file) { step(); return 0; }
int rename(const char *from, const char *to)
{
    step();
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}
"""


@pytest.mark.builds
@pytest.mark.parametrize("was_locked", [True, False])
def test_bless_survives_being_killed_at_every_step(was_locked):
    assert execute("cc", "-shared", "-fPIC", "-o", "kill.so", write("kill.c", KILL_AT_STEP),
                   "-ldl").returncode == 0
    for step in range(1, 50):
        shutil.rmtree("gold", ignore_errors=True)
        text = manifest(entry("a"), entry("b"))
        if was_locked:
            bless(text)
        for name in "ab":
            write(f"out/{name}/result.txt", "7 8 9\n")
        done = execute(PROGRAM, "bless", write("suite.yaml", text), *FOLDERS, "--device", "cpu",
                       env={"LD_PRELOAD": str(Path("kill.so").resolve()), "STEP": str(step)})
        for name, verdict in verdicts(judge("verify", text)[1]).items():
            assert {"pass": "7 8 9\n", "fail": "1 2 3\n"}[verdict] == \
                Path("gold", name, "result.txt").read_text()
            assert b"1 2 3\n" in contents(f"gold/{name}").values()
        assert bless(text).returncode == 0 and judge("verify", text)[0].returncode == 0
        assert not any("next" in item for item in locked().values())
        if done.returncode == 0:
            break
    assert 8 < step < 49


@pytest.mark.parametrize("output, code, word", [("1 2 3.0\n", 0, "kept"), ("0\n", 2, "refused")])
def test_a_golden_from_elsewhere_is_never_replaced(output, code, word):
    supplied = write("data/result.txt", "1 2 3\n").absolute()
    done = bless(manifest({**entry("a", output), "golden": str(supplied)}))
    assert done.returncode == code and word in done.stdout
    assert contents("data") == {Path("data/result.txt"): b"1 2 3\n"}


def test_each_name_of_a_golden_is_locked():
    text = manifest(entry("a"), entry("b", golden=None))
    Path("gold/b").symlink_to("a")
    assert bless(text).returncode == 0
    write("gold/a/result.txt", "1 2 3.0\n")
    assert verdicts(judge("verify", text)[1]) == {"a": "error", "b": "error"}


def test_init_passes_over_earlier_goldens():
    bless(manifest(entry("a", "4\n")))
    assert Path("gold/a/simverify-earlier").exists()
    assert run("init", "gold").stdout.count("- name:") == 1


FOLDER = "version: 1\nbenchmarks:\n  - {name: a, output: dump}\n"


def test_a_folder_is_blessed_again_and_again_as_a_whole():
    def blessed_and_locked():
        assert judge("verify", FOLDER)[0].returncode != 0
        assert bless(FOLDER).returncode == judge("verify", FOLDER)[0].returncode == 0
        return sorted(locked())

    for name in "a", "b", "step/c":
        write(f"out/dump/{name}", "1\n")
    assert blessed_and_locked() == ["dump/a", "dump/b", "dump/step/c"]
    write("out/dump/step/c", "2\n")
    os.remove("out/dump/b")
    assert blessed_and_locked() == ["dump/a", "dump/step/c"]
    for side in "out", "gold":
        os.remove(f"{side}/dump/a")
    assert blessed_and_locked() == ["dump/step/c"]
    write("gold/dump/empty", "")
    assert blessed_and_locked() == ["dump/step/c"]
    assert len(contents("gold/dump/simverify-earlier")) == 2


def test_a_folder_does_not_replace_a_file():
    write("out/dump/a", "1\n")
    write("gold/dump", "1\n")
    assert "is one file" in bless(FOLDER).stdout and Path("gold/dump").read_text() == "1\n"


@pytest.mark.parametrize("codec, suffix", [
    ("gzip", "gz"), ("zstd", "zst"), ("xz", "xz"), ("bzip2", "bz2")])
def test_a_golden_is_compressed_as_its_name_says(codec, suffix):
    text = FOLDER + f"""  - {{name: b, output: x.npy, golden: x.npy.{suffix}}}
  - {{name: c, output: y.{suffix}, golden: y.npy}}"""
    unpack = {"gzip": gzip.decompress, "xz": lzma.decompress, "bzip2": bz2.decompress,
              "zstd": lambda packed: subprocess.check_output(["zstd", "-d"], input=packed)}[codec]
    packed = [write(f"gold/{name}.{suffix}", CODECS[codec](npy([1])))
              for name in ("x.npy", "dump/x")]
    for values in [1], [2], np.arange(9 << 17 if codec == "zstd" else 99):
        write("out/x.npy", npy(values))
        write("out/dump/x", npy(values))
        write(f"out/y.{suffix}", CODECS[codec](npy(values)))
        assert ("changed " in bless(text).stdout.replace("unchanged", "")) == (values[0] != 1)
        assert judge("verify", text)[0].returncode == 0 and "3 unchanged" in bless(text).stdout
        assert {Path("gold/y.npy").read_bytes(),
                *(unpack(path.read_bytes()) for path in packed)} == {npy(values)}
