"""Each pattern, renaming and shape takes effect or is refused."""
import h5py
import numpy as np
import pytest
from harness import diff, diff_contents, field, write

LAYOUT = ("--layout", "f32 x[2]; f32 y[2]")
GOLDEN, WRONG = np.float32([1, 2, 3, 4]), np.float32([1, 2, 3, 5])


def test_an_exclusion_that_finds_nothing_hides_nothing():
    assert diff_contents(GOLDEN, GOLDEN, *LAYOUT, "--exclude", "z")["compared"] == 4
    assert diff_contents(GOLDEN, WRONG, *LAYOUT, "--exclude", "z")["verdict"] == "fail"


@pytest.mark.parametrize("options, words", [
    (["--include", "z"], "matches no field"),
    (["--field", "z:abs=1"], "matches no field"),
    (["--field", "y:abs=1", "--exclude", "y"], "leaves out"),
    (["--field", "y:abs=1", "--include", "x"], "leaves out"),
    (["--pair", "z=x"], "matches no field"),
    (["--pair", "x=z"], "matches no field"),
    (["--pair", "x=x", "--pair", "x=y"], "paired with both")])
def test_what_would_have_no_effect_is_refused(options, words):
    report = diff_contents(GOLDEN, GOLDEN, *LAYOUT, *options)
    assert report["verdict"] == "error" and words in report["reason"]


def test_a_shape_that_the_other_file_contradicts_is_refused():
    values = np.arange(6, dtype="f4")
    np.save("output.npy", values.reshape(3, 2))
    files = write("golden", values), "output.npy"
    assert diff("--type", "f32", "--shape", "3x2", *files)["verdict"] == "pass"
    report = diff("--type", "f32", "--shape", "2x3", *files)
    assert report["verdict"] == "error" and "cannot apply" in report["reason"]


def test_the_torch_preset_takes_text_for_doubles():
    report = diff_contents("1.0 5.0", "1.0000001 5.0", "--reader", "text", "--preset", "torch")
    assert report["verdict"] == "pass"
    assert field(report, "numbers")["tolerance"] == "atol 1e-07 + rtol 1e-07"


def test_links_alone_are_no_evidence():
    for name in ("golden.h5", "output.h5"):
        with h5py.File(name, "w") as file:
            file["x"] = h5py.SoftLink("/nowhere")
    assert diff("golden.h5", "output.h5")["verdict"] == "error"


def test_a_missing_virtual_source_gets_no_pattern():
    layout = h5py.VirtualLayout((100,), "f4")
    layout[:] = h5py.VirtualSource("gone.h5", "x", shape=(100,))
    with h5py.File("output.h5", "w") as file:
        file.create_virtual_dataset("x", layout)
    np.save("golden.npy", np.zeros(100, "f4"))
    report = diff("golden.npy", "output.h5")
    assert report["verdict"] == "fail" and "pattern" not in report
