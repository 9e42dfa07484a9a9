"""Captures of one large buffer, of which each launch changes the next 1%."""
import os
import subprocess
from pathlib import Path

from captures import RUNTIME, program
from harness import PROGRAM, diff

MIB = 1 << 20
TEXT = """
count, launches = {size} // 4, {launches}
share = count // 100

def step(data, launch):
    part = memory(data, count)[launch % 100 * share:][:share]
    part[:] = (np.random.default_rng(launch).random(share, "f4") + 1) * (1 + 1e-6 * bool(FAULT))
    part[-1] += FAULT == "last" and launch == launches - 1

step = Kernel("_Z4stepPfi", "Pi", step)
data = upload(np.random.default_rng(9999).random(count, "f4"))
for launch in range(launches):
    step(data, launch)
"""


def record(path, size, launches, fault):
    subprocess.run([PROGRAM, "capture", "-o", path, "--",
                    *program(TEXT.format(size=size, launches=launches))],
                   env={**os.environ, **RUNTIME, "FAULT": fault}, check=True)


def capture_rows(measure):
    """The output differs slightly everywhere, and is wrong in its very last value."""
    for mebibytes, launches in (1024, 100), (64, 100), (64, 1000):
        size = mebibytes * MIB
        record("golden", size, launches, "")
        record("output", size, launches, "last")
        os.sync()
        seconds, peak = sorted(measure([PROGRAM, "diff", "golden", "output"]) for _ in range(3))[1]
        report, changed = diff("golden", "output"), launches * size // 100
        if report["mismatches"] != 1 or report["compared"] < 0.999 * changed / 4:
            raise SystemExit(f"expected 1 wrong of {changed // 4} values: {report['reason']}")
        share = Path("golden").stat().st_size / (size + changed)
        yield f"{mebibytes:,}", f"{launches:,}", f"{share:.2f}", f"{seconds:.2f}", f"{peak:.0f}"
