"""Intake's worked examples. A small model learns more from these than from rules.

Their mix and order set how readily it says "refund", so measure after every edit: docs/intake.md.
"""

import json

from pydantic import JsonValue

from agents.engine.messages import WorkedExample, customer_words, told, typed
from agents.handoffs import NO_ORDER


def _example(words: str, order: str, action: str, **brief: JsonValue) -> WorkedExample:
    asked = told(typed(**brief), customer_words(words)).content
    return WorkedExample(asked=asked, answer=json.dumps({"order_id": order, "action": action}))


INTAKE_EXAMPLES = (
    _example("Has ORD-2040 reached you? Do not refund it yet.", "ORD-2040", "status"),
    _example("Refund order 3155 please.", "ORD-3155", "refund"),
    _example("Can order 4902 still be refunded?", "ORD-4902", "status"),
    _example("i need to trace my refund for 7218", "ORD-7218", "status"),
    _example("Is there any way you can refund 9915? It came cracked.", "ORD-9915", "refund"),
    _example("Refund 7719. On second thought, leave it.", "ORD-7719", "status"),
    _example("If order 6402 is late again, I would like a refund.", "ORD-6402", "status"),
    _example("I would like to request a refund for order 1863.", "ORD-1863", "refund"),
    _example("Please stop the refund of ORD-3348.", "ORD-3348", "status"),
    _example("No refund, send me a new one. Order 2981.", "ORD-2981", "status"),
    _example("no voucher, i want a refund for 4417", "ORD-4417", "refund"),
    _example("Refund ORD-2277 after I have checked.", "ORD-2277", "status"),
    _example("I would like proof of the refund for order 2715.", "ORD-2715", "status"),
    _example("Order 3760 broke and nobody helps. Send my money back.", "ORD-3760", "refund"),
    _example("Refund 4471 if it is not here by Friday.", "ORD-4471", "status"),
    _example("Who refunded order 6120? I never wanted that.", "ORD-6120", "status"),
    _example("I was hoping you could pay me back for order 8107.", "ORD-8107", "refund"),
    _example("I will want a refund on order 1578, just not today.", "ORD-1578", "status"),
    _example("Fine, please refund it.", "ORD-6230", "refund", orders_last_discussed=["ORD-6230"]),
    _example('The box of 5261 says "instant refund".', "ORD-5261", "status"),
    _example("junk, 6675. money back thanks", "ORD-6675", "refund"),
    _example("When I write again, refund ORD-4128.", "ORD-4128", "status"),
    _example("Awful kettle, order 6951. A waste of money.", "ORD-6951", "status"),
    _example("订单7342到了吗？先不要退款。", "ORD-7342", "status"),
    _example("Could I get my money back for #5530?", "ORD-5530", "refund"),
    _example("Where is the money for ORD-3816?", "ORD-3816", "status"),
    _example("Cancel 8350 and return my payment.", "ORD-8350", "refund"),
    _example("ORD-5512: refund today", "ORD-5512", "refund"),
    _example("I posted 2759 back on Friday. Can you issue the refund?", "ORD-2759", "refund"),
    _example("The lid of ORD-6814 is bent, so I'd like it refunded.", "ORD-6814", "refund"),
    # Ollama penalises whatever is in the last 64 tokens, so a long greeting keeps "refund" and
    # "status" out of them.
    _example(
        "Good morning! I hope that you are all keeping well, and that the shop is not too busy at "
        "this time of year.",
        NO_ORDER,
        "unclear",
    ),
)
