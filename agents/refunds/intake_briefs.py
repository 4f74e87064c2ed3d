"""What Intake is shown: the customer's newest words and its own earlier choice of order.

Nothing here can have been touched by a note. Earlier messages are left out on purpose, so that
an earlier request can't carry over.
"""

from agents.engine.events import HandedOff, only
from agents.engine.messages import Message, customer_words, told, typed
from agents.engine.situation import Situation
from agents.handoffs import NO_ORDER

MAX_ORDERS_PER_MESSAGE = 3


def intake_briefs(turn: Situation) -> list[tuple[Message, tuple[str, ...]]]:
    """A brief, with the ids that Intake may choose from, for each order in the message."""
    words = customer_words(turn.message)
    named = turn.orders_in_message
    if len(named) == 1:
        return [(told(words), named)]
    if 1 < len(named) <= MAX_ORDERS_PER_MESSAGE:
        return [(told(typed(answer_only_for=order), words), (order,)) for order in named]
    if not named and (earlier := _orders_last_discussed(turn)):
        return [(told(typed(orders_last_discussed=list(earlier)), words), earlier)]
    return []


def _orders_last_discussed(turn: Situation) -> tuple[str, ...]:
    for events in reversed(turn.earlier):
        chosen = [h.fields["order_id"] for h in only(HandedOff, events) if h.agent == "intake"]
        if orders := tuple(str(order) for order in chosen if order != NO_ORDER):
            return orders
    return turn.orders_ever_named[-MAX_ORDERS_PER_MESSAGE:]
