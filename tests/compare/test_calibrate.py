"""calibrate proposes manifest lines that accept the runs, and little more."""
import json
import textwrap

import h5py
import numpy as np
import pytest

from formats import hdf5
from harness import EXIT, run, verify, write

RNG = np.random.default_rng(1)
POSITIVE = 10 ** RNG.uniform(-3, 3, 3000)
SIGNED = RNG.normal(size=3000)


def noise(size):
    return RNG.uniform(-size, size, 3000)


def save(runs):
    return [write(f"out/{number}.bin", values) for number, values in enumerate(runs)]


def calibrate(runs, *options):
    done = run("calibrate", "--json", "-", *(options or ["--type", "f64"]), *save(runs))
    report = json.loads(done.stdout)
    assert done.returncode == EXIT[report["verdict"]]
    return report


def pasted(lines, outputs, golden, keys=""):
    """The verdicts on the outputs, with the lines pasted into each one's entry."""
    entries = (f"  - name: '{name}'\n    output: '{name}'\n    golden: '../out/{golden}'\n"
               + textwrap.indent(keys + lines, "    ") for name in outputs)
    write("gold/unused", "")
    return verify("version: 1\nbenchmarks:\n" + "".join(entries))[1]["benchmarks"]


@pytest.mark.parametrize("make, bounds", [
    (lambda: POSITIVE * (1 + noise(1e-6)), {"rel": 6e-6}),
    (lambda: SIGNED + noise(1e-6), {"abs": 6e-6}),
    (lambda: POSITIVE**3 * (1 + noise(1e-6)) + noise(1e-9), {"abs", "rel"}),
])
def test_the_bound_follows_the_kind_of_noise(make, bounds):
    field, = calibrate([make() for _ in range(4)])["fields"]
    assert (set(field["tolerance"]) if isinstance(bounds, set) else field["tolerance"]) == bounds
    assert "fails_when_left_out" not in field


def test_pasted_lines_accept_the_runs_and_reject_a_fault():
    def fields(fault=0):
        return np.concatenate([POSITIVE * (1 + noise(1e-6)), SIGNED + noise(1e-4), SIGNED + fault])

    layout = "f64 a[3000]; f64 b[3000]; f64 c[3000]"
    done = run("calibrate", "--layout", layout, "--margin", 2, *save([fields() for _ in range(3)]))
    assert "margin of at least 2" in done.stdout and "each run passes" in done.stdout
    write("out/bad.bin", fields(1e-9))
    *good, bad = pasted(done.stdout, ["0.bin", "2.bin", "bad.bin"], "1.bin", f"layout: {layout}\n")
    assert all(0.3 < benchmark["tolerance_used"] <= 0.5 for benchmark in good)
    assert bad["verdict"] == "fail" and '"c"' in bad["reason"]


def test_awkward_names_keep_their_own_bounds():
    write("out/unused", "")
    for name, fault in ("0", 0), ("1", 0), ("bad-part", 1e-9), ("bad-sibling", 1e-9):
        with h5py.File(f"out/{name}.h5", "w") as file:
            file['x*: "#é'] = SIGNED + noise(1e-5) * (not fault)
            file['x*: "#é.dt'] = 0.5 + fault * (name == "bad-part")
            file['xy: "#é'] = SIGNED + fault * (name == "bad-sibling")
    lines = run("calibrate", "out/0.h5", "out/1.h5").stdout
    assert "takes three runs" in lines
    results = pasted(lines, ["1.h5", "bad-part.h5", "bad-sibling.h5"], "0.h5")
    assert [result["verdict"] for result in results] == ["pass", "fail", "fail"]


def test_text_and_integers():
    assert calibrate(["1.10 0.00 5.00", "1.11 0.01 5.00"], "--reader", "text", "--margin", 1)[
        "fields"][0]["tolerance"] == {"abs": 0.01}
    counts = np.arange(1000, dtype=np.int32)
    assert calibrate([counts, counts + counts % 2 - 1], "--type", "i32")[
        "fields"][0]["tolerance"] == {"abs": 3}


def test_a_run_unlike_the_others_is_named():
    runs = [SIGNED + noise(size) for size in (1e-7, 1e-7, 1e-4, 1e-7)]
    assert calibrate(runs)["fields"][0]["fails_when_left_out"] == ["out/2.bin"]


def test_identical_runs():
    done = run("calibrate", "--type", "f64", *save([SIGNED] * 3))
    assert done.returncode == 0 and "identical" in done.stdout
    assert done.stdout.endswith("tolerance: {abs: 0}\n")


@pytest.mark.parametrize("runs, options, reason", [
    ([noise(1), noise(1)], [], "clock"),
    ([300 + noise(1), 300 + noise(1)], [], "as much as the values"),
    ([SIGNED, np.where(SIGNED > 2, np.nan, SIGNED)], [], "NaN"),
    ([SIGNED, SIGNED[1:]], [], "structure"),
    (["seed a 1", "seed b 1"], ["--reader", "text"], "words take no tolerance"),
])
def test_runs_that_no_golden_can_stand_for(runs, options, reason):
    report = calibrate(runs, *options)
    assert report["verdict"] == "fail" and reason in report["reason"]


@pytest.mark.parametrize("arguments, message", [
    (["out/0.bin"], "too few"), (["out/0.bin", "out/../out/0.bin"], "same file"),
    (["out/0.bin", "missing"], "missing"), (["out/0.bin", "out/1.bin", "--margin", 0.5], "margin"),
    (["out/0.bin", "out/1.bin", "--json", "out/1.bin"], "would replace"), (["x"] * 33, "limit"),
])
def test_errors(arguments, message):
    save([SIGNED] * 2)
    done = run("calibrate", "--type", "f64", *arguments)
    assert done.returncode == 2 and message in done.stderr and not done.stdout


def test_row_numbers_do_not_make_unrelated_runs_alike():
    tables = ["".join(f"{row} {value:.6f}\n" for row, value in enumerate(noise(1))) for _ in "ab"]
    assert calibrate(tables, "--reader", "text")["verdict"] == "fail"


def test_names_with_escapes_can_be_pasted():
    runs = [hdf5(t0=SIGNED, **{name: SIGNED + noise(1e-6) for name in ("t0.5", "a@b", "c\\d[1]")})
            for _ in "ab"]
    lines = run("calibrate", *save(runs)).stdout
    assert [item["verdict"] for item in pasted(lines, ["1.bin"], "0.bin")] == ["pass"]


def test_a_readers_bound_on_the_total_is_calibrated_too():
    runs = ["".join(f"{100000 + 1000 * row + more}\n" for row in range(60)) for more in (0, 200)]
    lines = run("calibrate", "--reader", "parboil/tpacf", *save(runs)).stdout
    assert "total: 0.005" in lines
    assert pasted(lines, ["1.bin"], "0.bin", "reader: parboil/tpacf\n")[0]["verdict"] == "pass"
