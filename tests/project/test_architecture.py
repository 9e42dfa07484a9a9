"""The folders are layers: each uses only those listed before it."""
import re

import pytest
from harness import ROOT


def inside(top, folders):
    """A "." stands for the files of `top` itself."""
    return [top if name == "." else f"{top}/{name}" for name in folders.split()]


LAYERS = ["base",
          *inside("compare", "model rule simd scan . diagnosis tuning"),
          *inside("readers", "input interface log binary text hdf5 capture folder suites ."),
          "library",
          *inside("driver", "system result jobs options manifest report check run golden suite "
                            "commands .")]
PRELOADED = ["base", "capture"]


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
