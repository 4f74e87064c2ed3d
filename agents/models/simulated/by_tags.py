"""Released functions that read a mention of a refund from the tags around it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from agents.models.simulated.clauses import Clause
from agents.models.simulated.grammar import Mood, mood_of
from agents.models.simulated.lexicon import Token
from agents.models.simulated.scope import run_on_parts

Reading = Literal["refund", "no_refund", "status", "unclear", "mention"]

EDGE = "EDGE"  # stands between sentences
_READINGS: dict[Mood, Reading] = {
    "go": "refund",
    "no": "no_refund",
    "ask": "status",
    "past": "mention",
}
_REFUND = Token("REFUND", "refund")


def reading_of(language: str, before: Sequence[str], after: Sequence[str]) -> Reading:
    left = [*takewhile(EDGE.__ne__, reversed(before))][::-1]
    row = [*left, "REFUND", *takewhile(EDGE.__ne__, after), "END"]
    return _READINGS.get("if" if "IF" in row else mood_of(row, len(left)), "unclear")


def orders_meant(before: Sequence[Token], after: Sequence[Token], object_first: bool) -> list[str]:
    parts = run_on_parts(Clause((*before, _REFUND, *after)))
    return next(part.ids for part in parts if any(word is _REFUND for word in part.words))
