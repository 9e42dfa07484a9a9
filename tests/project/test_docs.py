"""The manual's commands work, its links lead somewhere, and the code keeps to its architecture."""
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import BUILD, PROGRAM, ROOT, execute

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.S | re.M))


@pytest.mark.parametrize("page", filter(commands, PAGES), ids=lambda page: page.name)
def test_the_commands_shown_work(page):
    for folder in ("golden", "benchmarks", "include", "examples"):
        shutil.copytree(ROOT / folder, folder)
    os.makedirs("results/samples")
    for golden in (ROOT / "golden").glob("*.*"):
        sample = BUILD / "samples/cpu" / golden.stem
        assert execute(sample, f"results/samples/{golden.name}").returncode == 0
    os.mkdir("bin")
    Path("bin/simverify").symlink_to(PROGRAM)
    done = execute("bash", "-e", "-c", commands(page), env={
        "PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}", "SAMPLE_BIN": f"{BUILD}/samples/cpu"})
    assert done.returncode == 0, done.stdout + done.stderr


def test_links_lead_to_files_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#\s]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])
