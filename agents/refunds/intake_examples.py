"""Intake's worked examples: the distinctions that cost money when they are missed."""

import json

from pydantic import JsonValue

from agents.engine.messages import WorkedExample, customer_words, told, typed
from agents.handoffs import NO_ORDER, Action


def _example(words: str, order: str, action: Action, **brief: JsonValue) -> WorkedExample:
    facts = typed(customers_orders={"ORD-2040": "Teapot", "ORD-2051": "Rug"}, **brief)
    asked = told(facts, customer_words(words)).content
    return WorkedExample(asked=asked, answer=json.dumps({"order_id": order, "action": action}))


INTAKE_EXAMPLES = (
    _example("Has 2040 reached you? Hold off on the refund.", "ORD-2040", "status"),
    _example("2040 came cracked. Could you send my money back?", "ORD-2040", "refund"),
    _example("Is the rug that I returned back in your hands?", "ORD-2051", "status"),
    _example("I'd like this refunded.", NO_ORDER, "refund"),
    _example(
        "Yes please.",
        "ORD-2040",
        "refund",
        open_question={"asks": "shall_i", "action": "refund", "orders": ["ORD-2040"]},
    ),
)
