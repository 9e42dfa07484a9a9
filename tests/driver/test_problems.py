"""Failures are grouped by what went wrong. NIGHTS=200 tries more seeds."""
import os
import random
from pathlib import Path

import pytest

from harness import run, write
from nights import FAULTS, write_night
from suites import BANNER, LAUNCH, entry, judge, manifest, report


def problems():
    assert run("verify", "suite.yaml").returncode == 1
    return report()["problems"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("NIGHTS", 6))))
def test_the_problems_are_the_planted_ones(seed):
    planted = write_night(seed, random.Random(seed).sample(sorted(FAULTS), 1 + seed % 6))
    found = problems()
    assert sorted(sorted(item["benchmarks"]) for item in found) == sorted(planted.values()), (
        list(planted), [item["summary"] for item in found])


def test_a_problem_says_what_its_members_share_in_every_report():
    write_night(0, [], 3, planted=lambda rows: {
        (rows[1], "A100"): "deadlock", (rows[2], "A100"): "deadlock", (rows[0], "QV100"): "nan"})
    deadlock, nan = problems()
    assert (deadlock["cause"], nan["cause"]) == ("deadlock", "values")
    assert deadlock["quickest"] == "bfs-256/A100"
    assert "step1" in report()["benchmarks"][6]["reason"]
    printed = run("verify", "suite.yaml").stdout
    for text in printed, *(Path("results", name).read_text()
                           for name in ("report.html", "summary.md", "junit.xml")):
        assert "only under A100" in text


@pytest.mark.parametrize("lines, count", [
    ([f"slurmstepd: error: *** JOB 1 ON {node} CANCELLED AT 2025-01-01T10:00:00 DUE TO TIME LIMIT"
      for node in ("tesla", "gpu07.cluster")], 1),
    ([f"{program}: error while loading shared libraries: libcudart.so.11.0: cannot open"
      for program in ("lud", "./nw")], 1),
    ([f"bfs: shader.cc:{line}: void issue(): Assertion `0' failed." for line in (77, 990)], 2)])
def test_nodes_and_programs_do_not_part_problems_but_source_lines_do(lines, count):
    for number, line in enumerate(lines):
        write(f"out/{number}.log", BANNER + LAUNCH + line + "\n")
    judge("verify", manifest(*(entry(f"b{number}", log=f"{number}.log") for number in (0, 1))))
    assert len(report()["problems"]) == count
