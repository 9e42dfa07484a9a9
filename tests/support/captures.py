"""Captures small programs, which are Python scripts that use cuda.py or opencl.py."""
import os
import sys
from pathlib import Path

from harness import BUILD, ROOT, diff, execute, run, write

RUNTIME = {"TEST_RUNTIME": str(BUILD / "tests/libtest-runtime.so"), "OPENBLAS_NUM_THREADS": "1",
           "PYTHONPATH": str(ROOT / "tests/support"), "PYTHONDONTWRITEBYTECODE": "1"}
# What differs between two healthy devices.
OTHER_DEVICE = {"RUNTIME_BASE": "0xC0000000", "RUNTIME_PITCH": "24", "RUNTIME_GARBAGE": "0x3C"}

# Four launches of two kernels. FAULT=N spoils one value of launch N.
PIPELINE = """
def scale(source, target, launch):
    memory(target, 64)[:] = memory(source, 64) * 1.5
    memory(target, 64)[5] += FAULT == str(launch)

def count(source, counts, launch):
    memory(counts, 4, "i4")[:] += np.histogram(memory(source, 64), 4, (0, 200))[0]
    memory(counts, 4, "i4")[0] += FAULT == str(launch)

scale = Kernel("_Z5scalePKfPfi", "PPi", scale, "mul.f32 %f1, %f2, %f3; st.global.f32 [%rd1], %f1;")
count = Kernel("_Z5countPKfPii", "PPi", count, "atom.global.add.u32 %r1, [%rd1], 1;")
first, second, counts = upload(np.arange(1, 65, dtype="f4")), malloc(256), malloc(16)
call("cudaMemset", counts, 0, 16)
scale(first, second, 1)
count(second, counts, 2)
scale(second, first, 3)
count(first, counts, 4)
print(download(first, 64).sum())
"""


def program(text, api="cuda"):
    return [sys.executable, write("program.py", f"from {api} import *\n{text}").resolve()]


def capture(path, text, *options, code=0, api="cuda", under=(), **env):
    done = run("capture", *options, "-o", path, "--", *under, *program(text, api),
               env={**RUNTIME, **env})
    assert done.returncode == code and "Traceback" not in done.stderr, done.stderr
    return done


def judge(text, *options, **env):
    """Captures a golden if there is none, then a run on another device, and compares them."""
    if not Path("golden").exists():
        capture("golden", text)
    capture("output", text, **{**OTHER_DEVICE, **env})
    return diff(*options, "golden", "output")


def shell(command, **env):
    """Runs a command that a report shows."""
    return execute("sh", "-c", command, env={**RUNTIME, "PATH": f"{BUILD}:{os.environ['PATH']}",
                                             **env})


def wrong_fields(report):
    return [item["name"] for item in report["fields"] if item["verdict"] != "pass"]
