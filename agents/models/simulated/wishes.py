"""What a customer asks for, order by order. Nothing is a request unless a rule says so."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Literal, TypeVar

from agents.models.simulated.grammar import EDGE, REACH, Reading, reading_of
from agents.models.simulated.lexicon import ORDER, UNKNOWN, Token, lexicon, sentences
from agents.models.simulated.scope import orders_meant

Wish = Literal["refund", "no_refund", "status", "unclear"]
T = TypeVar("T")

_ASKS_FOR_NEWS = {"ASK", "HOW", "TOPIC", "ARRIVAL", "QUESTION"}
_DENIALS = {"NOT", "LATER", "STOP"}
_FILLERS = {"HELLO", "BREAK", "BUT", "PLEASE", "JUST", "NOW", "IT"}
_LONGEST_UNKNOWN_RUN = 3


def read_wishes(text: str, orders: Sequence[str]) -> dict[str, Wish]:
    """The wish for each of `orders`. Empty if a refund is wanted and it is unclear of which."""
    tokens = _tokens(text)
    tags = {token.tag for token in tokens}
    named = {token.text for token in tokens if token.tag == ORDER}
    wishes: dict[str, Wish] = dict.fromkeys(
        orders, "status" if tags & _ASKS_FOR_NEWS else "unclear"
    )
    decided: set[str] = set()
    for at, reading in _readings(tokens):
        about: Sequence[str] = orders
        if tokens[at].tag == ORDER:
            about = [tokens[at].text.upper()]
        elif len(named) > 1 and tokens[at].tag == "REFUND":
            meant = orders_meant(*_around(tokens, at), object_first=not tokens[at].text.isascii())
            about = meant or (orders if reading == "no_refund" else [])
        elif reading == "refund" and len(orders) > 1 and "ALL" not in tags:
            return {}
        for order in wishes.keys() & about:
            # The latest instruction stands. Merely speaking of a refund changes none.
            if reading in ("refund", "no_refund"):
                wishes[order] = reading
                decided.add(order)
            elif reading != "mention" and order not in decided:
                wishes[order] = reading
    return wishes


def instructions_in(wishes: Mapping[str, Wish]) -> dict[str, bool]:
    """For each order that the customer gave an instruction about: is it to be refunded?"""
    return {order: w == "refund" for order, w in wishes.items() if w in ("refund", "no_refund")}


def _readings(tokens: list[Token]) -> Iterator[tuple[int, Reading]]:
    """Each place where the message says something about a refund, and what it says."""
    tags = [token.tag for token in tokens]
    quotes = [at for at, tag in enumerate(tags) if tag == "QUOTE"]
    quoted = {at for pair in zip(quotes[::2], quotes[1::2], strict=False) for at in range(*pair)}
    requested = False
    for at, tag in enumerate(tags):
        if at in quoted:
            continue
        if tag == "REFUND":
            before, after = _around(tags, at)
            reading = reading_of(
                "english" if tokens[at].text.isascii() else "chinese", before, after
            )
            requested = requested or reading == "refund"
            yield at, reading
        elif (requested and _takes_back(tags, at)) or _is_excepted_order(tags, at):
            yield at, "no_refund"


def _takes_back(tags: list[str], at: int) -> bool:
    """A phrase like "never mind", or a next sentence that says nothing but no."""
    if tags[at] != EDGE:
        return tags[at] == "TAKE_BACK"
    sentence = set(takewhile(EDGE.__ne__, tags[at + 1 : at + REACH]))
    return bool(sentence & _DENIALS) and sentence <= _DENIALS | _FILLERS


def _is_excepted_order(tags: list[str], at: int) -> bool:
    """The second id in "refund 1002, not 1001"."""
    return tags[at] == ORDER and (tags[at - 1] == "NOT" or tags[at - 2 : at] == ["NOT", "FOR"])


def _around(items: list[T], at: int) -> tuple[list[T], list[T]]:
    return items[max(0, at - REACH) : at], items[at + 1 : at + 1 + REACH]


def _tokens(text: str) -> list[Token]:
    """The whole message, with an EDGE at both ends of each sentence."""
    words, tokens = lexicon("english_words", "chinese_words"), [Token(EDGE, "")]
    for sentence in sentences(text):
        unknown_run = 0
        for token in words.tokens(sentence):
            unknown_run = unknown_run + 1 if token.tag == UNKNOWN else 0
            if token.tag == "REFUNDED":
                tokens += [Token("REFUND", token.text), Token("DONE", "")]
            elif unknown_run <= _LONGEST_UNKNOWN_RUN:
                tokens.append(token)
        tokens.append(Token(EDGE, ""))
    return tokens
