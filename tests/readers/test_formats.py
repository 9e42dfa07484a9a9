"""safetensors, a golden and an output in different formats, and `inspect`."""
import itertools
import json
import struct

import numpy as np
import pytest
from formats import hdf5, npy, npz, safetensors, safetensors_of, text
from harness import diff_contents, field, run, verify, write
from torch_files import torch

GRID = np.arange(12, dtype="f4").reshape(3, 4) / 8
FORMATS = {
    "raw": (np.ndarray.tobytes, ["type", "f32"]),
    "counted": (lambda array: struct.pack("<I", array.size) + array.tobytes(),
                ["layout", "u32 n; f32 x[n]"]),
    "text": (text, ["reader", "text"]),
    "npy": (lambda array: npy(np.asfortranarray(array, ">f8")), None),
    "safetensors": (lambda array: safetensors(weights=array), None),
    "npz": (lambda array: npz(x=array), None),
    "torch": (torch, None),
    "hdf5": (lambda array: hdf5(**{"run/result": array}), None),
}


@pytest.mark.parametrize("golden, output", itertools.permutations(FORMATS, 2))
def test_any_two_formats(golden, output):
    options = [f"--{side}-{FORMATS[name][1][0]}={FORMATS[name][1][1]}"
               for side, name in (("golden", golden), ("output", output)) if FORMATS[name][1]]

    def judge(array):
        return diff_contents(FORMATS[golden][0](GRID), FORMATS[output][0](array), *options)

    wrong = GRID.copy()
    wrong[2, 1] = 7
    assert (judge(GRID)["verdict"], judge(GRID)["compared"]) == ("pass", 12)
    assert judge(wrong)["fields"][-1]["worst"]["index"] == 9
    assert judge(GRID[:2])["verdict"] == "fail"
    shapes_are_stated = not FORMATS[golden][1] and not FORMATS[output][1]
    assert judge(GRID.reshape(4, 3))["verdict"] == ("fail" if shapes_are_stated else "pass")


def test_a_layout_states_a_shape_of_two_dimensions():
    assert diff_contents(npy(GRID), GRID, "--layout", "f32 x[3][4]")["verdict"] == "pass"
    assert "shape 4x3" in diff_contents(npy(GRID), GRID, "--layout", "f32 x[4][3]")["reason"]
    assert "integer" in diff_contents(npy(GRID), GRID, "--type", "i32")["reason"]


def test_fields_pair_by_name_or_as_told():
    output = struct.pack("<I", 12) + GRID.tobytes() + (GRID + 1.001).tobytes()

    def judge(golden, *options):
        return diff_contents(golden, output, "--reader", "parboil/mri-q", *options)

    assert judge(hdf5(real=GRID, imag=GRID + 1))["verdict"] == "pass"
    assert "missing from the output" in judge(hdf5(re=GRID, im=GRID + 1))["reason"]
    renamed = safetensors(re=GRID, im=GRID + 1)
    assert judge(renamed, "--pair", "re=real", "--pair", "im=imag")["verdict"] == "pass"
    assert judge(renamed, "--pair", "re=imag", "--pair", "im=real")["mismatches"] == 24
    assert judge(renamed, "--pair", "re=real")["verdict"] == "fail"
    assert judge(renamed, "--pair", "absent=real")["verdict"] == "error"


def test_one_dataset_of_several_against_a_raw_dump():
    golden = hdf5(a=GRID, b=GRID + 1)
    assert diff_contents(golden, GRID, "--type", "f32")["verdict"] == "fail"
    report = diff_contents(golden, GRID, "--type", "f32", "--include", "/a")
    assert (report["verdict"], report["excluded"]) == ("pass", ["/b"])


def test_large_integers_stay_exact_between_text_and_binary():
    golden = npy(np.array([2**63 + 1], "u8"))
    for number, verdict in ((2**63 + 1, "pass"), (2**63, "fail")):
        assert diff_contents(golden, str(number), "--reader", "text")["verdict"] == verdict


@pytest.mark.parametrize("kind, inside, beyond", [
    ("f2", 1025, 1026), ("f4", 1024.0012, 1024.0015), ("f8", 1024.0001, 1024.00011),
    ("i4", 1024, 1025)])
def test_pytorchs_defaults_follow_the_type(kind, inside, beyond):
    golden = npy(np.array([1024], kind[0] + "8"))
    for value, verdict in ((inside, "pass"), (beyond, "fail")):
        report = diff_contents(golden, npy(np.array([value], kind)), "--preset", "torch")
        assert report["verdict"] == verdict


def test_a_manifest_mixes_formats():
    write("gold/a.safetensors", safetensors(x=GRID, y=GRID))
    write("out/a.bin", GRID.tobytes() * 2)
    _, report = verify("""
version: 1
benchmarks:
  - name: a
    golden: a.safetensors
    output: a.bin
    output_layout: f32 p[12]; f32 q[12]
    pair: [x=p, y=q]
    tolerance: {preset: torch}
""")
    assert (report["verdict"], report["benchmarks"][0]["compared"]) == ("pass", 24)


def tensor(begin, end, dtype="F32", shape=(1,)):
    return {"dtype": dtype, "shape": shape, "data_offsets": [begin, end]}


def test_safetensors_small_floats_scalars_and_empty_tensors():
    header = {"b": tensor(0, 2, "BF16", []), "e": tensor(2, 3, "F8_E4M3"),
              "none": tensor(3, 3, shape=[0, 5]), "flag": tensor(3, 4, "BOOL")}
    golden, output = (safetensors_of(header, b"\x80\x3f" + end) for end in (b"\x7e\1", b"\x7d\0"))
    report = diff_contents(golden, output, "--abs", "1")
    assert (report["compared"], report["mismatches"]) == (3, 2)
    assert field(report, "e")["worst"]["golden"] == "448"


@pytest.mark.parametrize("header, size, words", [
    ({"a": tensor(0, 4)}, 3, "too short"), ({"a": tensor(0, 4)}, 5, "too long"),
    ({"a": tensor(4, 8)}, 8, "gap"), ({"a": tensor(0, 4), "b": tensor(2, 6)}, 6, "overlaps"),
    ({"a": tensor(0, 8)}, 8, "shape"), ({"a": tensor(0, 0, shape=[2**62, 4])}, 0, "shape"),
    ({"a": tensor(4, 0)}, 4, "rising"), ({"a": tensor(0, 4, "F3")}, 4, "F3"),
    ('{"a": 1, "a": 2}', 0, "duplicate"), ('{"a": ' + "[" * 9999, 0, "depth")],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "")
def test_a_malformed_safetensors_file(header, size, words):
    good, bad = safetensors(a=np.zeros(1, "f4")), safetensors_of(header, bytes(size))
    report = diff_contents(good, bad)
    assert report["verdict"] == "fail" and words in report["reason"]
    assert diff_contents(bad, good)["verdict"] == "error"


def test_a_safetensors_header_may_be_any_json():
    header = {"__metadata__": {"device": "H100\0"}, "a": tensor(0, 4)}
    indented = json.dumps(header, indent="\t")
    for spelt in indented, indented.replace("\n", "\r\n"):
        assert diff_contents(npy([0.0]), safetensors_of(spelt, bytes(4)))["verdict"] == "pass"


def test_inspect_counts_and_ranges():
    values = np.array([[np.nan, -np.inf, 0], [-0.0, -2.5, 7]], "f4")
    path = write("a", hdf5(x=values, big=np.array([2**64 - 1], "u8")))
    listed = json.loads(run("inspect", "--json", "-", path).stdout)
    assert field(listed, "/x") == {"name": "/x", "type": "f32", "shape": [2, 3], "values": 6,
                                   "min": "-2.5", "max": "7", "nan": 1, "inf": 1, "zeros": 2}
    assert (listed["version"], field(listed, "/big")["max"]) == (1, str(2**64 - 1))
    row = run("inspect", "--reader", "text", write("t", "x = 1.5 nan\n")).stdout.splitlines()[1]
    assert row.split() == ["numbers", "text", "2", "2", "1.5", "1.5", "1", "0", "0"]
    done = run("inspect", "--type", "f64", write("short", bytes(9)))
    assert done.returncode == 2 and "short" in done.stderr


@pytest.mark.parametrize("spelling", ["%f", "%e", "%g", "%.2f"])
@pytest.mark.parametrize("size", [0.5, 1e4])
def test_an_output_does_not_choose_its_own_digits(spelling, size):
    golden = (size * np.random.default_rng(0).uniform(-1, 1, 500)).astype("f4")
    for output, expected in ((golden, "pass"), (0 * golden, "fail"), (1.2 * golden, "fail")):
        printed = "".join(spelling % value + "\n" for value in output)
        report = diff_contents(npy(golden), printed, "--reader", "text", "--digits", 1)
        assert report["verdict"] == expected


def test_a_golden_of_zeros_does_not_let_the_output_choose_its_digits():
    for printed, expected in (("0 0", "pass"), ("1e9 1e9", "fail"), ("1 1", "fail")):
        report = diff_contents(npy(np.zeros(2)), printed, "--reader", "text", "--digits", 1)
        assert report["verdict"] == expected


def test_a_title_above_numbers_is_named_as_the_cause():
    report = diff_contents(npy(np.arange(3.0)), "# x\n0 1 2\n", "--reader", "text")
    assert (report["verdict"], report["compared"]) == ("fail", 3)
    assert "--ignore-lines" in report["reason"]


def test_a_pair_carries_its_members():
    record = np.ones(2, [("x", "f4"), ("y", "f4")])
    golden, output = hdf5(**{"a/t": record}), hdf5(**{"b/s": record})
    assert diff_contents(golden, output, "--pair", "a=b", "--pair", "a/t=b/s")["verdict"] == "pass"
    assert diff_contents(golden, output, "--pair", "a=b")["verdict"] == "fail"
    assert diff_contents(golden, golden, "--pair", "a*=b")["verdict"] == "error"


def test_complex_ranges_and_shapes_count_elements():
    golden = np.ones(20, "c8")
    output = golden.copy()
    output[7] += 0.5j
    for indices, expected in (("7", "pass"), ("8-", "fail"), ("0-6", "fail"), ("20-", "error")):
        bounds = f"values:range={indices},abs=1"
        report = diff_contents(golden, output, "--type", "c64", "--field", bounds)
        assert report["verdict"] == expected
    report = diff_contents(golden, output, "--type", "c64", "--shape", "4x5")
    assert "[1, 2] imaginary part" in report["reason"]
