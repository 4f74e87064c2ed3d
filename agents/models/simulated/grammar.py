"""Decides what one mention of a refund means, from the tags around it and the rules in data."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from agents.refunds.language import word_lists

Reading = Literal["refund", "no_refund", "status", "unclear", "mention"]

EDGE = "EDGE"
# A rule sees no further than this many tags, so any message takes linear time.
REACH = 32

_SHORTHAND = re.compile(r"\{([a-z_]+)\}")
_TAG = re.compile(r"[A-Z][A-Z_]*")
_PRIVATE_USE = 0xE000


def reading_of(language: str, before: Sequence[str], after: Sequence[str]) -> Reading:
    rules, symbols = _grammar(language)
    left, right = ("".join(symbols.get(tag, "x") for tag in side) for side in (before, after))
    edge = symbols[EDGE]
    sentence = "".join([*left.rpartition(edge)[1:], "@", *right.partition(edge)[:2]])
    return next((reading for pattern, reading in rules if pattern.search(sentence)), "mention")


@cache
def _grammar(language: str) -> tuple[list[tuple[re.Pattern[str], Reading]], dict[str, str]]:
    """Each tag becomes one character, so that a pattern is an ordinary regular expression."""
    grammar = word_lists(f"{language}_grammar")
    tags = dict.fromkeys(
        [EDGE, "ORDER", *word_lists("english_words"), *word_lists("chinese_words")]
    )
    symbols = {tag: chr(_PRIVATE_USE + number) for number, tag in enumerate(tags)}

    def compiled(patterns: list[str]) -> re.Pattern[str]:
        source = _SHORTHAND.sub(lambda name: grammar["shorthand"][name[1]], "|".join(patterns))
        return re.compile(_TAG.sub(lambda tag: symbols[tag[0]], source).replace(" ", ""))

    return [(compiled(rule["patterns"]), rule["reading"]) for rule in grammar["rule"]], symbols
