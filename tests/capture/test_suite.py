"""`capture:` in a manifest, and the way from a night's failures to an opcode."""
import sys
from pathlib import Path

import pytest
from captures import PIPELINE, RUNTIME, shell
from harness import run, write
from suites import FOLDERS, judge, manifest, report, verdicts

# Each argument is a kernel, named by its opcodes. One with the opcode in FAULT is wrong.
CHAIN = """
import sys

data = upload(np.arange(1, 65, dtype="f4"))
for name in sys.argv[1:]:
    def body(data):
        memory(data, 64)[:] += 1 + (FAULT in name.split("_"))

    ptx = "".join(f"{opcode}.f32 %f1, %f2, %f3; " for opcode in name.split("_"))
    Kernel(name, "P", body, ptx + "st.global.f32 [%rd1], %f1;")(data)
download(data, 64)
"""
NIGHT = {"a": "add_mul fma_mul add_sub", "b": "add_fma_sub mul_sub", "c": "div_fma add_div",
         "d": "add_div_mul"}


def job(name, text, arguments="", **keys):
    script = write(f"{name}.py", f"from cuda import *\n{text}").resolve()
    return {"name": name, "command": [sys.executable, str(script), *arguments.split()], **keys}


def bless(text):
    write("suite.yaml", text)
    for command in ["run", "--no-verify"], ["bless"]:
        done = run(*command, "suite.yaml", *FOLDERS, env=RUNTIME)
        assert done.returncode == 0, done.stdout + done.stderr


def night(text, *options, fault=""):
    return judge("run", text, *options, env={**RUNTIME, "FAULT": fault})


@pytest.mark.slow
@pytest.mark.proves("capture")
def test_one_key_is_enough():
    text = manifest(job("full", PIPELINE, capture=True), job("quick", PIPELINE, capture="results"))
    bless(text)
    assert set(verdicts(night(text)[1]).values()) == {"pass"}
    assert verdicts(night(text, fault="2")[1]) == {"full": "fail", "quick": "pass"}
    done, found = night(text, fault="3")
    assert [item["cause"] for item in found.values()] == ["values"] * 2
    assert "first in kernel scale" in done.stdout
    assert "launch 3 of 4" in Path("results/junit.xml").read_text()
    alone = shell(found["full"]["outputs"][0]["first_wrong"]["command"], FAULT="3")
    assert alone.returncode == 1 and "launch 3 of 4" in alone.stdout


@pytest.mark.slow
@pytest.mark.proves("mode")
def test_a_capture_goes_beside_a_result_file():
    writer = PIPELINE + "open('result.txt', 'w').write('1 2 3')"
    text = manifest(job("a", writer, output="a/result.txt", reader="text",
                        capture={"exclude": ["count"]}))
    bless(text)
    assert [verdicts(night(text, fault=fault)[1])["a"] for fault in "23"] == ["pass", "fail"]
    quick = text.replace('"exclude"', '"mode": "results", "exclude"')
    assert night(quick)[1]["a"]["outputs"][1]["capture"] == "results"


@pytest.mark.parametrize("keys, words", [
    ({"capture": True}, 'needs a "command"'),
    ({"capture": "all", "command": "true"}, "expected true, results"),
    ({"capture": True, "command": "true", "check": "completion"}, "has no effect"),
    ({"capture": {"reader": "text"}, "command": "true"}, "reader")])
def test_a_key_that_cannot_work_is_refused(keys, words):
    done = run("verify", write("suite.yaml", manifest({"name": "a", **keys})))
    assert done.returncode == 2 and words in done.stdout + done.stderr


@pytest.mark.slow
def test_a_program_that_never_uses_the_device_does_not_pass():
    text = manifest(job("a", f"if FAULT: exit()\n{PIPELINE}", capture=True))
    bless(text)
    assert night(text, fault="idle")[0].returncode != 0


@pytest.mark.slow
@pytest.mark.proves("follow")
def test_following_a_nights_failures_ranks_the_opcode_first():
    text = manifest(*(job(name, CHAIN, kernels) for name, kernels in NIGHT.items()),
                    defaults={"capture": True})
    bless(text)
    assert night(text)[0].returncode == 0 and "suspects" not in report()
    night(text, "--only", "a", fault="fma")
    assert "suspects" not in report(), "one right kernel is too little evidence"
    _, found = night(text, fault="fma")
    assert found["a"]["outputs"][0]["wrong_launches"] == [2, 3]

    untouched = Path("out/d.capture").stat().st_mtime_ns
    done, found = night(text, "--follow", fault="fma")
    assert verdicts(found) == {"a": "fail", "b": "fail", "c": "fail", "d": "pass"}
    assert found["a"]["outputs"][0]["wrong_launches"] == [2]
    assert Path("out/d.capture").stat().st_mtime_ns == untouched
    best, = report()["suspects"]
    assert (best["opcode"], len(best["wrong_kernels"]), best["right_kernels"]) == ("fma.f32", 3, 0)
    assert [problem["benchmarks"] for problem in report()["problems"]] == [["a", "b", "c"]]
    for shown in done.stdout, *(Path("results", name).read_text()
                                for name in ("report.html", "summary.md")):
        assert "fma.f32" in shown and "0 of 5" in shown

    # The fault is gone, but only a run on its own values can show that.
    assert night(text, "--follow")[0].returncode == 2
    assert run("bless", "suite.yaml", "--outputs", "out", "--golden", "new").returncode != 0
    assert not Path("new/a.capture").exists()
    assert night(text, "--rerun-failed")[0].returncode == 0


@pytest.mark.slow
def test_only_true_cycle_counts_can_drift():
    printing = PIPELINE + """
print("*** GPGPU-Sim Simulator Version 4.2.0 ***\\nGPGPU-Sim PTX: pushing kernel 'k' to stream 0")
print(f"gpu_tot_sim_cycle = {900 if FAULT else 100}\\nGPGPU-Sim: *** exit detected ***")
"""
    text = manifest(job("full", printing, capture=True), job("quick", printing, capture="results"))
    bless(text)
    night(text)
    done, _ = night(text, "--max-drift", "5%", fault="slow")
    assert done.returncode == 1
    assert [item["name"] for item in report()["baseline"]["cycles"]] == ["quick"]
