"""names.txt lists each released module and its public names. Lines are only ever added."""

import importlib
from pathlib import Path

import pytest

RELEASED = [line.split() for line in Path(__file__).with_name("names.txt").read_text().splitlines()]


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line[0])
def test_a_released_name_still_imports(line):
    module = importlib.import_module(line[0])
    assert [name for name in line[1:] if not hasattr(module, name)] == []
