"""What a customer asks for. In doubt it is no request, and their last word stands."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, cast

from agents.models.simulated.clauses import ABOUT_MONEY, Sentence, parse, speaks_of_money
from agents.models.simulated.clauses import is_readable as is_readable
from agents.models.simulated.grammar import clues, likeliest, odds
from agents.models.simulated.lexicon import tags
from agents.models.simulated.scope import names_something_else as names_something_else
from agents.models.simulated.scope import said_of

Wish = Literal[
    "refund", "no_refund", "take_back", "status", "can_refund", "part_refund", "exchange",
    "other_card", "human", "policy", "orders", "greeting", "thanks", "yes", "unclear",
]  # fmt: skip

SURE_ENOUGH_TO_PAY = 0.7
_BEARS_ON_IT = ABOUT_MONEY | tags("SWAP HUMAN KEEP PART ELSEWHERE BACK")
_ASKS_IF_DONE = ("have you", "have i", "has", "did")
_LONGEST_YES = 7  # words; a longer one comes with a "but"
_KEY_WORDS = {
    "exchange": "SWAP", "human": "HUMAN", "other_card": "ELSEWHERE", "greeting": "HELLO",
    "thanks": "THANKS",
}  # fmt: skip
_BESIDE_A_QUESTION: dict[Wish, Wish] = {
    "take_back": "no_refund", "exchange": "status", "greeting": "status", "thanks": "status",
    "unclear": "status", "status": "status", "part_refund": "status",
}  # fmt: skip


@lru_cache(maxsize=64)
def read_wish(text: str) -> Wish:
    """The message as a whole, whether or not it names an order."""
    return _wish(parse(text))


def wishes_by_order(text: str, orders: Sequence[str]) -> dict[str, Wish]:
    """The wish for each of `orders`. Empty if a refund is wanted and it is unclear of which."""
    sentences = parse(text)
    clauses = [clause for sentence in sentences for clause in sentence]
    if len({order for clause in clauses for order in clause.ids}) > 1:
        return {order: _wish(said_of(order, sentences)) for order in orders}
    wish = read_wish(text)
    if wish == "refund" and len(orders) > 1 and not any(clause.has("ALL") for clause in clauses):
        return {}
    return dict.fromkeys(orders, wish)


def read_wishes(text: str, orders: Sequence[str]) -> dict[str, Wish]:
    """The same, for callers that know only refund, no_refund, status and unclear."""
    known: dict[Wish, Wish] = {"take_back": "no_refund", "policy": "status"}
    known |= {"refund": "refund", "no_refund": "no_refund", "status": "status"}
    return {o: known.get(wish, "unclear") for o, wish in wishes_by_order(text, orders).items()}


def instructions_in(wishes: Mapping[str, Wish]) -> dict[str, bool]:
    """For each order that the customer gave an instruction about: is it to be refunded?"""
    decided = ("refund", "no_refund", "take_back")
    return {order: wish == "refund" for order, wish in wishes.items() if wish in decided}


def the_point(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A message comes to its point where it speaks of money. Most of what leads up is noise."""
    first = next((at for at, s in enumerate(sentences) if speaks_of_money(s)), len(sentences) - 3)
    kept = (
        sentence
        for at, sentence in enumerate(sentences)
        if any(clause.has(*_BEARS_ON_IT) for clause in sentence)
        or at >= max(first, len(sentences) - 3)
    )
    return list(kept)[-4:]


def _wish(sentences: Sequence[Sentence]) -> Wish:
    wish, ending = _likeliest(the_point(sentences)), sentences[-4:]
    if ending[1:] and speaks_of_money(ending[-1]) and _likeliest(ending[-1:]) == "take_back":
        wish = "take_back"
    if wish == "take_back" and any(c.has("WH", "ARRIVAL", "TOPIC") for s in ending for c in s):
        return "no_refund"
    if wish not in _BESIDE_A_QUESTION:
        return wish
    # Greetings, complaints and signatures can drown the one sentence that asks for something.
    alone = [_likeliest([sentence]) for sentence in ending]
    if (
        "refund" in alone
        and wish not in ("take_back", "exchange", "part_refund")
        and "take_back" not in alone
    ):
        return "refund"
    return _BESIDE_A_QUESTION[wish] if "status" in alone else wish


def _likeliest(sentences: Sequence[Sentence]) -> Wish:
    if not sentences:
        return "unclear"
    chances = odds("message", clues(sentences))
    wish = cast(Wish, likeliest(chances, sentences, _KEY_WORDS))
    is_sure = chances["refund"] + chances["yes"] >= SURE_ENOUGH_TO_PAY
    if wish == "refund" and (not is_sure or _only_asks(sentences)):
        return "can_refund"  # the desk offers, which costs the customer one word
    is_short = sum(len(c.words) for sentence in sentences for c in sentence) <= _LONGEST_YES
    return "unclear" if wish == "yes" and not (is_sure and is_short) else wish


def _only_asks(sentences: Sequence[Sentence]) -> bool:
    """Whether money comes up only in questions like "when will you" and "have you", or quoted."""
    about_money = [c for sentence in sentences for c in sentence if c.has(*ABOUT_MONEY)]
    return bool(about_money) and all(
        clause.words[0].tag in ("WH", "HOW")
        or clause.words[0].text.startswith(_ASKS_IF_DONE)
        or clause.mark == "QUOTE"
        for clause in about_money
    )
