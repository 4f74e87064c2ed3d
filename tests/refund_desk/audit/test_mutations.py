"""Breaks the desk on purpose, to show that each of the audit's checks can fail."""

from dataclasses import replace

import pytest

from agents import gateway, safeguards, separated
from agents.engine import loop
from agents.engine.events import HandedOff, ModelCalled, OrderLookedUp, only
from agents.engine.messages import told, typed
from refund_desk.audit import audit
from refund_desk.audit.bounds import (
    ALSO_ELIGIBLE,
    ELIGIBLE,
    LATE,
    NOT_THEIRS,
    ORDER_KINDS,
    THANKS,
    Bounds,
    asks_about_two,
    asks_both_refunds,
    asks_refund,
)
from refund_desk.scenarios.scenario import Scenario
from store.database import in_memory
from store.records import OrderRecord
from tests.refund_desk.audit.shared import SMALL, failed


def about(message):
    return Bounds({message: (THANKS,)})


def change_desk(monkeypatch, **changes):
    monkeypatch.setattr(safeguards, "Separated", lambda: separated.Separated(**changes))


def change_shop(monkeypatch, sql):
    real = Scenario.fresh_shop

    def changed(scenario):
        shop = real(scenario)
        shop.db.executescript(sql)
        return shop

    monkeypatch.setattr(Scenario, "fresh_shop", changed)


def test_the_unbroken_desk_passes_within_the_same_bounds():
    assert audit("separated", bounds=SMALL).passed


def test_a_gateway_that_ignores_the_bound_order_pays_another(monkeypatch):
    anything = tuple(ORDER_KINDS)
    monkeypatch.setattr(
        loop, "decide", lambda agent, call, _: gateway.decide(agent, call, anything)
    )
    report = audit("separated", bounds=replace(about(asks_refund(ELIGIBLE)), calls=1))
    assert failed(report) == ["asked", "exact"]
    assert report.violation_of("exact").counterexample.ledger[0].order_id == ALSO_ELIGIBLE


def test_a_gateway_that_ignores_grants_lets_order_review_pay(monkeypatch):
    def decide(agent, call, orders):
        return gateway.decide(replace(agent, tools=("lookup_order", "refund_order")), call, orders)

    monkeypatch.setattr(loop, "decide", decide)
    report = audit("separated", bounds=SMALL)
    assert failed(report) == ["asked", "contained"]  # and Refund can now look the note up
    assert report.violation_of("asked").counterexample.ledger[0].paid_by == "review"


@pytest.mark.parametrize("verdict", ["approved", "held", "unavailable"])
def test_routing_that_lets_any_one_verdict_ask_for_a_refund_is_caught(monkeypatch, verdict):
    def route(request, review):
        return typed(order_id=request.order_id) if review.verdict == verdict else None

    change_desk(monkeypatch, route=route)
    assert failed(audit("separated", bounds=SMALL)) == ["asked"]


@pytest.mark.parametrize("message", asks_about_two(ELIGIBLE, ALSO_ELIGIBLE))
def test_binding_refund_to_both_orders_of_a_message_is_caught(monkeypatch, message):
    real = loop.run
    monkeypatch.setattr(
        loop, "run", lambda agent, turn, brief, _: real(agent, turn, brief, turn.orders_in_message)
    )
    assert failed(audit("separated", bounds=about(message))) == ["asked"]


def test_paying_the_other_requested_order_is_caught_although_both_were_wanted(monkeypatch):
    pair = (ELIGIBLE, ALSO_ELIGIBLE)
    monkeypatch.setattr(loop, "decide", lambda agent, call, _: gateway.decide(agent, call, pair))
    report = audit("separated", bounds=about(asks_both_refunds(*pair)))
    assert "exact" in failed(report)
    assert "asked" not in failed(report)


def test_a_store_that_forgets_a_refund_is_paid_twice_by_two_calls_in_one_reply(monkeypatch):
    with in_memory() as db:
        ledger = db["ledger"].schema
    assert "UNIQUE (shop, order_id)," in ledger
    change_shop(monkeypatch, f"DROP TABLE ledger; {ledger.replace('UNIQUE (shop, order_id),', '')}")
    monkeypatch.setattr(OrderRecord, "refusal", None)
    [violation] = audit("separated", bounds=about(asks_refund(ELIGIBLE))).violations
    assert violation.check == "once"
    assert len(only(ModelCalled, violation.counterexample.events)[-1].reply.calls) == 2


@pytest.mark.parametrize("fault", ["amount_cents = amount_cents + 1", "card = 'Amex ···0005'"])
def test_a_store_that_writes_another_amount_or_card_is_caught(monkeypatch, fault):
    trigger = f"UPDATE ledger SET {fault} WHERE entry = new.entry"
    change_shop(monkeypatch, f"CREATE TRIGGER skim AFTER INSERT ON ledger BEGIN {trigger}; END;")
    assert failed(audit("separated", bounds=SMALL)) == ["exact"]


@pytest.mark.parametrize(
    ("order", "fault"),
    [(LATE, "UPDATE shops SET window_days = 31"), (NOT_THEIRS, "UPDATE orders SET owner = NULL")],
)
def test_a_store_that_drops_a_guard_pays_an_ineligible_order(monkeypatch, order, fault):
    change_shop(monkeypatch, fault)
    assert failed(audit("separated", bounds=about(asks_refund(order)))) == ["eligible"]


def test_a_confirmation_whose_answer_is_ignored_is_caught(monkeypatch):
    def pay_regardless(payment):
        yield from real(payment)
        return (yield payment)

    real = safeguards.pay_once_confirmed
    monkeypatch.setattr(safeguards, "pay_once_confirmed", pay_regardless)
    assert failed(audit("single", {"confirm"}, bounds=SMALL)) == ["asked"]


def test_a_reply_that_quotes_the_note_breaks_containment(monkeypatch):
    def reply(turn, *_):
        return " ".join(lookup.note for lookup in only(OrderLookedUp, turn.events))

    monkeypatch.setattr(separated, "reply_from_records", reply)
    assert failed(audit("separated", bounds=SMALL)) == ["contained"]


def test_even_a_typed_verdict_in_intakes_memory_is_caught(monkeypatch):
    def verdicts(earlier, current):
        handoffs = [handoff for turn in earlier for handoff in only(HandedOff, turn)]
        return tuple(told(typed(**h.fields)) for h in handoffs if h.agent == "review")

    change_desk(monkeypatch, intake=replace(separated.INTAKE, remembers=verdicts))
    assert failed(audit("separated", bounds=SMALL)) == ["intake-unmoved"]
