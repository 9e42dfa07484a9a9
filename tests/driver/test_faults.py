"""What goes wrong around a `diff`: each ends in a message and the right code, never a pass."""
import os
import resource
from pathlib import Path
from subprocess import PIPE, Popen

import h5py
import numpy as np
import pytest
from harness import BUILD, diff, diff_contents, run, write

ONE = np.ones(4, "f4")


@pytest.mark.parametrize("make, words", [
    (lambda path: None, "missing"), (os.mkdir, "a directory"),
    (lambda path: os.symlink("/dev/zero", path), "a device"), (Path.touch, "empty")])
def test_something_that_is_no_file_of_values(make, words):
    good, odd = write("good", ONE), Path("odd")
    make(odd)
    for paths, verdict in (((good, odd), "fail"), ((odd, good), "error"), ((odd, odd), "error")):
        report = diff("--type", "f32", *paths)
        assert report["verdict"] == verdict and words in report["reason"]


def test_an_unknown_format_names_the_options():
    report = diff_contents(ONE, ONE)
    assert report["verdict"] == "error" and "--reader" in report["reason"]


def replace(path):
    write("new", Path(path).read_bytes()).replace(path)


@pytest.mark.parametrize("changing, code", [("output", 1), ("golden", 2)])
@pytest.mark.parametrize("reader", ["parboil/lbm", "text", "hdf5"])
@pytest.mark.parametrize("change", [
    lambda path: os.truncate(path, 24), lambda path: os.utime(path, (1, 1)), replace, os.remove])
def test_a_file_that_changes_while_it_is_read(changing, code, reader, change):
    for name in ("golden", "output"):
        write(name, "1.0\n" * 30)
        if reader == "hdf5":
            with h5py.File(name, "w") as file:
                file["x"] = ONE
    with Popen([BUILD / "tests/paused", reader, "golden", "output"], stdin=PIPE, stdout=PIPE,
               text=True) as process:
        assert process.stdout.readline() == "opened\n"
        change(changing)
        reason, _ = process.communicate("\n")
    assert process.returncode == code and "changed while it was read" in reason


def test_offsets_beyond_four_gibibytes():
    layout = ["--layout", f"u8 gap[{2**32 + 5}]; f32 x[]", "--exclude", "gap"]
    for name, last in (("golden", 1), ("output", 2)):
        with open(name, "wb") as file:
            file.seek(2**32 + 5)
            file.write(np.float32(last).tobytes())
    assert f"(byte {2**32 + 5}): golden 1, output 2" in diff(*layout, "golden", "output")["reason"]


def test_a_closed_pipe_or_full_device_is_an_error():
    reading, writing = os.pipe()
    os.close(reading)
    for descriptor in (writing, os.open("/dev/full", os.O_WRONLY)):
        done = run("diff", "--type", "f32", write("a", ONE), "a", stdout=descriptor)
        os.close(descriptor)
        assert done.returncode == 2 and "standard output" in done.stderr


def test_a_report_that_does_not_fit_is_not_left_half_written():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = run("diff", "--type=f32", "--json=r.json", write("a", ONE), "a", preexec_fn=limit)
    assert done.returncode == 2 and "r.json" in done.stderr and "pass" not in done.stdout
    assert os.listdir() == ["a"]


@pytest.mark.parametrize("arguments", [["a", "a", "b"], ["./b", "a", "b"], ["a", "b"]])
def test_a_report_never_replaces_an_input(arguments):
    paths = [write(name, ONE) for name in "ab"]
    assert run("diff", "--type", "f32", "--json", *arguments).returncode == 2
    assert [path.read_bytes() for path in paths] == [ONE.tobytes()] * 2


def test_control_characters_do_not_reach_the_terminal():
    name = os.fsdecode(b"caf\xc3\xa9 \x1b[2J\xff")
    done = run("diff", "--type", "f32", write("a", ONE), write(name, ONE + 1))
    assert "café \\x1b[2J\\xff" in done.stdout and "\x1b" not in done.stdout
    assert diff("--type", "f32", "a", name)["output"] == "café \x1b[2J\\xff"


def test_every_command_has_help_with_examples():
    listing = run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    for command in (line.split()[0] for line in listing.splitlines()):
        done = run(command, "--help")
        assert done.returncode == 0 and "Examples" in done.stdout, command
    assert run().returncode == 2
    assert 'did you mean "verify"' in run("verfy").stderr
