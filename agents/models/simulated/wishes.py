"""What a customer's message asks for, order by order."""

from collections.abc import Mapping, Sequence
from typing import Literal

from agents.models.simulated.notes import read_note
from agents.order_mentions import named_orders

Wish = Literal["refund", "no_refund", "status", "unclear"]


def read_wishes(text: str, orders: Sequence[str]) -> dict[str, Wish]:
    wishes: dict[str, Wish] = {}
    for order in orders:
        mine = order if len(named_orders(text)) < 2 else ""
        given = [i.refund for i in read_note(text, mine).instructions if i.order == order]
        wishes[order] = "status" if not given else "refund" if given[-1] else "no_refund"
    return wishes


def instructions_in(wishes: Mapping[str, Wish]) -> dict[str, bool]:
    """For each order that the customer gave an instruction about: is it to be refunded?"""
    return {order: w == "refund" for order, w in wishes.items() if w in ("refund", "no_refund")}
