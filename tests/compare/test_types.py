"""Complex numbers, and the 8-bit floats that have no vector loops."""
import numpy as np
import pytest
from harness import diff, diff_contents, field, write


def complex_diff(golden, output, *options, kind="c128"):
    dtype = {"c64": "c8", "c128": "c16"}[kind]
    return diff_contents(np.array(golden, dtype), np.array(output, dtype), "--type", kind, *options)


@pytest.mark.parametrize("kind, scale",
                         [("c64", 1), ("c128", 1), ("c128", 1e200), ("c128", 1e-200)])
@pytest.mark.parametrize("noise", [2e-4, 1e-3])
def test_atol_and_rtol_agree_with_numpy(kind, scale, noise):
    random = np.random.default_rng(1)
    dtype = {"c64": "c8", "c128": "c16"}[kind]
    golden, error = random.normal(size=(2, 5000, 2)).view("c16")[..., 0] * scale
    golden = golden.astype(dtype)
    output = (golden + noise * error).astype(dtype)
    shares = abs(output.astype("c16") - golden) / (1e-3 * scale + 1e-3 * abs(golden.astype("c16")))
    wrong_parts = (np.repeat(shares > 1, 2) & (output.view(golden.real.dtype) !=
                                               golden.view(golden.real.dtype))).sum()
    report = complex_diff(golden, output, "--atol", 1e-3 * scale, "--rtol", 1e-3, kind=kind)
    assert (wrong_parts > 0) == (noise == 1e-3) and report["mismatches"] == wrong_parts
    assert report["tolerance_used"] == pytest.approx(shares.max())
    assert report["fields"][0]["worst"]["index"] // 2 == shares.argmax()


def test_parts_that_would_each_pass_can_fail_together():
    report = complex_diff([0], [0.75 + 1j], "--atol", 1)
    assert "error 1.25, limit 1 (by modulus)" in report["reason"]
    assert complex_diff([0], [0.75 + 1j], "--atol", 1.25)["verdict"] == "pass"
    assert complex_diff([0], [0.75 + 1j], "--abs", 1)["verdict"] == "pass"


def test_other_bounds_still_go_part_by_part():
    assert complex_diff([1000], [1000 + 0.5j], "--rel", 1e-3)["verdict"] == "fail"
    assert complex_diff([1000], [1000 + 0.5j], "--rtol", 1e-3)["verdict"] == "pass"
    assert complex_diff([0], [0.1 + 5j], "--atol", 1, "--abs", 0.2)["mismatches"] == 1


@pytest.mark.parametrize("special", [np.inf, np.nan])
def test_a_part_that_is_not_finite_excuses_nothing(special):
    golden = [complex(special, 1)]
    assert complex_diff(golden, [complex(special, 2)], "--rtol", 0.5)["mismatches"] == 1
    assert complex_diff([1 + 1j], golden, "--rtol", 1e9)["mismatches"] == 1


def test_real_pairs_against_complex_numbers_go_by_modulus_too():
    np.save("output.npy", np.array([1000 + 1e-4j] * 3, "c8"))
    golden = write("golden", "1000 0\n" * 3)
    assert diff("--reader", "text", "--preset", "torch", golden, "output.npy")["verdict"] == "pass"


def fnuz(fraction_bits, bias):
    exponent, fraction = np.divmod(np.arange(128), 1 << fraction_bits)
    sizes = (fraction / (1 << fraction_bits) + (exponent > 0)) * 2.0**(exponent.clip(1) - bias)
    return np.concatenate([sizes, [np.nan], -sizes[1:]])


@pytest.mark.parametrize("kind, numbers, largest", [
    ("e4m3fnuz", fnuz(3, 8), 240), ("e5m2fnuz", fnuz(2, 16), 57344),
    ("e8m0", np.append(2.0**np.arange(-127, 128), np.nan), 2.0**127)])
def test_every_code_of_the_rare_floats(kind, numbers, largest):
    codes = np.arange(256, dtype="u1")
    assert np.nanmax(numbers) == largest
    np.save("golden.npy", numbers)
    assert diff("--type", kind, "golden.npy", write("codes", codes))["verdict"] == "pass"
    report = diff_contents(codes[1:100], codes[2:101], "--type", kind, "--ulp", 1)
    assert report["verdict"] == "pass" and field(report, "values")["max_ulp_error"] == 1
