"""Writes well-formed inputs for the fuzzer to start from, in a folder for each target."""
import os
import struct
import sys
import tempfile
from pathlib import Path

import numpy as np
from formats import npy, safetensors
from harness import ROOT, run, write
from parboil_files import PROGRAMS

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


def seeds():
    grid = np.arange(6, dtype="f4").reshape(2, 3)
    arrays = [grid, np.asfortranarray(grid, ">c8"), np.zeros(2, "V2"),
              np.ones(2, [("a", "i2", (2,)), ("b", [("c", "f8")])])]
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
        "safetensors": [(safetensors(a=grid, b=grid.astype("i1")), safetensors(a=grid + 1))],
        "bmp": [programs["histo"]],
        "benchmarks": [(f"parboil/{name}", *pair) for name, pair in programs.items()] + [
            (name, "2 2\n1 2.5\n3 4\n", LOG) for name in readers],
        "log": [(LOG, "Assertion failed\n"), "ok 1\n"],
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
                write(corpus / target / f"seed-{number}", b"=|=".join(
                    part.encode() if isinstance(part, str) else part for part in parts))
