"""The sample suite, through `make verify` and run_all.sh."""
import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, execute, write
from suites import entry, manifest, report

pytestmark = pytest.mark.builds

# Make's own name for it, so that what is built already counts as up to date.
BUILD_NAME = os.path.relpath(BUILD, ROOT)


def make_verify(*variables):
    return execute("make", "-s", "-C", ROOT, "verify", f"BUILD={BUILD_NAME}",
                   f"RESULTS={Path.cwd()}/results", *variables)


def run_all(*arguments, **env):
    return execute(ROOT / "run_all.sh", *arguments, env={"BUILD": BUILD_NAME, **env})


def run_samples(**env):
    return run_all("--outputs", "results/samples", "--results", "results", **env)


def failures():
    assert len(report()["benchmarks"]) == 6
    return [item["name"] for item in report()["benchmarks"] if item["verdict"] != "pass"]


@pytest.mark.parametrize("bug, program", [("lane", "coulomb"), ("tail", "spmv"), ("wrap", "sad"),
                                          ("halo", "stencil"), ("precision", "gemm")])
def test_each_planted_bug_fails_its_program(bug, program):
    assert make_verify(f"BUG={bug}").returncode != 0
    assert failures() == [program]


def test_make_verify_and_run_all_take_turns():
    assert run_samples(BUG="unknown").returncode == 1 and len(failures()) == 6
    done = make_verify()
    assert done.returncode == 0 and failures() == [] and "freshness" not in done.stdout
    assert run_samples(BUG="lane").returncode == 1 and failures() == ["coulomb"]
    assert run_samples().returncode == 0
    assert run_samples(BACKEND="unknown").returncode == 2


def test_a_users_own_suite():
    write("it's a suite.yaml", manifest(entry("a", command="echo 1 2 4 >result.txt")))
    here = Path.cwd()
    variables = [f"MANIFEST={here}/it's a suite.yaml", f"OUTPUTS={here}/out", f"GOLDEN={here}/gold"]
    assert make_verify(*variables).returncode == 0
    assert run_all("it's a suite.yaml", "--outputs=out", "--golden", "gold").returncode == 1
    assert make_verify(*variables).returncode != 0 and report()["verdict"] == "fail"
    assert run_all("it's a suite.yaml", "--slurm", "many").returncode == 2


@pytest.mark.skipif(not shutil.which("oclgrind") or not Path("/usr/include/CL/cl.h").exists(),
                    reason="needs Oclgrind and the OpenCL headers")
def test_the_samples_on_oclgrind():
    assert run_samples(BACKEND="opencl", BUG="tail").returncode == 1 and failures() == ["spmv"]
    assert "oclgrind" in Path("results/samples/simverify-runs/gemm.json").read_text()
