"""The folders are layers: each uses only those listed before it."""
import re

import pytest
from harness import ROOT

LAYERS = ["base", "compare", "readers", "library", "driver"]


def code_of(folder):
    return "".join(path.read_text() for path in (ROOT / folder).rglob("*.[ch]"))


@pytest.mark.parametrize("folder", LAYERS)
def test_dependencies_point_one_way(folder):
    assert set(re.findall(r'#include "(\w+)/', code_of(folder))) <= set(
        LAYERS[:LAYERS.index(folder) + 1])


@pytest.mark.parametrize("folder", ["base", "compare", "readers", "library"])
def test_only_the_driver_prints_or_exits(folder):
    assert not re.findall(r"\b(?:exit|_exit|abort|printf|puts|perror)\(|\bstd(?:out|err)\b",
                          code_of(folder).replace("format(printf", ""))
