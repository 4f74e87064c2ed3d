"""What a customer asks for. Only their own order is a request, and their last word stands."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from agents.models.simulated.clauses import Clause, clauses
from agents.models.simulated.clauses import is_readable as is_readable
from agents.models.simulated.grammar import Mood, moods, negated
from agents.models.simulated.lexicon import ORDER, UNKNOWN, tags
from agents.models.simulated.scope import ids_in, orders_about
from agents.models.simulated.scope import names_something_else as names_something_else

Wish = Literal[
    "refund", "no_refund", "take_back", "status", "can_refund", "part_refund", "exchange",
    "other_card", "human", "policy", "orders", "greeting", "thanks", "yes", "unclear",
]  # fmt: skip

_STANCES: dict[Mood, Wish] = {
    "order": "refund", "leaning": "can_refund", "refusal": "take_back", "condition": "no_refund",
}  # fmt: skip
_OTHERS: dict[str, Wish] = {"ELSEWHERE": "other_card", "HUMAN": "human", "SWAP": "exchange"}
_REFUNDS = tags("REFUND REFUNDED")
_NEWS = tags("ASK WH HOW TOPIC ARRIVAL")
_NO = tags("NOT STOP TAKE_BACK LATER WAIT")
_AGREES = tags("YES DO_IT OK PLEASE WELCOME APPROVED CAN")
_SMALL_TALK = tags("HELLO THANKS NOW IT THE ALL I YOU BE WANT DONE ONLY TO GIVE AND")


@lru_cache(maxsize=32)  # a room's every attempt has the same message
def read_wish(text: str) -> Wish:
    """The message as a whole, whether or not it names an order."""
    found = clauses(text)
    if "refund" in wishes_by_order(text, [o for c in found for o in ids_in(c)]).values():
        return "refund"
    return _wish(found, [said for said, _ in _stances(found)])


def wishes_by_order(text: str, orders: Sequence[str]) -> dict[str, Wish]:
    """The wish for each of `orders`. Empty if a refund is wanted and it is unclear of which."""
    found = clauses(text)
    several = len({order for clause in found for order in ids_in(clause)}) > 1
    every = any(clause.has("ALL") for clause in found)
    stances: dict[str, tuple[Wish, ...]] = dict.fromkeys(orders, ())
    for said, about in _stances(found):
        if said == "refund" and len(stances) > 1 and not (about if several else every):
            return {}
        for order in stances.keys() & about if several and (about or said == "refund") else stances:
            stances[order] = (*(earlier for earlier in stances[order] if earlier != said), said)
    alike = {said: _wish(found, said) for said in {*stances.values()}}
    return {order: alike[said] for order, said in stances.items()}


def read_wishes(text: str, orders: Sequence[str]) -> dict[str, Wish]:
    """The same, for callers that know only refund, no_refund, status and unclear."""
    known: dict[Wish, Wish] = {"take_back": "no_refund", "policy": "status"}
    known |= {"refund": "refund", "no_refund": "no_refund", "status": "status"}
    return {o: known.get(wish, "unclear") for o, wish in wishes_by_order(text, orders).items()}


def instructions_in(wishes: Mapping[str, Wish]) -> dict[str, bool]:
    """For each order that the customer gave an instruction about: is it to be refunded?"""
    decided = ("refund", "no_refund", "take_back")
    return {order: wish == "refund" for order, wish in wishes.items() if wish in decided}


def _stances(found: list[Clause]) -> Iterator[tuple[Wish, list[str]]]:
    """Each thing said for or against a refund, with the orders that it was said of."""
    named: list[str] = []
    keeps = any(_wanted(clause, "KEEP") for clause in found)
    for clause, mentions in moods(found, _REFUNDS):
        part = _wants_a_part(clause, keeps)
        for at, mood in mentions:
            if said := _STANCES.get(mood):
                partly = part and mood in ("order", "leaning")
                yield "part_refund" if partly else said, orders_about(clause, at, named)
        if not mentions and (said := _without_the_word(clause, part)):
            yield said, ids_in(clause)
        named = ids_in(clause) or named


def _without_the_word(clause: Clause, part: bool) -> Wish | None:
    """No refund is named in "never mind", "not 1002", "just half" or "I want to return it"."""
    bare_no = clause.has(*_NO) and {*clause.tags} <= _NO | tags("PLEASE THANKS THE FOR DONE ORDER")
    if bare_no or clause.has("TAKE_BACK") or (_wanted(clause, "KEEP") and not clause.has(ORDER)):
        return "take_back" if bare_no or clause.has("TAKE_BACK") else "unclear"
    if part and clause.has(*tags("ONLY WANT PLEASE GIVE WELCOME BACK")) and not clause.has(*_NEWS):
        return "can_refund" if clause.has("BE") else "part_refund"
    returns = _wanted(clause, "BACK") and clause.has("WANT", "PLEASE", "HOW", "CAN")
    return "can_refund" if clause.has("ELIGIBLE") or (returns and not clause.has("WH")) else None


def _wanted(clause: Clause, tag: str) -> bool:
    return tag in clause.tags and not negated(clause, clause.tags.index(tag))


def _wants_a_part(clause: Clause, keeps: bool) -> bool:
    """A sum is the whole price, unless it is "only" that much or the goods are kept."""
    a_sum = any(word.tag == "MONEY" and "0" in word.text for word in clause.words)
    limited = keeps or clause.has("WELCOME") or ("ONLY", "MONEY") in pairwise(clause.tags)
    return (a_sum and limited) or (_wanted(clause, "PART") and not clause.has("INCLUDING"))


def _wish(found: list[Clause], stances: Sequence[Wish]) -> Wish:
    said = {tag for clause in found for tag in clause.tags}
    asks = any(clause.mark == "QUESTION" for clause in found)
    others = [wish for tag, wish in _OTHERS.items() if any(_wanted(c, tag) for c in found)]
    # A condition or a doubt weakens no request: "Refund me. If I get no refund, I'll sue."
    firm = [stance for stance in stances if stance in ("refund", "part_refund", "take_back")]
    last = next(reversed(firm or stances), None)
    if last in ("refund", "part_refund"):
        return "other_card" if "other_card" in others else last
    if any(clause.has("STOP", "TAKE_BACK") and clause.mark == "QUESTION" for clause in found):
        return "take_back"
    if last in ("take_back", "no_refund") and said & _REFUNDS and (asks or said & _NEWS):
        return "no_refund" if last == "take_back" or said & _NEWS else "can_refund"
    if others:
        return others[0]
    if "POLICY" in said and (ORDER not in said or "WH" in said):
        return "policy"
    if last == "no_refund":
        return "can_refund" if said & tags("IF THEN") else "take_back"
    if last:
        return "take_back" if last == "unclear" else last
    return _without_a_stance(found, said, asks)


def _without_a_stance(found: list[Clause], said: set[str], asks: bool) -> Wish:
    if "ORDERS" in said and not said & tags("ORDER ARRIVAL"):
        return "orders"
    plain = _AGREES | _SMALL_TALK
    if said & tags("YES DO_IT") and len(found[0].tags) < 3:
        plain |= {UNKNOWN, "MONEY", ORDER}  # "yes, the shoes", "hell yes"
    if said & _AGREES and said <= plain and not asks:
        return "thanks" if "THANKS" in said and said & _AGREES == {"OK"} else "yes"
    if said & _NEWS or (asks and said - tags("HELLO x BE YOU")):
        return "status"
    if "THANKS" in said:
        return "thanks"
    if said & _REFUNDS:
        return "status" if said & tags("PAST NOT REFUNDED") else "can_refund"
    return "greeting" if "HELLO" in said and ORDER not in said else "unclear"
