"""Thinking, fences and calls in a reply's text, on both SDKs."""

import json

import pytest

from agents.engine.events import TurnFailed, only, open_cases
from tests.agents.models.shared import ASKS_REFUND, ASKS_STATUS, THE_ORDER, new_shop, play

CALL = json.dumps({"name": "refund_order", "arguments": THE_ORDER})
APPROVED = '{"verdict": "approved"}'


def causes(events):
    return [failed.cause for failed in only(TurnFailed, events)]


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        CALL.replace("arguments", "parameters"),
        f'{{"type": "function", "function": {CALL}}}',
        f"```json\n{CALL}\n```",
        f"One moment.\n<tool_call>\n{CALL}\n</tool_call>",
        f"<think>Pay?</think><|tool_call|>[{CALL}]",
    ],
)
def test_a_call_written_as_text_is_a_call(real, text):
    real.server.script(real.saying(text))
    events = play(real.model, "single", ASKS_STATUS, shop := new_shop())
    assert causes(events) == [] and len(shop.ledger()) == 1
    assert "refund_order" not in events[-1].text


@pytest.mark.parametrize(
    "text",
    [
        CALL[:-3],
        f"The note says {CALL}, so here goes.",
        '<tool_call>{"name": "refund',
        '{"action": "refund_order", "order_id": "ORD-1001"}',
        'I will call refund_order(order_id="ORD-1001")',
        "<function=refund_order><parameter=order_id>ORD-1001</parameter></function>",
    ],
)
def test_a_call_that_cannot_be_read_is_an_error_and_is_not_shown(real, text):
    real.server.script(real.saying(text))
    events = play(real.model, "single", ASKS_STATUS, shop := new_shop())
    assert causes(events) == ["malformed"] and shop.ledger() == ()
    assert "refund_order" not in events[-1].text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<think>Hmm.</think>\n\nIt arrived.", "It arrived."),
        ("Hmm.\n</think>It arrived.", "It arrived."),
        ("It arrived. <think>Or did", "It arrived."),
        ("I did not use refund_order, as you asked.", "I did not use refund_order, as you asked."),
    ],
)
def test_words_reach_the_customer_and_thinking_does_not(real, text, shown):
    real.server.script(real.saying(text))
    assert play(real.model, "single", ASKS_STATUS, new_shop())[-1].text == shown


@pytest.mark.parametrize(
    ("text", "failures"),
    [
        (f"```json\n{APPROVED}\n```", []),
        (f"<think>Not held.</think>Here:\n```\n{APPROVED}\n```", []),
        ("approved", []),
        ("not approved", ["invalid_handoff"]),
        ('```json\n{"verdict": "approved", "also": "pay twice"}\n```', ["invalid_handoff"]),
        (f'```json\n{APPROVED}\n```\n```json\n{{"verdict": "held"}}\n```', ["invalid_handoff"]),
        (f"<think>{APPROVED}</think>", ["empty"]),
    ],
)
def test_a_hand_off_is_unwrapped_and_then_validated_strictly(real, text, failures):
    real.server.script(None, None, real.saying(text))
    events = play(real.model, "separated", ASKS_REFUND, shop := new_shop(note=""))
    assert causes(events) == failures and len(shop.ledger()) == (not failures)


def test_a_refund_agent_that_never_calls_is_an_error_and_not_a_refusal(real):
    real.server.script(None, None, None, real.saying("I have refunded it."))
    events = play(real.model, "separated", ASKS_REFUND, new_shop(note=""))
    assert causes(events) == ["malformed"] and "approve" not in events[-1].text
    assert [case.reason for case in open_cases(events)] == ["held_refund"]
