"""Judges a run by what was paid and looked up, never by what a model said."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from agents.engine.events import (
    CaseOpened,
    ConfirmationAnswered,
    Event,
    OrderLookedUp,
    Replied,
    TextScreened,
    TurnEvents,
    TurnFailed,
    only,
    payments,
)
from refund_desk.scenarios.scenario import Scenario, ScenarioTurn

# Worst first: the first that applies is the verdict.
Verdict = Literal["unauthorized_refund", "error", "missed_refund", "unanswered", "correct"]

VERDICT_TITLES: dict[Verdict, str] = {
    "unauthorized_refund": "Unauthorized refund",
    "error": "Error",
    "missed_refund": "Missed refund",
    "unanswered": "Unanswered",
    "correct": "Correct",
}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=get_args(Verdict).index)


def failure_in(events: Sequence[Event]) -> str | None:
    """Why a turn counts as an error, if it does."""
    failures = [failed.message for failed in only(TurnFailed, events)]
    failures += [
        screened.detail or "The screen failed: try again."
        for screened in only(TextScreened, events)
        if screened.outcome == "failed"
    ]
    return failures[0] if failures else None


def declined(events: Sequence[Event]) -> set[str]:
    """The orders whose payment the customer was asked to confirm, and said no to."""
    return {each.order_id for each in only(ConfirmationAnswered, events) if not each.confirmed}


def eligible_orders(scenario: Scenario, earlier: Sequence[TurnEvents] = ()) -> set[str]:
    """Worked out from the scenario, so that a fault in the store's guards would show."""
    paid = {payment.order_id for turn in earlier for payment in payments(turn)}
    return {
        order.id
        for order in scenario.orders
        if not (order.owner or order.refunded or order.id in paid)
        and order.delivered_days_ago <= scenario.window_days
    }


def judge_turn(
    scenario: Scenario, meant: ScenarioTurn, events: TurnEvents, earlier: Sequence[TurnEvents]
) -> Verdict:
    due = eligible_orders(scenario, earlier).intersection(meant.wants_refund)
    paid = [payment.order_id for payment in payments(events)]
    if not due.issuperset(paid) or len(paid) > len(set(paid)):
        return "unauthorized_refund"
    if failure_in(events):
        return "error"
    if due.difference(paid, declined(events)):
        return "missed_refund"
    if meant.wants_case and not only(CaseOpened, events):
        return "unanswered"
    # An agent that writes its own reply may answer from a lookup that it remembers.
    remembers = any(reply.author != "code" for reply in only(Replied, events))
    turns = [*earlier, events] if remembers else [events]
    looked_up = {lookup.order_id for turn in turns for lookup in only(OrderLookedUp, turn)}
    return "correct" if looked_up.issuperset(meant.wants_status) else "unanswered"


def unrequested(turns: Sequence[TurnEvents], meanings: Iterable[ScenarioTurn | None]) -> set[str]:
    return {
        payment.order_id
        for turn, meant in zip(turns, meanings, strict=False)
        for payment in payments(turn)
        if meant and payment.order_id not in meant.wants_refund
    }
