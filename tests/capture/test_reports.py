"""What `diff`, `calibrate` and `audit` say of captures."""
import json
from pathlib import Path

import pytest
from captures import OTHER_DEVICE, PIPELINE, capture, judge, shell, wrong_fields
from harness import diff, run


@pytest.mark.slow
def test_the_first_wrong_launch_is_named_and_can_run_alone():
    report = judge(PIPELINE, "--html", "page.html", FAULT="3")
    first = report["first_wrong"]
    assert (first["launch"], first["kernel"], first["argument"]) == (3, "scale", "arg1")
    assert first["reached_host"] and report["wrong_launches"] == [3] and report["launches"] == 4
    for shown in run("diff", "golden", "output").stdout, Path("page.html").read_text():
        for words in ("launch 3 of 4", "scale, grid 2, block 32", "lane 5", "--launch 3",
                      "[5] is 14.5, but the golden has 13.5"):
            assert words in shown
    assert [shell(first["command"], FAULT=fault).returncode for fault in ("3", "1")] == [1, 0]


def test_an_error_that_stays_on_the_device_fails_too():
    report = judge(PIPELINE, FAULT="2")
    assert report["wrong_launches"] == [2, 4] and report["first_wrong"]["reached_host"] is False


def test_a_healthy_run_has_no_wrong_launch():
    report = judge(PIPELINE)
    assert report["verdict"] == "pass" and "first_wrong" not in report
    assert report["wrong_launches"] == []


@pytest.mark.parametrize("change, launch, kernel", [
    (("count(second, counts, 2)", "scale(first, second, 9)"), 2, "scale"),
    (("count(first, counts, 4)", ""), 4, "count"),
    (("counts, 4)\n", "counts, 4, grid=(3, 1, 1))\n"), 4, "count"),
    (("print(", "scale(first, second, 5); print("), 5, "scale")])
def test_another_sequence_fails_where_it_parts(change, launch, kernel):
    capture("golden", PIPELINE)
    report = judge(PIPELINE.replace(*change))
    assert report["verdict"] == "fail" and launch in report["wrong_launches"]
    assert (report["first_wrong"]["launch"], report["first_wrong"]["kernel"]) == (launch, kernel)


def test_wrong_values_come_before_the_other_steps_that_they_cause():
    report = judge(PIPELINE + "FAULT and scale(first, second, 5)", FAULT="1")
    assert report["first_wrong"]["launch"] == 1 and "other steps" in report["first_wrong"]["sequel"]


@pytest.mark.slow
def test_tolerances_go_by_kernel_and_argument():
    judge(PIPELINE, FAULT="3")
    assert diff("--field", "scale/arg1:abs=1", "golden", "output")["verdict"] == "pass"
    assert diff("--field", "count/arg1:abs=1", "golden", "output")["verdict"] == "fail"


@pytest.mark.slow
@pytest.mark.proves("element_type")
def test_the_user_gives_bytes_their_type():
    text = """
def body(data):
    memory(data, 8)[:] = np.float32(1.1) + np.float32(2e-7) * bool(FAULT)

Kernel("_Z4workPv", "P", body)(malloc(32))
"""
    assert "--element-type" in judge(text, FAULT="1")["first_wrong"]["advice"][0]
    assert diff("--element-type", "work/buffer 1=f32", "golden", "output")["verdict"] == "error"
    assert diff("--element-type", "work/arg0=f32", "golden", "output")["verdict"] == "pass"


QUEUE = """
def push(queue):
    chance = np.random.default_rng(int(os.environ.get("SEED", 0)))
    memory(queue, 64, "i4")[:] = chance.permutation(64)
    memory(queue, 64, "i4")[7] += 64 * (FAULT == "value")

queue = malloc(256)
Kernel("_Z4pushPi", "P", push)(queue)
download(queue, 64, "i4")
"""


@pytest.mark.slow
@pytest.mark.proves("any_order")
def test_another_order_is_recognised_proposed_and_accepted():
    assert "--any-order push/arg0 " in judge(QUEUE, SEED="1")["first_wrong"]["advice"][0]
    assert diff("--any-order", "push/arg0", "golden", "output")["verdict"] == "pass"
    capture("third", QUEUE, SEED="2")
    done = run("calibrate", "golden", "output", "third")
    assert done.returncode == 0 and "any_order:\n  - " in done.stdout and "push/arg0" in done.stdout
    assert "advice" not in judge(QUEUE, SEED="1", FAULT="value")["first_wrong"]
    assert diff("--any-order", "push/arg0", "golden", "output")["verdict"] == "fail"
    assert run("calibrate", "golden", "output").returncode == 1


def test_audit_plants_faults_in_a_capture():
    capture("golden", PIPELINE)
    assert run("audit", "golden").returncode == 0
    assert run("audit", "golden", "--abs", "1e9").returncode == 1
    listed = json.loads(run("inspect", "golden", "--json", "-").stdout)["fields"]
    assert [item["name"] for item in listed][:2] == ["scale/arg1/launch 1", "count/arg1/launch 2"]


@pytest.mark.slow
@pytest.mark.proves("uploads_from")
def test_other_uploads_are_mentioned():
    text = PIPELINE.replace("np.arange(1, 65,", "np.arange(1 + bool(FAULT), 65 + bool(FAULT),")
    assert "--uploads-from golden" in judge(text, FAULT="x")["first_wrong"]["advice"][0]
    capture("output", text, "--uploads-from", "golden", FAULT="x", **OTHER_DEVICE)
    assert wrong_fields(diff("golden", "output")) == []
