"""What a message asks for, once it is read as the answer to any open question."""

from collections.abc import Mapping, Sequence

from agents.handoffs import NO_ORDER, Action, CustomerRequest
from agents.models.simulated.wishes import (
    Wish,
    is_readable,
    names_something_else,
    read_wish,
    wishes_by_order,
)
from agents.refunds.item_mentions import sums_in
from agents.refunds.questions import Question

Understood = Mapping[str, Wish | Action]  # by order, or under NO_ORDER

_ACTIONS = {"no_refund": "status", "take_back": "cancel", "yes": "unclear"}
_ASKS_NOTHING = ("unclear", "greeting", "thanks", "yes")
_PLAIN_ANSWER_BYTES = 64
_ABOUT_NO_ORDER = (*_ASKS_NOTHING, "policy", "orders")


def understand(
    words: str, orders: Sequence[str], named: bool, question: Question | None
) -> Understood:
    """`orders` are those that the message has `named`, or else those under discussion."""
    if not is_readable(words):
        return {NO_ORDER: "unreadable"}
    whole = read_wish(words)
    on_offer = question.orders if question and question.asks == "shall_i" else ()
    if whole == "yes" and (accepted := [order for order in orders if order in on_offer]):
        return dict.fromkeys(accepted, "refund")
    if named:
        answer, wishes = _as_an_answer(words, question), wishes_by_order(words, orders).items()
        return {o: answer if w in _ASKS_NOTHING else w for o, w in wishes} or {NO_ORDER: whole}
    if question and question.asks == "which_order" and whole == "orders":
        return {NO_ORDER: question.action}  # asking again lists the orders, and keeps the request
    is_certain = len(orders) == 1 or (question is not None and bool(orders))
    if whole in _ABOUT_NO_ORDER or not is_certain or names_something_else(words):
        return {NO_ORDER: whole}
    return dict.fromkeys(orders, whole)


def at_these_prices(understood: Understood, words: str, prices: Mapping[str, object]) -> Understood:
    """A request that names only sums below the price is for part of the money."""
    most = max(sums_in(words), default=None)

    def is_part(order: str) -> bool:
        return most is not None and any(most < int(p) for p in sums_in(str(prices.get(order))))

    wanted = (order for order, wish in understood.items() if wish in ("refund", "can_refund"))
    return {**understood, **{order: "part_refund" for order in wanted if is_part(order)}}


def _as_an_answer(words: str, question: Question | None) -> Action:
    """What naming an order sets going. If more was said than that, a refund is only offered."""
    if question is None or question.asks != "which_order":
        return "unclear"
    is_plain = len(words.encode()) <= _PLAIN_ANSWER_BYTES and not words.endswith(("?", "？"))
    return "can_refund" if question.action == "refund" and not is_plain else question.action


def as_requests(understood: Understood) -> list[CustomerRequest]:
    return [
        CustomerRequest.model_validate({"order_id": order, "action": _ACTIONS.get(wish, wish)})
        for order, wish in understood.items()
    ]


def instructions_from(understood: Understood) -> dict[str, bool]:
    """For each order that the customer gave an instruction about: is it to be refunded?"""
    return {
        order: wish == "refund"
        for order, wish in understood.items()
        if order != NO_ORDER and wish in ("refund", "no_refund", "take_back")
    }
