"""Times `simverify verify` on 1,000 and on 10,000 small benchmarks, each with a log."""
import json
import os
import struct
import subprocess
import tempfile
import time
from pathlib import Path

PROGRAM = Path(os.environ.get("SIMVERIFY_BUILD", "build")).resolve() / "simverify"
VALUES = 256


def make_suite(folder, count):
    """The last benchmark's last value is wrong."""
    lines = ["version: 1", "benchmarks:"]
    for side in ("out", "gold"):
        (folder / side).mkdir()
    for number in range(count):
        golden = [float(number + index + 1) for index in range(VALUES)]
        output = [value * (1 + 1e-6) for value in golden]
        output[-1] *= 2 if number == count - 1 else 1
        for side, values in (("gold", golden), ("out", output)):
            (folder / side / f"{number}.bin").write_bytes(struct.pack(f"{VALUES}f", *values))
        (folder / "out" / f"{number}.log").write_text("done\n")
        lines.append(f"  - {{name: b{number}, type: f32, output: {number}.bin, log: {number}.log, "
                     "tolerance: {rel: 1e-5}}")
    (folder / "suite.yaml").write_text("\n".join(lines) + "\n")


def measure(count, repeats=3):
    """The best wall time in seconds, and the CPU time of that run."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_suite(folder, count)
        times = []
        for _ in range(repeats):
            began, used = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run([PROGRAM, "verify", "suite.yaml", "--outputs=out", "--golden=gold"],
                           cwd=folder, stdout=subprocess.DEVNULL, check=False)
            times.append((time.perf_counter() - began, sum(os.times()[2:4]) - used))
        summary = json.loads((folder / "results" / "report.json").read_text())["summary"]
        assert (summary["pass"], summary["fail"]) == (count - 1, 1), summary
        return min(times)


def main():
    for count in (1000, 10000):
        wall, cpu = measure(count)
        print(f"verify, {count:6,} benchmarks: {wall:6.2f} s, {cpu:6.2f} s of CPU")


if __name__ == "__main__":
    main()
