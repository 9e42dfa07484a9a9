"""The folders are layers: each uses only those listed before it."""
import re

import pytest
from harness import ROOT


def inside(top):
    """A folder's subfolders, as the manual's diagram orders them. "." is its own files."""
    row = re.search(rf"^ {top}/ +(.*)", (ROOT / "docs/developing.md").read_text(), re.M)[1]
    return [layer for name in row.split() for layer in layers_of(top, name)]


def layers_of(top, name):
    if name == ".":
        return [top]
    below = sorted(path.name for path in (ROOT / top / name).iterdir() if path.is_dir())
    return [*(f"{top}/{name}/{folder}" for folder in below), f"{top}/{name}"]


LAYERS = ["base", *inside("compare"), *inside("readers"), "library", *inside("driver")]
PRELOADED = ["base", "capture", "capture/cuda", "capture/opencl"]


def layer_of(path, layers):
    return max((name for name in layers if str(path).startswith(name + "/")), key=len)


def code_of(folder):
    return "".join(path.read_text() for path in (ROOT / folder).rglob("*.[ch]"))


@pytest.mark.parametrize("layers", [LAYERS, PRELOADED])
def test_dependencies_point_one_way(layers):
    files = [path.relative_to(ROOT) for top in layers if "/" not in top
             for path in (ROOT / top).rglob("*.[ch]")]
    assert files
    for path in files:
        allowed = layers[:layers.index(layer_of(path, layers)) + 1]
        for header in re.findall(r'#include "(.+/.+)"', (ROOT / path).read_text()):
            assert layer_of(header, LAYERS + PRELOADED) in allowed, f"{path} includes {header}"


@pytest.mark.parametrize("top", ["compare", "readers", "driver"])
def test_every_subfolder_has_its_place(top):
    assert {f"{top}/{path.name}" for path in (ROOT / top).iterdir() if path.is_dir()} <= set(LAYERS)


@pytest.mark.parametrize("folder", ["base", "compare", "readers", "library"])
def test_only_the_driver_prints_or_exits(folder):
    assert not re.findall(r"\b(?:exit|_exit|abort|printf|puts|perror)\(|\bstd(?:out|err)\b",
                          code_of(folder).replace("format(printf", ""))


def test_reports_only_print():
    assert not re.findall(r"\b(?:judge\w*|diagnose|compare_sources|reader_open|f?open)\(",
                          code_of("driver/report"))


def test_results_become_json_in_one_place():
    assert {path.parent.name for path in (ROOT / "driver").rglob("*.[ch]")
            if "<jansson.h>" in path.read_text()} == {"result"}


def members_of(struct, header):
    body = re.search(rf"^struct {struct} {{(.*?)^}};", header, re.S | re.M)[1]
    return set(re.findall(r"(\w+)(?:\[.*?\])?[,;]", re.sub(r"/\*.*?\*/", "", body, flags=re.S)))


def test_each_member_of_a_result_has_a_key():
    """Results cross between processes as JSON, so a member without a key would arrive as zero."""
    header = (ROOT / "driver/result/result.h").read_text()
    schemas = (ROOT / "driver/result/result.c").read_text().replace("JUDGEMENT_MEMBERS",
                                                                    "(judgement)")
    keyless = {f"{struct}.{member}"
               for struct, rows in re.findall(r"#define OWNER struct (\w+)(.*?)#undef", schemas,
                                              re.S) if struct != "bare_result"
               for member in members_of(struct, header)
               if not re.search(rf'(?:", |\(){member}\b', rows)}
    assert keyless == {"log_report.launch"}  # Only the process that reads the log needs it.
