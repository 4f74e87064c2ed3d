"""names.txt lists each released module and its public names. Lines are only ever added."""

import importlib
from pathlib import Path

import pytest

RELEASED = [line.split() for line in Path(__file__).with_name("names.txt").read_text().splitlines()]


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line[0])
def test_a_released_name_still_imports(line):
    module = importlib.import_module(line[0])
    assert [name for name in line[1:] if not hasattr(module, name)] == []


def test_a_mention_is_still_read_from_its_tags():
    from agents.models.simulated.grammar import reading_of
    from agents.models.simulated.lexicon import Token
    from agents.models.simulated.scope import orders_meant

    assert reading_of("english", ["NOT", "EDGE", "PLEASE"], ["IT"]) == "refund"
    assert reading_of("english", ["EDGE", "NOT"], ["IT"]) == "no_refund"
    after = [Token("ORDER", "ord-1002"), Token("NOT", "not"), Token("ORDER", "ord-1001")]
    assert orders_meant([], after, object_first=False) == ["ORD-1002"]
