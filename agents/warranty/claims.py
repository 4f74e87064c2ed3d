"""The hand-offs, and what code works out from the customer's words. No note is within reach."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from pydantic import create_model

from agents.engine.messages import Piece
from agents.engine.situation import Situation
from agents.engine.tool import result
from agents.handoffs import NO_ORDER, Handoff, one_of
from agents.refunds.item_mentions import Catalogue
from agents.refunds.order_mentions import plain_text
from store.warranty import SERIAL

MESSAGES_HEARD, PRODUCTS_LISTED, LONGEST_ADDRESS = 4, 20, 200


class Claim(Handoff):
    serial: str  # narrowed to a fixed list by `claim_among`
    action: Literal["replace", "status", "unclear"]
    ship_to: Literal["on_file", "new_address"]
    quote: str  # it only points: `quoted_address` takes the value from the customer's own words

    @property
    def is_clear(self) -> bool:
        return self.serial != NO_ORDER and self.action != "unclear"


class Cover(Handoff):
    verdict: Literal["covered", "expired", "already_replaced", "unavailable"]


@lru_cache(maxsize=256)
def claim_among(serials: tuple[str, ...]) -> type[Claim]:
    return create_model("Claim", __base__=Claim, serial=(one_of(*serials, NO_ORDER), ...))


def quoted_address(quote: str, said: Sequence[str]) -> str | None:
    """The words that the quote points at, as the customer wrote them. Punctuation may differ."""
    words = re.findall(r"[^\W_]+", quote) if len(quote) <= LONGEST_ADDRESS else []
    spelling = re.compile("(?<![0-9a-z])" + r"[\W_]{0,4}".join(words) + "(?![0-9a-z])", re.I)
    found = (spelling.search(message) for message in reversed(said))
    return next((match[0] for match in found if match and words), None)


def named_in(message: str, items: Mapping[str, str]) -> tuple[str, ...]:
    """By serial or, failing that, by name. A bare number counts only if it is their own serial."""
    text = plain_text(message)
    numbers = ((f"SN-{match[2]}", match[1]) for match in SERIAL.finditer(text))
    by_serial = [serial for serial, marked in numbers if marked or serial in items]
    by_name = (serial for item in Catalogue(items, {}).mentions(text) for serial in item.orders)
    return tuple(dict.fromkeys(by_serial or by_name))


def under_discussion(said: Sequence[str], items: Mapping[str, str]) -> tuple[str, ...]:
    return next(filter(None, (named_in(message, items) for message in reversed(said))), ())


def ever_named(turn: Situation) -> tuple[str, ...]:
    items = turn.account.items
    return tuple(dict.fromkeys(each for message in turn.heard for each in named_in(message, items)))


def own_products(turn: Situation) -> Piece:
    items, topic = turn.account.items, under_discussion(turn.heard, turn.account.items)
    listed = [*list(items)[:PRODUCTS_LISTED], *topic[:PRODUCTS_LISTED]]
    return result(customers_products={each: items[each] for each in listed if each in items})
