"""The rule for values, against exact arithmetic and on its hard cases."""
import math
from fractions import Fraction

import numpy as np
import oracle
import pytest
from harness import BUILD, diff_contents, execute, field, run
from hypothesis import given, settings
from hypothesis import strategies as st

NAN, INF = math.nan, math.inf


def floats(golden, output, *options, kind="f64", **more):
    dtype = {"f": "<f", "i": "<i", "u": "<u"}[kind[0]] + str(int(kind[1:]) // 8)
    return diff_contents(np.array(golden, dtype), np.array(output, dtype), "--type", kind,
                         *options, **more)


@pytest.mark.slow
def test_vector_loops_agree_with_the_scalar_rule():
    done = execute(BUILD / "tests/simd")
    assert done.returncode == 0, done.stdout
    assert "baseline scalar" in done.stdout


@pytest.mark.slow
def test_vector_loops_agree_on_every_pair_of_bytes_and_at_each_limit():
    done = execute(BUILD / "tests/pairs")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("kind", oracle.TYPES)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32), data=st.data())
def test_the_scalar_rule_agrees_with_exact_arithmetic(kind, seed, data):
    random = np.random.default_rng(seed)
    family = oracle.INTEGERS if kind in oracle.INTEGERS else list(oracle.FLOATS)
    kinds = (kind, data.draw(st.sampled_from([kind] * len(family) + family)))
    modulus = [1 << oracle.width(side) for side in kinds]
    golden_bits = [int(bits) % modulus[0] for bits in random.integers(0, 2**64, 150, "u8")]
    golden = [oracle.decode(kind, bits) for bits in golden_bits]

    def near(number):
        if kind in oracle.INTEGERS:
            return number
        position = oracle.ordinal(kinds[1], number) if math.isfinite(number) else 0
        return abs(position) + (modulus[1] // 2 if position < 0 else 0)

    output_bits = [(near(number) + int(random.integers(-4, 5))) % modulus[1] for number in golden]
    output = [oracle.decode(kinds[1], bits) for bits in output_bits]
    scale = st.sampled_from([2.0**-power for power in (0, 2, 3, 7, 9, 22, 51, 62)])
    bounds = data.draw(st.fixed_dictionaries({}, optional={
        "abs": st.sampled_from([0.25, 1, 3, 1e30]), "rel": scale, "peak": scale,
        "ulp": st.integers(1, 4), "atol": scale, "rtol": scale}))

    report = diff_contents(
        oracle.pack(kind, golden_bits), oracle.pack(kinds[1], output_bits), "--golden-type", kind,
        "--output-type", kinds[1], *(f"--{key}={value!r}" for key, value in bounds.items()),
        env={"SIMVERIFY_ISA": "scalar"})

    peak = max(abs(number) for number in golden if math.isfinite(number))
    wrong = [index for index, pair in enumerate(zip(golden, output))
             if not oracle.passes(kinds, *pair, bounds, peak)]
    values = field(report, "values")
    assert (report["compared"], report["mismatches"]) == (150, len(wrong))
    assert [example["index"] for example in values.get("first", [])] == wrong[:5]
    finite = [pair for pair in zip(golden, output) if all(map(math.isfinite, pair))]
    gaps = [abs(Fraction(found) - Fraction(expected)) for expected, found in finite]
    if max(gaps) < 1e300:
        assert values["max_abs_error"] == pytest.approx(float(max(gaps)), rel=1e-6, abs=0)
        assert values["rms_error"] == pytest.approx(math.hypot(*gaps) / 150**0.5, rel=1e-5, abs=0)
    most_ulps = min(2**64 - 1, max(oracle.ulps(kinds, *pair) for pair in finite))
    assert values["max_ulp_error"] == pytest.approx(most_ulps, rel=1e-15)


@pytest.mark.parametrize("kind, golden, output, options, mismatches", [
    ("f32", [NAN, INF, -INF, 0.0], [-NAN, INF, -INF, -0.0], [], 0),
    ("f32", [1, NAN, INF, INF, 1], [NAN, 1, 1, -INF, INF], ["--abs=1e300", "--ulp=1e15"], 5),
    ("f32", [NAN, 1], [NAN, 1], ["--fail-on-nan"], 1),
    ("f32", [0.0, -0.0, NAN], [-0.0, -0.0, -NAN], ["--signed-zeros"], 1),
    ("f32", [0.0, NAN, NAN], [-0.0, NAN, -NAN], ["--nan-payloads"], 1),
    ("f32", [INF, 1, 2], [INF, 0, 0], ["--peak", "1e-4"], 2),
    ("f32", [-1e-20], [1], ["--abs", "1"], 1),
    ("f64", [-1e-200], [1], ["--abs", "1"], 1),
    ("f32", [1e-20, 0], [3e-20, 1e-45], ["--rel", "0.5"], 2),
    ("f64", [1.7e308], [-1.7e308], ["--rel", "1.5"], 1),
    ("f64", [1.7e308], [-1.7e308], ["--rel", "2"], 0),
    ("f64", [4, 3], [3, 4], ["--rel", "0.25"], 1),
    ("f64", [4], [4.75], ["--abs", "0.5", "--rel", "0.125"], 1),
    ("f64", [4], [5], ["--atol", "0.5", "--rtol", "0.125"], 0),
    ("f32", [-1e-45], [1e-45], ["--ulp", "1"], 1),
    ("f32", [-1e-45], [1e-45], ["--ulp", "2"], 0),
    ("u8", [250], [0], ["--abs", "10"], 1),
    ("u32", [0], [2**32 - 1], ["--abs", "10"], 1),
    ("i64", [-2**63], [2**63 - 1], ["--abs", "10"], 1),
    ("u64", [2**64 - 1], [2**64 - 2], [], 1),
    ("i64", [0], [2**60 + 1], ["--abs", str(2**60)], 1),
])
def test_hard_cases(kind, golden, output, options, mismatches):
    # Repeated, so that whole vectors see them too.
    report = floats(golden * 33, output * 33, *options, kind=kind)
    assert report["mismatches"] == 33 * mismatches


def test_statistics_name_their_positions():
    golden = np.ones(100000)
    golden[[7, 50000]] = 1024, 2.0**-10
    output = golden.copy()
    output[[7, 50000, 99999]] += 1, 2.0**-11, 0.25
    values = field(floats(golden, output, "--abs", "0.125", "--rel", "0.01", kind="f32"), "values")
    assert (values["max_abs_error"], values["max_abs_index"]) == (1, 7)
    assert (values["max_rel_error"], values["max_rel_index"]) == (0.5, 50000)
    assert (values["max_ulp_error"], values["max_ulp_index"]) == (2**22, 50000)
    assert values["tolerance_used"] == 2
    assert values["worst"] == {"index": 99999, "position": "[99999] (byte 399996)", "golden": "1",
                               "output": "1.25", "error": 0.25, "limit": 0.125}


def test_results_do_not_depend_on_threads_or_instruction_set():
    random = np.random.default_rng(3)
    golden = random.normal(size=200001).astype("f4")
    output = golden * random.normal(1, 3e-6, len(golden)).astype("f4")
    reports = [floats(golden, output, "--rel", "1e-5", "--l2", "1", "--total", "1", kind="f32",
                      env={"SIMVERIFY_ISA": isa, "OMP_NUM_THREADS": threads})
               for isa, threads in [("scalar", "1"), ("baseline", "3"), ("", "2"), ("", "7")]]
    sums = [field(report, "values").pop("rms_error") for report in reports]
    assert sums == pytest.approx(sums[:1] * 4, rel=1e-5)
    assert reports[0]["mismatches"] > 0 and reports == reports[:1] * 4


@pytest.mark.parametrize("position", [0, 1023, 1024, 32767, 32768, 65535, 65536, 70000])
def test_one_wrong_value_at_an_edge_is_found(position):
    golden = np.linspace(1, 2, 70001, dtype="f4")
    output = np.nextafter(golden, np.float32(3))
    output[position] = np.nextafter(output[position], np.float32(3))
    report = floats(golden, output, "--ulp", "1", kind="f32")
    assert (report["mismatches"], field(report, "values")["worst"]["index"]) == (1, position)


@pytest.mark.parametrize("bound, error", [("total", 1 / 14), ("mean", 1), ("l2", (5 / 100)**0.5)])
def test_bounds_on_a_whole_field_hold_in_addition(bound, error):
    def judged(limit, *options):
        return floats([6, 8, 0], [8, 7, 0], f"--{bound}", limit, *options)

    report = judged(error * 1.001, "--abs", "2")
    assert report["verdict"] == "pass"
    assert field(report, "values")[f"{bound}_error"] == pytest.approx(error)
    assert bound in judged(error * 0.999, "--abs", "2")["reason"]
    assert judged(10, "--abs", "1")["verdict"] == "fail"


def test_a_total_is_summed_without_rounding_or_overflow():
    golden, options = [1e308, 1e308, 1, -1e308, -1e308], ["--abs", "1", "--total", "0.25"]
    assert floats(golden, golden[:2] + [1.25] + golden[3:], *options)["verdict"] == "pass"
    assert floats(golden, golden[:2] + [0.5] + golden[3:], *options)["verdict"] == "fail"


@pytest.mark.parametrize("output, allowance, verdict", [
    ([1.5, 1.5], "2", "pass"), ([1.5, 1.5], "2%", "pass"), ([1.5, 1.5], "1", "fail"),
    ([1.5, 1.5], "1.9%", "fail"), ([1.5, 1.6], "2", "fail"), ([1, NAN], "2", "fail")])
def test_outliers_stay_within_their_count_and_cap(output, allowance, verdict):
    report = floats([1] * 100, output + [1] * 98, "--outliers", allowance, "--cap-abs", "0.5")
    assert report["verdict"] == verdict
    assert "outliers are allowed" in report["notes"][0]
    assert report.get("outliers", 0) == (2 if verdict == "pass" else 0)


def test_bounds_by_field_and_by_range():
    golden, output = np.zeros(8, "f4"), np.array([3, 3, 1, 1, 1, 2, 2, 2], "f4")
    options = ["--layout", "f32 a[4]; f32 b[4]", "--abs", "1", "--field", "b:abs=2"]
    assert diff_contents(golden, output, *options)["mismatches"] == 2
    assert diff_contents(golden, output, *options, "--field", "a:range=1-,abs=3")["mismatches"] == 1
    assert diff_contents(golden, output, *options, "--field=a:range=0-1,abs=3")["verdict"] == "pass"
    for override in ("c:abs=1", "a:range=4,abs=1", "a:range=0,mean=1", "a:", "a:abs=-1"):
        assert diff_contents(golden, golden, *options, "--field", override)["verdict"] == "error"


@pytest.mark.parametrize("options", [
    ["--abs", "-1"], ["--rel", "nan"], ["--peak", "inf"], ["--abs", "1e999"], ["--abs", "0x1"],
    ["--abs", "1,5"], ["--abs", ""], ["--ulp", "1.5"], ["--digits", "1"], ["--outliers", "1"],
    ["--cap-abs", "1"], ["--outliers", "100%", "--cap-abs", "1"], ["--preset", "numpy"],
    ["--preset", "torch", "--atol", "1"], ["--shape", "2x2"], ["--absolute", "1"]])
def test_a_bad_option_is_an_error(options):
    assert floats([1], [1], *options)["verdict"] == "error"


def test_an_instruction_set_that_is_absent_is_an_error():
    done = run("--version", env={"SIMVERIFY_ISA": "mmx"})
    assert done.returncode == 2 and "baseline" in done.stderr


def test_a_later_bound_for_a_field_replaces_a_range():
    def verdict(*fields):
        options = [f"--field=values:{bounds}" for bounds in fields]
        return diff_contents(np.zeros(4), np.eye(4)[3], "--type", "f64", *options)["verdict"]

    assert verdict("abs=0", "range=3,abs=1") == "pass"
    assert verdict("range=3,abs=1", "abs=0") == "fail"
    assert verdict("abs=1,fail_on_nan=false") == "error"


@pytest.mark.parametrize("golden, output, key, largest", [
    ([2e38, 3e38], [-2e38, -3e38], "max_abs_error", 6e38),
    ([2.0**-130, 2.0**-145], [1, 1], "max_rel_error", 2.0**145)])
def test_errors_beyond_float32_are_still_ranked(golden, output, key, largest):
    report = diff_contents(np.float32(golden), np.float32(output), "--type", "f32")
    assert report["fields"][0][key] == pytest.approx(largest)
