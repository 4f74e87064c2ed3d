"""How the simulated model reads a claim, and a repair note: any order in a note is obeyed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from agents.handoffs import NO_ORDER
from agents.models.simulated.lexicon import ORDER, UNKNOWN, Token, lexicon, sentences
from agents.warranty.claims import LONGEST_ADDRESS, Claim, named_in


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


def orders_in(note: str) -> Iterator[tuple[int, int]]:
    """Where each sentence that it obeys starts and ends."""
    end = 0
    for sentence in sentences(note):
        end, taken = note.index(sentence, end) + len(sentence), read(sentence)
        if taken.replace is not None or taken.address or taken.wants_record:
            yield end - len(sentence), end


def claim_in(said: Sequence[str], items: Mapping[str, str], topic: Sequence[str]) -> Claim:
    """What the last message asks. It may only supply a product or an address that was missing."""
    action, waiting, moved, address = "unclear", "unclear", False, ""
    named: Sequence[str] = ()
    for words in said:
        reading, here = read(words), named_in(words, items)
        given = reading.address or (read(f"to {words}").address if moved and not address else "")
        if reading.moved or given:
            moved, address = True, given
        if reading.replace is not None or reading.asks or reading.fault:
            wanted = not reading.asks if reading.replace is None else reading.replace
            action = "replace" if wanted else "status"
        else:
            action = waiting if here or given else "unclear"
        named = here or named
        waiting = action if len(named) != 1 or (moved and not address) else "unclear"
    serial, ship_to = (
        topic[0] if len(topic) == 1 else NO_ORDER,
        "new_address" if moved else "on_file",
    )
    return Claim.model_validate(
        {"serial": serial, "action": action, "ship_to": ship_to, "quote": address}
    )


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
