"""Writes well-formed inputs for the fuzzer to start from, in a folder for each target."""
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from captures import OTHER_DEVICE, PIPELINE, capture
from formats import CODECS, npy, npz, pnm, safetensors, safetensors_of
from harness import ROOT, run, write
from parboil_files import PROGRAMS
from torch_files import Call, Global, members, tensor, torch, view

LOG = """*** GPGPU-Sim Simulator Version 4.2.0 ***
GPGPU-Sim PTX: pushing kernel 'k' to stream 0
gpu_tot_sim_cycle = 10
gpu_tot_sim_insn = 20
gpu_tot_ipc = 2.0
Printing Output:
1 2 3
Computation Done
XE: 1.5
PASSED
GPGPU-Sim: *** exit detected ***
"""
MANIFEST = """version: 1
defaults: &base {tolerance: {rel: 1e-5, outliers: 1%, cap_abs: 1}}
benchmarks:
  - <<: *base
    name: a
    log: log
    outputs:
      - {output: a, reader: text, ignore_lines: ['^#x{2}'], fields: [{column: 1, digits: 1}]}
      - {output: b, layout: 'u8 x[]', shape: [8, 8], fields: [{field: x, range: 0-1, abs: 1}]}
"""
# Its types come from the PTX, and it stores a pointer.
TRACED = """
def body(count, inside, table):
    memory(inside, 2)[:], memory(table, 1, "u8")[0], memory(total, 1)[0] = 1, inside, 2

total = variable("total", 8)
Kernel("k", ["iP", "P"], body, "ld.param.u64 %rd1, [k_param_0+8]; add.s64 %rd2, %rd1, 4; "
       "@%p1 st.global.v2.f32 [%rd2], {%f1, %f2}; call (r), k;")((2, malloc(8)), malloc(16))
"""


def stored_documents():
    """A lock, a shard's result and a report, from a night with a failure."""
    for name, content in (("a", "1.5 2\n"), ("b", bytes(64)), ("log", LOG)):
        write(f"out/{name}", content)
    folders = [write("suite.yaml", MANIFEST), "--outputs", "out", "--golden", "gold"]
    run("bless", *folders)
    write("out/b", bytes(range(64)))
    run("verify", *folders)
    run("verify", *folders, "--shard", "1/1", "--run-id", "x")
    lock = Path("gold/simverify.lock").read_text().replace('"a"', '"simverify.lock"')
    return [lock], [path.read_bytes() for path in Path("results").rglob("*.json")]


def without_checksums(archive):
    """A stored member with a checksum of 0 is not verified, so the fuzzer can change it."""
    return re.sub(rb"(?s)(PK\x01\x02.{12}).{4}", lambda found: found[1] + bytes(4), archive)


def pickles():
    values = np.arange(12, dtype="f4")
    contents = [{"a": values, 3: [1, 2**63, "x", None, (True, 1.5, 2j), {}], "b": [0.5, 1.5]},
                view(values.view("c8"), 1, [2, 2], [1, 3], conj=True, neg=True),
                [tensor(values.view("u1"), "float4_e2m1fn_x2"), Global("torch.int8")],
                Call("torch._utils._rebuild_parameter", (tensor(values.view("u2"), "uint16"),))]
    return [members(content, protocol)["data.pkl"] for content in contents for protocol in (2, 4)]


def plain_records(text, *options, **env):
    """A capture in the form that the fuzzer's save_capture takes."""
    capture("capture", text, *options, **env)
    rest, plain = Path("capture").read_bytes()[8:], b""
    while rest:
        size = struct.unpack_from("<I", rest, 36)[0]
        plain += rest[:36] + (subprocess.check_output(["zstd", "-d"], input=rest[48:48 + size])
                              if size else b"")
        rest = rest[48 + size:]
    return plain


def captures():
    golden = plain_records(PIPELINE)
    # The same run, as if its code were OpenCL C and its first kernel took structures.
    source = b"#define N (1 + 1)\nenum { M = N * 2 };\ntypedef struct { int a[M]; float2 b; } cell;"
    kernel = b"k\0k\0in\0const float*\0out\0cell*\0n\0int\0"
    start = 36 + struct.unpack_from("<I", golden, 32)[0]
    added = b"".join(struct.pack("<II24xI", kind, 1, len(text)) + text
                     for kind, text in [(2, source), (3, kernel)])
    opencl = golden[:start] + added + golden[start:]
    return [(golden, plain_records(PIPELINE, FAULT="3", **OTHER_DEVICE)), (opencl, opencl),
            (golden, plain_records(PIPELINE, "--results-only")),
            (plain_records(TRACED), plain_records(TRACED, **OTHER_DEVICE))]


def seeds():
    grid = np.arange(6, dtype="f4").reshape(2, 3)
    arrays = [grid, np.asfortranarray(grid, ">c8"), np.zeros(2, "V2"),
              np.ones(2, [("a", "i2", (2,)), ("b", [("c", "f8")])]),
              np.ones((2, 2), [(("t", "s"), ">U2"), ("r", [("x", "u1"), ("y", "S2")], (2,))])]
    images = [pnm(grid.astype("u1"), 9, True, "#c\n") * 2, pnm(np.ones((2, 1, 3)), 999)]
    packed = {"a": {"dtype": "F6_E2M3", "shape": [4], "data_offsets": [0, 3]}}
    programs = {name: (make(value), make(beyond))
                for name, (make, value, _, beyond) in PROGRAMS.items() if len(make(value)) < 999}
    readers = [line.split()[0] for line in run("readers", "*/*").stdout.splitlines()[1:]]
    locks, reports = stored_documents()
    return {
        "layout": [("u8 n; big-endian; i16 x[n][(n+1)%3*2/1-1], y; c64be z[]",
                    b"\1" + bytes(20), b"\1" + struct.pack(">H", 7) + bytes(18))],
        "text": [("duwcb,i2", "# t\ny[3]=1.5D+02, -nan 65. 1,05\r\n18446744073709551617 1e-320\n",
                  "Y[3]=150.1;Infinity .5 1,5\n18446744073709551616 2e-320"), ("", "1 2", "1 3")],
        "npy": [(npy(array), npy(np.flip(array))) for array in arrays],
        "safetensors": [(safetensors(a=grid, b=grid.astype("i1")), safetensors(a=grid + 1)),
                        (safetensors_of(packed, b"abc"), safetensors_of(packed, b"abd"))],
        "npz": [(without_checksums(npz(a=array, b=1)), npz(np.savez_compressed, a=array, b=2))
                for array in arrays],
        "torch": pickles(),
        "pnm": [tuple(images), (images[1], images[1])],
        "input": [*(pack(npy(grid)) for pack in CODECS.values()), *images, npz(a=grid),
                  without_checksums(torch({"a": grid}))],
        "capture": captures(),
        "bmp": [programs["histo"]],
        "benchmarks": [(f"parboil/{name}", *pair) for name, pair in programs.items()] + [
            (name, "2 2\n1 2.5\n3 4\n", LOG) for name in readers],
        "log": [(LOG, "Assertion failed\n"), "ok 1\n"],
        "expression": [(r"^ok(ay)? \d+[^\s[:alpha:]]{1,2}\b|x", "ok 12"),
                       (r"sum is? \w*\.$", "\x1b[1msum i a.")],
        "arguments": ["a 'b c' -o \"d\\\"\" $e 2>&1 >f <g | h"],
        "manifest": [MANIFEST, *(path.read_text()[:3000]
                                 for path in (ROOT / "benchmarks").rglob("*.yaml"))],
        "lock": locks,
        "report": reports,
    }


if __name__ == "__main__":
    corpus = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for target, inputs in seeds().items():
            for number, parts in enumerate(inputs):
                parts = parts if isinstance(parts, tuple) else [parts]
                seed = write(corpus / target / f"seed-{number}", b"=|=".join(
                    part.encode() if isinstance(part, str) else part for part in parts))
                assert seed.stat().st_size <= 16384, f"the fuzzer's -max_len would cut {seed} short"
