"""Faults in models of real kernels, on sparse and repetitive data, get no wrong lead."""
import numpy as np
import pytest

from harness import diff, verify, write

RNG = np.random.default_rng(7)
ROUGH = RNG.uniform(1, 9, 4096).astype("f4")
INDEX = np.arange(4096)


def save(golden, output):
    for path, values in ("gold/x.npy", golden), ("out/x.npy", output):
        np.save(write(path, ""), np.asarray(values, "f4"))


def diagnosed(golden, output, *options):
    save(golden, output)
    report = diff("gold/x.npy", "out/x.npy", "--rel", 1e-5, *options)
    return report["pattern"], report["evidence"]


def under_log(log, golden, output):
    write("out/log", log)
    save(golden, output)
    _, report = verify("version: 1\nbenchmarks: [{name: a, output: x.npy, log: log}]")
    return report["benchmarks"][0]["outputs"][0]


def gpgpu_sim(*launches):
    lines = [f"GPGPU-Sim PTX: pushing kernel 'k' to stream 0, gridDim= ({grid},1) "
             f"blockDim = ({block},1) \n" for grid, block in launches]
    return "".join(lines) + "GPGPU-Sim: *** exit detected ***\n"


def spoilt(where):
    return ROUGH + where * RNG.uniform(1, 2, ROUGH.size)


def heat(barrier):
    """Without its barrier, each warp of two rows reads what the one before has just written."""
    now = 323 + ROUGH.reshape(-1, 16) / 9
    for _ in range(3):
        old = now.copy() if barrier else now
        for row in range(2, len(now) - 2, 2):
            now[row:row + 2] += (old[row - 1:row + 1] + old[row + 1:row + 3]
                                 - 2 * old[row:row + 2]) / 5
    return now.ravel()


def test_a_missing_barrier_is_not_put_down_to_precision():
    pattern, evidence = diagnosed(heat(True), heat(False))
    assert pattern != "precision" and "precision" not in evidence and "tolerance" not in evidence


@pytest.mark.parametrize("bias", [0, -0.6, -1.1])
@pytest.mark.parametrize("smooth", [False, True])
def test_a_zeroed_lane_after_a_relu_is_a_lane(bias, smooth):
    size = 16384
    inputs = 1.5 * np.sin(np.arange(size) / 47) if smooth else RNG.normal(size=size)
    golden = np.maximum(inputs + bias, 0)
    pattern, evidence = diagnosed(golden, golden * (np.arange(size) % 32 != 19))
    assert pattern == "lane" and "lane 19 of each warp" in evidence


@pytest.mark.parametrize("where", [INDEX % 32 == 5, INDEX // 256 == 3])
def test_places_that_the_data_chose_are_no_lead(where):
    golden = ROUGH * where
    assert diagnosed(golden, spoilt(1) * where)[0] == "scattered"
    pattern, evidence = diagnosed(golden, 2 * golden)
    assert pattern == "scaled" and "they are" not in evidence


@pytest.mark.parametrize("golden, output", [
    (np.full(4096, 323.15), np.full(4096, 323.0)),
    (np.where(INDEX % 7, 0.3, 0.7), np.where(INDEX % 7, 0.25, 0.75)),
    (323 + ROUGH / 9, 323.25 + ROUGH / 9),
])
def test_a_few_repeated_numbers_prove_no_transform(golden, output):
    assert diagnosed(golden, output)[0] == "scattered"


def test_a_period_of_64_is_a_wavefront_only_where_warps_are_that_wide():
    output = spoilt(INDEX % 64 == 58)
    assert "if warps are 64 wide" in diagnosed(ROUGH, output)[1]
    assert "lane 58 of each wavefront" in under_log(
        "Monitoring simulation with http://\n", ROUGH, output)["evidence"]
    for launches, words in (([("64,1", "64,1")], "thread 58 of each block of 64"),
                            ([("64,1", "64,1"), ("1,1", "8,1")], "tiles of 64")):
        check = under_log(gpgpu_sim(*launches), ROUGH, output)
        assert check["pattern"] == "tile-edge" and words in check["evidence"]


def test_one_column_of_each_tile_is_not_lanes():
    pattern, evidence = diagnosed(ROUGH, spoilt(INDEX % 64 % 12 == 1))
    assert pattern == "tile-edge" and "1, 13, 25" in evidence


def test_the_launch_in_the_log_places_the_lanes():
    thread = INDEX // 64 % 16 * 16 + INDEX % 16
    check = under_log(gpgpu_sim(("4,4", "16,16")), ROUGH, spoilt(thread % 32 == 21))
    assert (check["pattern"], check["diagnosis"]["trait"]) == ("lane", "lane 21")
    assert check["diagnosis"]["owner"].endswith("lane 21")


@pytest.mark.parametrize("grid, block", [("6,6", "16,16"), ("4096,1", "64,1")])
def test_no_thread_is_named_unless_each_has_one_element(grid, block):
    check = under_log(gpgpu_sim((grid, block)), ROUGH, spoilt(INDEX % 32 == 7))
    assert "owner" not in check["diagnosis"] and check["pattern"] != "lane"


def test_a_lost_update_may_be_mistaken_for_a_flip_and_says_so():
    counts = np.full(256, 7, "u4")
    report = diff("--type", "u32", write("a", counts), write("b", counts - (INDEX[:256] == 9)))
    assert "miscount" in report["evidence"]
