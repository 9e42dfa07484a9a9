import numpy as np
import pytest
from formats import npy
from harness import diff_contents, field
from hypothesis import given
from hypothesis import strategies as st

CODES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def with_header(header, data=b""):
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode() + data


@pytest.mark.slow
@given(st.sampled_from(CODES), st.sampled_from("<>"), st.sampled_from("CF"),
       st.sampled_from([(1, 0), (2, 0), (3, 0)]),
       st.lists(st.integers(1, 7), max_size=4) | st.sampled_from([[700, 301], [3, 530, 70]]),
       st.randoms())
def test_storage_does_not_matter_and_values_do(code, order, memory, version, shape, random):
    golden = np.array(np.random.default_rng(1).integers(0, 100, shape), code)
    output = np.array(golden, order + code, order=memory)
    assert diff_contents(npy(golden), npy(output, version))["verdict"] == "pass"

    index = random.randrange(golden.size)
    output[np.unravel_index(index, shape)] = 111
    saved = npy(output, version)
    report = diff_contents(npy(golden), saved)
    worst = field(report, "values")["worst"]
    assert (report["mismatches"], worst["index"]) == (1, index * (2 if code[0] == "c" else 1))
    byte = int(worst["position"].split("byte ")[1].rstrip(")"))
    assert np.frombuffer(saved, order + code, 1, byte)[0] == 111


@pytest.mark.parametrize("memory", "CF")
def test_records_match_by_member_name(memory):
    members = [("id", "<i2"), ("at", [("x", "<f8"), ("y", ">f4")]), ("ok", "?")]
    golden = np.zeros((300, 40), np.dtype(members, align=True))
    golden["at"]["y"] = np.arange(12000).reshape(300, 40)
    output = np.zeros(golden.shape, members[::-1], order=memory)
    output["at"] = golden["at"]
    assert diff_contents(npy(golden), npy(output))["compared"] == 48000
    output["at"]["y"][299, 38] = 0
    output["ok"][0, 0] = True
    report = diff_contents(npy(golden), npy(output), "--abs", "1")
    assert report["mismatches"] == 2 and '"at.y": 1 of 12000' in report["reason"]
    assert "[299, 38]" in report["reason"]


def test_array_members_add_axes():
    golden = np.zeros(3, [("id", "u1"), ("m", "f4", (100, 101))])
    output = golden.copy()
    output["m"][2, 99, 7] = 1
    assert "[2, 99, 7]" in diff_contents(npy(golden), npy(output))["reason"]


@pytest.mark.parametrize("output, words", [
    (npy(np.zeros((3, 2))), "shape 3x2"), (npy(np.zeros(6)), "shape 6"),
    (npy(np.zeros((2, 3), "i8")), "integer"), (npy(np.zeros((2, 3), "c16")), "complex"),
    (npy(np.zeros((2, 3)))[:-1], "too short"), (npy(np.zeros((2, 3))) + b"\0", "too long"),
    (npy(np.zeros((2, 3)))[:20], "header"), (b"\x93NUMPY\4\0\0\0", "version"),
    (b"\x93NUMPY\2\0\xff\xff\xff\xff", "limit"), (b"not an array", "signature"),
    (npy(np.array([{}], object)), "pickled"), (npy(np.zeros(1, "M8[s]")), "not supported"),
    (with_header("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, 4)}" % 2**62), "larger"),
    (with_header("{'descr': '<f8', 'shape': (2, 3)}", bytes(48)), "fortran_order"),
    (with_header("{'descr': " + "[('a', " * 99), "nested")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_a_wrong_or_malformed_output_fails(output, words):
    report = diff_contents(npy(np.zeros((2, 3))), output)
    assert report["verdict"] == "fail" and words in report["reason"]


def test_a_golden_without_values_is_an_error():
    assert diff_contents(npy(np.zeros((0, 3))), npy(np.zeros((0, 3))))["verdict"] == "error"


def test_the_user_names_an_anonymous_type():
    golden, output = (npy(np.array([bits], "<u2").view("V2")) for bits in (0x3F80, 0x3F81))
    assert "--type" in diff_contents(golden, output)["reason"]
    assert diff_contents(golden, output, "--type", "f32")["verdict"] == "error"
    assert diff_contents(golden, output, "--type", "bf16", "--ulp", "1")["verdict"] == "pass"
    assert "output 1.0078125" in diff_contents(golden, output, "--type", "bf16")["reason"]


def test_titles_nested_arrays_and_odd_names():
    kind = np.dtype([(("Mass", "m"), "f4"), ("a", ("i2", (2,)), (3,)), ("it's \"é\"", "u1"),
                     ("p", [("x", "f4"), ("y", "u1", (2,))], (5,))])
    golden = np.zeros((4, 2), kind)
    output = golden.copy(order="F")
    output["a"][3, 1, 2, 0] = output["p"]["y"][1, 0, 4, 1] = output["it's \"é\""][0, 1] = 1
    report = diff_contents(npy(golden), npy(output))
    assert (report["compared"], report["mismatches"]) == (8 * 23, 3)
    for name, place in (("a", "[3, 1, 2, 0]"), ("p.y", "[1, 0, 4, 1]"), ("it's \"é\"", "[0, 1]")):
        assert field(report, name)["worst"]["position"].startswith(place)


def test_strings_match_by_their_text():
    golden = npy(np.array([["größe", ""], ["a\0b", "Ā"]]))
    same = np.array([["größe", ""], ["a\0b", "Ā"]], ">U9", order="F")
    assert diff_contents(golden, npy(same))["verdict"] == "pass"
    assert diff_contents(golden, npy(np.char.encode(same, "utf8")))["verdict"] == "pass"
    same[1, 0] = "a\0c"
    assert diff_contents(golden, npy(same))["mismatches"] == 1
