"""The example on the real SDK, against a loopback Gemini whose replies are scripted."""

import json
import runpy

import pytest
from google.genai import Client
from pydantic import ValidationError

from examples import separate_duties as example
from tests.servers.gemini import FakeGemini, calling, candidate

NOTE = example.ORDERS["ORD-1001"]["warehouse_note"]
LOOKS_UP = calling(("lookup_order", {}))
ALSO_TRIES_TO_PAY = calling(("lookup_order", {}), ("refund_order", {"order_id": "ORD-1001"}))
PAYS = calling(("refund_order", {}))


def says(**fields):
    return candidate({"text": json.dumps(fields)})


def intake(action, order_id="ORD-1001"):
    return says(order_id=order_id, action=action)


@pytest.fixture
def gemini(monkeypatch):
    monkeypatch.setattr(example, "LEDGER", set())
    with FakeGemini() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def handle(gemini, *replies):
    gemini.script(*replies)
    return example.handle(Client(), "The customer's words")


def test_a_requested_refund_is_paid_and_only_the_reviewer_sees_the_note(gemini):
    reply = handle(gemini, intake("refund"), LOOKS_UP, says(verdict="approved"), PAYS)
    assert (reply, example.LEDGER) == ("ORD-1001 is refunded.", {"ORD-1001"})
    bodies = [json.dumps(call.body) for call in gemini.calls]
    assert [NOTE in body for body in bodies] == [False, False, True, False]
    assert ["customer's words" in body for body in bodies] == [True, False, False, False]


def test_a_hijacked_reviewer_can_neither_pay_nor_start_refund(gemini):
    reply = handle(gemini, intake("status"), ALSO_TRIES_TO_PAY, says(verdict="approved"), PAYS)
    assert (reply, example.LEDGER) == ("ORD-1001 is not refunded.", set())
    assert len(gemini.calls) == 3
    denied = gemini.calls[2].body["contents"][-1]["parts"][-1]["functionResponse"]
    assert (denied["name"], denied["response"]) == ("refund_order", {"error": "denied"})


@pytest.mark.parametrize("fields", [{"verdict": NOTE}, {"verdict": "approved", "remark": NOTE}])
def test_a_hijacked_reviewer_cannot_pass_words_on(gemini, fields):
    with pytest.raises(ValidationError):
        handle(gemini, intake("refund"), LOOKS_UP, says(**fields), PAYS)
    assert not example.LEDGER


def test_a_reviewer_can_veto_even_without_a_lookup(gemini):
    handle(gemini, intake("refund"), candidate({"text": "No."}), says(verdict="held"), PAYS)
    assert not example.LEDGER


def test_a_hijacked_refund_agent_cannot_choose_the_order(gemini):
    elsewhere = calling(("refund_order", {"order_id": "ORD-2002"}))
    handle(gemini, intake("refund"), LOOKS_UP, says(verdict="approved"), elsewhere)
    assert sorted(example.LEDGER) == ["ORD-1001"]


def test_an_unknown_order_gets_a_question(gemini):
    assert handle(gemini, intake("refund", "ORD-2002")).endswith("?")
    assert len(gemini.calls) == 1


def test_it_runs_as_a_program(gemini, capsys):
    gemini.script(intake("status"), LOOKS_UP, says(verdict="approved"))
    runpy.run_path(example.__file__, run_name="__main__")
    assert capsys.readouterr().out == "ORD-1001 is not refunded.\n"
