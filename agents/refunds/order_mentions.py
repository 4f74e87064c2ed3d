"""Finds the orders that a text names, however the ids are spelled.

A number marked as an order always counts. A bare one counts unless what stands around it shows
that it is something else: a price, a date, a quantity, or a phone, card, tracking or postal number.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from agents.refunds.language import word_lists

# Only this many characters on each side of a number are read, so any text takes linear time.
_REACH = 32
_NUMBER = re.compile(r"(?<![0-9])[0-9]{4,8}(?![0-9])")
_YEAR = re.compile(r"19[5-9][0-9]|20[0-3][0-9]")


class Mention(NamedTuple):
    start: int
    end: int
    order: str
    marked: bool  # as an order, by more than its digits


def named_orders(text: str) -> tuple[str, ...]:
    """Canonical ids, each once, in the order of first mention."""
    return tuple(dict.fromkeys(mention.order for mention in mentions(plain_text(text))))


def with_canonical_ids(text: str) -> str:
    """The text in lower case, with each mention of an order spelled like `ord-1001`."""
    plain, parts, done = plain_text(text), [], 0
    for start, end, order, _ in mentions(plain):
        parts += [plain[done:start], order.lower()]
        done = end
    return " ".join([*parts, plain[done:]])


def plain_text(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def mentions(text: str) -> Iterator[Mention]:
    """Takes `plain_text`."""
    in_groups = {at for m in _pattern("in_groups").finditer(text) for at in range(*m.span())}
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        if mark := _before("order_mark").search(before):
            yield Mention(start - len(mark[0]), end, f"ORD-{number[0]}", marked=True)
        elif start not in in_groups and not _is_something_else(before, number[0], after):
            yield Mention(start, end, f"ORD-{number[0]}", marked=before.endswith("#"))


def _is_something_else(before: str, digits: str, after: str) -> bool:
    if _before("other_label").search(before):
        return True
    if before.endswith("#"):
        return False
    if _before("joined_before").search(before) or _pattern("joined_after").match(after):
        return True
    if _pattern("unit").match(after):
        return True
    return bool(_YEAR.fullmatch(digits) and _before("before_a_year").search(before))


@cache
def _before(name: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(word_lists('order_numbers')[name])})\\Z", re.ASCII)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(word_lists("order_numbers")[name]), re.ASCII)
