"""Runs the built program for the tests."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SIMVERIFY_BUILD", ROOT / "build"))
PROGRAM = BUILD / "simverify"
EXIT = {"pass": 0, "fail": 1, "error": 2}
SANITIZED = "-fsanitize" in (BUILD / "flags").read_text()

# A sanitizer's own exit code is 1, which would read as "fail".
os.environ["ASAN_OPTIONS"] = f"exitcode=99:suppressions='{ROOT}/tests/support/asan.supp'"
os.environ["UBSAN_OPTIONS"] = "exitcode=99:print_stacktrace=1"
for inherited in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "BUG", "SIMVERIFY_ISA"):
    os.environ.pop(inherited, None)


def execute(*command, env=None, timeout=300, **options):
    """Runs any command. `env` adds to the environment."""
    options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})},
                          stderr=subprocess.PIPE, text=True, errors="replace", timeout=timeout,
                          **options)
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def run(*arguments, **options):
    return execute(PROGRAM, *arguments, **options)


def diff(*arguments, **options):
    """The JSON of `simverify diff`, which must agree with its exit code."""
    done = run("diff", "--json", "-", *arguments, **options)
    report = json.loads(done.stdout)
    assert done.returncode == EXIT[report["verdict"]], done.stderr
    assert ("reason" in report) == (report["verdict"] != "pass")
    assert "ended by signal" not in report.get("reason", "")
    return report


def write(path, content):
    """Writes text, bytes or an array's raw bytes, and returns the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, (np.ndarray, np.generic)):
        content = content.tobytes()
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def diff_contents(golden, output, *arguments, **options):
    """Compares two contents, as files in the working directory."""
    return diff(*arguments, write("golden", golden), write("output", output), **options)


def verify(manifest, *arguments, **options):
    """Verifies a manifest's text over out/ and gold/. Returns the process and report.json."""
    done = run("verify", write("suite.yaml", manifest), "--outputs", "out", "--golden", "gold",
               *arguments, **options)
    report = json.loads(Path("results/report.json").read_text())
    assert done.returncode == EXIT[report["verdict"]], done.stderr
    return done, report


def field(report, name):
    return next(item for item in report["fields"] if item["name"] == name)
