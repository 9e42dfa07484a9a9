"""audit lists the planted faults that a tolerance lets pass."""
import json

import h5py
import numpy as np
import pytest

from harness import EXIT, ROOT, run, write

RNG = np.random.default_rng(1)
RANKS = RNG.uniform(0.0005, 0.0015, 4000).astype(np.float32)
SMOOTH = np.linspace(300, 301, 4000, dtype=np.float32)


def audit(*arguments):
    done = run("audit", "--json", "-", *arguments)
    report = json.loads(done.stdout)
    assert done.returncode == EXIT[report["verdict"]]
    return report


def audit_field(values, *options):
    report = audit(write("golden.bin", values), *options)
    return report["verdict"], report["benchmarks"][0]["fields"][0]


def test_the_sample_suite_is_sound():
    report = audit(ROOT / "benchmarks/samples/manifest.yaml", "--golden", ROOT / "golden")
    assert report["verdict"] == "pass"
    for benchmark in report["benchmarks"]:
        assert all(field["caught"] for field in benchmark["fields"]) and benchmark["fields"]


def test_an_absolute_bound_above_the_values_is_a_gross_miss():
    write("gold/ranks.bin", RANKS)
    manifest = write("suite.yaml", """version: 1
benchmarks:
  - {name: loose, type: f32, output: ranks.bin, tolerance: {abs: 0.01}}
  - {name: tight, type: f32, output: ranks.bin, tolerance: {rel: 3e-5}}
  - {name: logged, check: log, log: run.log}
""")
    loose, tight, logged = audit(manifest, "--golden", "gold")["benchmarks"]
    assert (loose["verdict"], tight["verdict"], logged["fields"]) == ("fail", "pass", [])
    assert loose["fields"][0]["caught"] == ["nan"]
    assert loose["fields"][0]["gross"] == ["all-zeros", "zeroed-tail", "bad-lane", "inflated"]
    assert 0.01 <= loose["fields"][0]["smallest_error"] <= 0.0201
    assert tight["fields"][0]["missed"] == []
    assert tight["fields"][0]["smallest_scale"] == pytest.approx(5e-5)
    done = run("audit", manifest, "--golden", "gold")
    assert done.returncode == 1 and "passes when every value is 0" in done.stdout
    assert "1 sound, 1 with gross misses, 0 errors, 1 not audited" in done.stdout
    assert RANKS.tobytes() == open("gold/ranks.bin", "rb").read()


def test_small_misses_are_listed_but_do_not_fail():
    verdict, field = audit_field(SMOOTH, "--type", "f32", "--rel", 0.02)
    assert (verdict, field["missed"]) == ("pass", ["scaled", "shifted", "lost-precision"])


def test_whole_field_bounds_and_outliers_take_part():
    options = ["--type", "f32", "--rel", 0.02]
    assert "scaled" in audit_field(SMOOTH, *options, "--total", 1e-4)[1]["caught"]
    verdict, field = audit_field(SMOOTH, *options, "--outliers", "5%", "--cap-abs", 1000)
    assert (verdict, field["gross"]) == ("fail", ["bad-lane"])


def test_losing_a_negligible_tail_is_not_gross():
    verdict, field = audit_field(np.exp(-np.arange(400) / 10), "--type", "f64", "--peak", 1e-6)
    assert verdict == "pass" and "zeroed-tail" in field["missed"]


@pytest.mark.parametrize("kind, values", [
    ("u8", np.arange(1, 201, dtype=np.uint8)), ("i64", np.arange(-99, 101) * 2**55 + 1),
    ("f16", np.linspace(1, 9, 200).astype(np.float16)), ("f64", RANKS.astype(float))])
def test_an_exact_check_catches_one_step(kind, values):
    verdict, field = audit_field(values, "--type", kind)
    step = np.spacing(values.dtype.type(field["typical"])) if kind[0] == "f" else 1
    assert (verdict, field["missed"]) == ("pass", [])
    assert step / 2 <= field["smallest_error"] <= 2 * step


def test_text_is_spoiled_at_its_printed_precision():
    text = "\n".join(f"{value:.3f}" for value in SMOOTH)
    assert audit_field(text, "--reader", "text")[1]["smallest_error"] == pytest.approx(0.001)
    _, field = audit_field(text, "--reader", "text", "--digits", 2)
    assert field["smallest_error"] == pytest.approx(0.005)


def test_each_field_is_audited_alone():
    with h5py.File("golden.h5", "w") as file:
        file.create_dataset("large", data=SMOOTH.reshape(40, 100), chunks=(7, 30))
        file["small"] = RANKS
    report = audit("golden.h5", "--abs", 0.01)
    large, small = report["benchmarks"][0]["fields"]
    assert large["gross"] == [] and "all-zeros" in small["gross"]


def test_a_golden_of_zeros_proves_nothing():
    assert audit_field(np.zeros(64, np.float32), "--type", "f32")[0] == "fail"


@pytest.mark.parametrize("arguments, message", [
    (["missing.bin", "--type", "f32"], "missing.bin"),
    (["words.txt", "--reader", "text"], "nothing was audited"),
    (["nan.txt", "--reader", "text", "--fail-on-nan"], "fails its own check"),
    (["suite.yaml", "--abs", 1], "sets its own"),
    (["nan.txt", "--golden", "."], "ends in .yaml"),
    (["nan.txt", "--reader", "text", "--json", "nan.txt"], "would replace"),
])
def test_errors(arguments, message):
    write("words.txt", "only words")
    write("nan.txt", "1 nan")
    done = run("audit", *arguments)
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize("bound, verdict", [("--abs=0.01", "fail"), ("--rel=1e-5", "pass")])
def test_row_numbers_hide_no_gross_miss(bound, verdict):
    table = "".join(f"{row} {rank:.6f}\n" for row, rank in enumerate(RANKS))
    found, field = audit_field(table, "--reader", "text", bound)
    assert found == verdict and field["typical"] < 0.0015


def test_the_default_of_the_outputs_reader_is_audited():
    np.save("golden.npy", RANKS / 10)
    report = audit("golden.npy", "--reader", "parboil/stencil")
    assert report["verdict"] == "fail"
    assert "all-zeros" in report["benchmarks"][0]["fields"][0]["gross"]


def test_digits_against_a_binary_golden_is_left_out():
    np.save("g.npy", RANKS)
    report = audit(write("suite.yaml", """version: 1
benchmarks:
  - {name: printed, output: g.npy, reader: text, tolerance: {digits: 1}}
  - {name: exact, output: g.npy}"""))
    assert report["verdict"] == "pass"
    assert [len(benchmark["fields"]) for benchmark in report["benchmarks"]] == [0, 1]


def test_one_output_that_is_left_out_is_listed():
    np.save("printed.npy", RANKS)
    np.save("exact.npy", RANKS)
    manifest = write("suite.yaml", """version: 1
benchmarks:
  - name: both
    outputs: [{output: printed.npy, reader: text, tolerance: {digits: 1}}, exact.npy]""")
    [golden] = audit(manifest)["benchmarks"][0]["not_audited"]
    assert golden.endswith("printed.npy")
    assert "1 sound, 0 with gross misses, 0 errors, 1 not audited" in run("audit", manifest).stdout


def test_members_of_records_are_audited_like_separate_arrays():
    records = np.zeros(4000, [("a", "f4"), ("b", "f4", 3)])
    records["a"], records["b"] = RANKS, SMOOTH[:, None]
    with h5py.File("records.h5", "w") as file:
        file["x"] = records
    with h5py.File("apart.h5", "w") as file:
        file["a"], file["b"] = records["a"], records["b"]
    together, apart = ([{**item, "golden": "", "name": ""} for item in
                        audit(name, "--rel", "0.02")["benchmarks"][0]["fields"]]
                       for name in ("records.h5", "apart.h5"))
    assert len(together) == 2 and together == apart


def test_a_fill_value_is_not_taken_for_a_typical_one():
    with h5py.File("golden.h5", "w") as file:
        file["x"] = np.where(np.arange(4000) % 4, np.float32(1e30), SMOOTH)
        file["x"].attrs["_FillValue"] = np.float32(1e30)
    fields = audit("golden.h5", "--exclude", "*@*")["benchmarks"][0]["fields"]
    assert 300 <= fields[0]["typical"] <= 301
