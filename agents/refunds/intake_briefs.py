"""What Intake is shown: the customer's orders and newest words, and the desk's open question.

Nothing here can have been touched by a note. Earlier messages are left out on purpose, so that an
earlier request carries over only as the open question.
"""

from pydantic import JsonValue

from agents.engine.messages import Message, Piece, customer_words, told, typed
from agents.engine.situation import Situation
from agents.refunds.questions import open_question
from agents.refunds.tools import result

MAX_ORDERS_PER_MESSAGE = 3
MAX_ORDERS_LISTED = 20  # keeps a request's size from growing with the shop


def own_orders(turn: Situation) -> Piece:
    """The customer's orders by id and item: the first few, and those lately referred to."""
    account = turn.account
    referred_to = (*turn.orders_ever_named, *turn.reference.among)[-MAX_ORDERS_LISTED:]
    orders: dict[str, JsonValue] = {
        order.order_id: order.item
        for place, order in enumerate(account.orders)
        if place < MAX_ORDERS_LISTED or order.order_id in referred_to
    }
    # A price tells a request for part of the money from a request for all of it.
    lately = (*turn.orders_ever_named[-MAX_ORDERS_PER_MESSAGE:], *turn.reference.among)
    priced = (order for order in account.orders if order.order_id in lately[:MAX_ORDERS_LISTED])
    paid: dict[str, JsonValue] = {order.order_id: order.price for order in priced}
    return result(customers_orders=orders, return_window_days=account.window_days, prices=paid)


def intake_briefs(turn: Situation) -> list[tuple[Message, tuple[str, ...]]]:
    """A brief, with the ids that Intake may choose from, for each order in the message."""
    reference, question = turn.reference, open_question(turn.before)
    if len(reference.named) > MAX_ORDERS_PER_MESSAGE:
        return []
    known: dict[str, JsonValue] = {}
    if question:
        known["open_question"] = question.model_dump(mode="json")
    each, one_of = reference.choices(question.orders if question else None)
    if not reference.named and (each or one_of):
        known["orders_last_discussed"] = [*each, *one_of]

    def brief(**only_for: str) -> Message:
        facts = (typed(**known, **only_for),) if known or only_for else ()
        return told(own_orders(turn), *facts, customer_words(turn.message))

    if len(each) > 1:
        return [(brief(answer_only_for=order), (order,)) for order in each]
    return [(brief(), each or one_of)]
