import os
import zipfile
from collections import OrderedDict

import numpy as np
import pytest
from formats import npy, npz, safetensors_of
from harness import diff_contents, field
from hypothesis import given
from hypothesis import strategies as st
from torch_files import STORAGES, Call, Global, archive, members, tensor, torch, view

VALUES = np.arange(12, dtype="f4")


@pytest.mark.parametrize("code, dtype", [*((code, None) for code in STORAGES), ("u2", "uint16"),
                                         ("u4", "uint32"), ("u8", "uint64")])
def test_types(code, dtype):
    array = (VALUES * 9).astype(code).reshape(3, 4)
    assert diff_contents(npy(array), torch(tensor(array, dtype)))["verdict"] == "pass"
    assert diff_contents(npy(array), torch(tensor(array[::-1], dtype)))["verdict"] == "fail"


@pytest.mark.parametrize("dtype, name, bits, values", [
    ("float8_e4m3fn", "F8_E4M3", [0x38, 0xFE, 0x7F], [1, -448, np.nan]),
    ("float8_e5m2", "F8_E5M2", [0x3C, 0xFB, 0x7C], [1, -57344, np.inf]),
    ("float8_e4m3fnuz", "F8_E4M3FNUZ", [0x40, 0xFF, 0x80, 1], [1, -240, np.nan, 2**-10]),
    ("float8_e5m2fnuz", "F8_E5M2FNUZ", [0x40, 0xFF, 0x80, 1], [1, -57344, np.nan, 2**-17]),
    ("float8_e8m0fnu", "F8_E8M0", [127, 254, 255, 0], [1, 2.0**127, np.nan, 2**-127])])
def test_eight_bit_floats_are_numbers_here_and_in_safetensors(dtype, name, bits, values):
    header = {"x": {"dtype": name, "shape": [len(bits)], "data_offsets": [0, len(bits)]}}
    for content in torch(tensor(np.array(bits, "u1"), dtype)), safetensors_of(header, bytes(bits)):
        assert diff_contents(npy(values), content)["verdict"] == "pass"
        assert diff_contents(npy([2] + values[1:]), content)["mismatches"] == 1


def test_packed_floats_are_exact_bytes_with_a_type_and_a_shape():
    def packed(name, shape, data=b"abc"):
        return safetensors_of({"x": {"dtype": name, "shape": shape, "data_offsets": [0, 3]}}, data)

    golden = torch({"x": tensor(np.frombuffer(b"abc", "u1").reshape(3, 1), "float4_e2m1fn_x2")})
    assert diff_contents(golden, packed("F4", [3, 2]))["verdict"] == "pass"
    for output in packed("F4", [3, 2], b"abd"), packed("F4", [2, 3]), packed("F6_E2M3", [4]):
        assert diff_contents(golden, output, "--abs", "9")["verdict"] == "fail"
    assert diff_contents(packed("F6_E3M2", [4]), packed("F6_E2M3", [4]))["verdict"] == "fail"


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(1, 6) | st.sampled_from([70, 600]),
                          st.integers(0, 5) | st.sampled_from([70, 600, 4001])), max_size=3)
       .filter(lambda axes: np.prod([size for size, _ in axes]) < 10**6),
       st.integers(0, 9), st.sampled_from(["i2", "f4", "c8"]), st.booleans(), st.booleans())
def test_any_view_reads_as_numpy_reads_it(axes, offset, code, neg, conj):
    sizes, strides = zip(*axes) if axes else ((), ())
    count = offset + 1 + sum((size - 1) * stride for size, stride in axes)
    storage = (np.arange(count) % 9973 * (1 + 2j if code == "c8" else 1)).astype(code)
    seen = np.lib.stride_tricks.as_strided(storage[offset:], sizes,
                                           [stride * storage.itemsize for stride in strides])
    expected = np.array((-1 if neg else 1) * (seen.conj() if conj else seen), code, order="C")
    output = torch(view(storage, offset, sizes, strides, neg=neg, conj=conj))
    assert diff_contents(npy(expected), output)["verdict"] == "pass"
    expected.flat[-1] += 1
    assert diff_contents(npy(expected), output)["mismatches"] == 1


def checkpoint(**changes):
    state = OrderedDict([("fc.weight", Call("torch._utils._rebuild_parameter",
                                            (VALUES, True, OrderedDict())))])
    state._metadata = {"": {"version": 1}}
    return {"model": state, "epoch": -3, "seed": 2**64 - 1, "losses": [0.5, 0.25], "z": 1 + 2j,
            "steps": {7: (VALUES, True)}, "name": "größe", "best": None, "hooks": {},
            "size": Call("torch.Size", ((2, 3),)), "dtype": Global("torch.float32"), **changes}


@pytest.mark.parametrize("protocol", [2, 4])
def test_nested_values_are_named_by_their_keys(protocol):
    golden = npz(**{"model.fc.weight": VALUES, "epoch": -3, "seed": np.uint64(2**64 - 1),
                    "losses": [0.5, 0.25], "z": 1 + 2j, "steps.7.0": VALUES, "steps.7.1": True,
                    "name": "größe", "size": [2, 3], "dtype": "torch.float32"})
    output = archive(members(checkpoint(), protocol), zipfile.ZIP_DEFLATED)
    report = diff_contents(golden, output, "--exclude", "best")
    assert (report["verdict"], report["compared"]) == ("pass", 35)


@pytest.mark.parametrize("name, value", [
    ("epoch", 4), ("seed", 2**64 - 2), ("losses", [0.5]), ("z", 1 - 2j), ("name", "grosse"),
    ("best", "None"), ("best", 0), ("hooks", []), ("extra", {}), ("dtype", Global("torch.int8"))])
def test_every_plain_value_is_judged(name, value):
    report = diff_contents(torch(checkpoint()), torch(checkpoint(**{name: value})))
    assert report["verdict"] == field(report, name)["verdict"] == "fail"


def test_big_endian_storage():
    parts = {**members(VALUES.byteswap()), "byteorder": "big"}
    assert diff_contents(npy(VALUES), archive(parts))["verdict"] == "pass"


def doubling(levels):
    content = [VALUES[:0]]
    for _ in range(levels):
        content = [content, content]
    return content


def with_pickle(program):
    return archive({**members(VALUES), "data.pkl": program})


@pytest.mark.parametrize("content, words", [
    (torch(Call("os.mkdir", ("ran",))), "os.mkdir"),
    (torch({"x": Call("torch._utils._rebuild_qtensor", ())}), "_rebuild_qtensor"),
    (torch(Call("torch.float32", ())), "not supported"), (torch({1.5: 1}), "key"),
    (torch({"a.b": 1, "a": {"b": 2}}), "two fields"), (torch(2**64), "64 bits"),
    (torch(view(VALUES, 1, [12], [1])), "outside"), (torch(view(VALUES, 0, [2], [-1])), "outside"),
    (torch(view(VALUES, 0, [5], [2**62])), "outside"),
    (torch(view(VALUES, 0, [2**40], [0])), "limit"),
    (torch(tensor(VALUES, other=True)), "metadata"), (torch(doubling(40)), "limit"),
    (archive({**members(VALUES), "data/0": bytes(44)}), "another size"),
    (archive({"data.pkl": members(VALUES)["data.pkl"]}), "lacks"),
    (archive({**members(VALUES), "byteorder": "middle"}), "byte order"),
    (with_pickle(b"\x80\2]q\0h\0a."), "holds itself"), (with_pickle(b"\x80\2K\1"), "cut short"),
    (with_pickle(b"(ios\nmkdir\n."), "opcode 0x69"), (with_pickle(b"K\1K\2."), "one object"),
    (with_pickle(b"h\5."), "never held"), (with_pickle(b"t."), "mark")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_anything_else_is_refused_and_never_run(content, words):
    report = diff_contents(torch(VALUES), content)
    assert report["verdict"] == "fail" and words in report["reason"]
    assert not os.path.exists("ran")
