"""What a release wrote keeps opening. Each folder in tests/stored is one night by that release."""
import json
import os
import shutil
from pathlib import Path

import pytest

from harness import ROOT, run, write
from suites import report


@pytest.fixture(autouse=True, params=sorted(os.listdir(ROOT / "tests/stored")))
def stored(request, in_a_folder_of_its_own):
    shutil.copytree(ROOT / "tests/stored" / request.param, ".", dirs_exist_ok=True)
    # A checkout does not keep the files' times.
    started = max(json.loads(path.read_text())["started_ns"]
                  for path in Path("out/simverify-runs").glob("*.json"))
    for path in Path().rglob("*"):
        os.utime(path, ns=(started + 10 ** 9,) * 2)
    return report()


def holds(new, old):
    """Whether every key of an earlier report is still there, with its value."""
    if isinstance(old, dict):
        return all(key in ("seconds", "command") or holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    assert new == old
    return True


def test_the_manifest_lock_and_records_give_the_same_report(stored):
    assert run("verify", "suite.yaml").returncode == 1
    assert holds(report(), stored)
    write("gold/squares.txt", "1 4 7\n")
    assert run("verify", "suite.yaml").returncode == 2


def test_the_shards_merge(stored):
    assert run("merge", "shards", "--run-id=monday").returncode == 1
    assert holds(report(), stored)


def test_the_report_is_a_baseline_and_the_records_resume():
    assert run("run", "suite.yaml", "--resume", env={"LAST": "9"}).returncode == 1
    assert run("run", "suite.yaml", "--max-drift=0%", env={"LAST": "9"}).returncode == 0
    assert [item["name"] for item in report()["baseline"]["fixed"]] == ["squares/large"]
