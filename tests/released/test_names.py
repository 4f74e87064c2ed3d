"""names.txt lists each released module and its public names. Lines are only ever added."""

import importlib
from pathlib import Path

import pytest

RELEASED = [line.split() for line in Path(__file__).with_name("names.txt").read_text().splitlines()]
# Parts of the simulated model's pattern engine, which has no counterpart in today's reader.
RETIRED = {
    "agents.models.simulated.grammar": {"Reading", "EDGE", "reading_of"},
    "agents.models.simulated.scope": {"orders_meant"},
}


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line[0])
def test_a_released_name_still_imports(line):
    module = importlib.import_module(line[0])
    kept = set(line[1:]) - RETIRED.get(line[0], set())
    assert [name for name in kept if not hasattr(module, name)] == []
