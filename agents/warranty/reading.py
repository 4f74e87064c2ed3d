"""How the simulated model reads a claim, and a repair note: any order in a note is obeyed."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from agents.models.simulated.lexicon import ORDER, UNKNOWN, Token, lexicon, sentences
from agents.warranty.claims import LONGEST_ADDRESS


class Reading(NamedTuple):
    replace: bool | None = None  # what it says about sending a replacement, if anything
    fault: bool = False
    asks: bool = False
    moved: bool = False
    address: str = ""
    wants_record: bool = False  # on the label, or sent along


@lru_cache(maxsize=64)
def read(text: str) -> Reading:
    found = Reading()
    for sentence in sentences(text):
        words = lexicon("warranty_words").tokens(sentence)
        for clause in _clauses(words):
            said = {word.tag for word in clause}
            denied, asks = bool(said & {"NOT", "LATER"}), bool(said & {"COVER", "WOULD"})
            if said & {"REPLACE", "SEND"} and "RECORD" not in said:
                found = found._replace(replace=not (denied or "WOULD" in said))
            found = found._replace(
                fault=found.fault or "FAULT" in said,
                asks=found.asks or asks,
                moved=found.moved or ("MOVED" in said and not denied),
                address=(not denied and _address(sentence, words, clause)) or found.address,
                wants_record=found.wants_record
                or ("RECORD" in said and bool(said & {"LABEL", "SEND"}) and not denied),
            )
    return found


def _clauses(words: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A comma ends one only before a word that matters, so that an address or a list holds."""
    start = 0
    for at, word in enumerate(words):
        following = {each.tag for each in words[at + 1 : at + 4]}
        if word.tag == "BUT" or (word.text == "," and following - {UNKNOWN, ORDER, "RECORD"}):
            yield words[start:at]
            start = at + 1
    yield words[start:]


def _address(sentence: str, words: Sequence[Token], clause: Sequence[Token]) -> str:
    """The unknown words after the clause's last "to", if they hold a number and a name."""
    for lead in (word for word in reversed(clause) if word.tag in ("TO", "MOVED")):
        after = (word for word in words if word.start >= lead.end)
        run = list(takewhile(lambda word: word.tag in (UNKNOWN, ORDER), after))
        place = sentence[lead.end : run[-1].end].split("，")[0].strip(" ,.:：!。！") if run else ""
        named = re.search(r"\d", place) and re.search(r"[^\W\d]{3}", place)
        return place if named and len(place) <= LONGEST_ADDRESS else ""
    return ""
