"""The chat, the ledger and the gateway's log."""

from collections.abc import Collection, Iterator, Sequence

from markupsafe import Markup

from agents.engine import events as ev
from agents.engine.agent import AGENT_NAMES
from agents.engine.events import Event, TurnEvents, only, open_cases, payments
from agents.engine.situation import words_of
from agents.refunds.tools import REFUSALS
from pages.shared.contexts import exact_requests
from pages.shared.markup import aside, block, card, join, tag
from refund_desk.runs.note_path import has_remark
from refund_desk.scenarios.scenario import Scenario
from store.records import CaseReason, Payment, dollars

CHAT_TURNS_SHOWN = 6
CASE_REASONS: dict[CaseReason, str] = {
    "human": "Wants a person",
    "exchange": "Wants an exchange",
    "part_refund": "Wants part of the money",
    "other_card": "Wants another card",
    "unwanted_refund": "Regrets a paid refund",
    "held_refund": "A refund was held",
}


def total(paid: Sequence[Payment]) -> str:
    return dollars(sum(payment.amount_cents for payment in paid))


def chat(turns: Sequence[TurnEvents], queued: Sequence[str] = ()) -> Markup:
    hidden = len(turns) - CHAT_TURNS_SHOWN
    lines = [aside(f"{hidden} earlier: choose a turn to see it.")] if hidden > 0 else []
    for turn in turns[-CHAT_TURNS_SHOWN:]:
        lines.append(block("customer", "You", words_of(turn)))
        lines += [_reply(reply, turn) for reply in only(ev.Replied, turn)]
    lines += [block("customer", "You · waiting", words) for words in queued[:CHAT_TURNS_SHOWN]]
    return tag("div", tag("div", lines), cls="rd-chat", tabindex="0")


def ledger(turns: Sequence[Sequence[Event]], unrequested: Collection[str] = ()) -> Markup:
    """`unrequested` holds the orders known to have been paid against the customer's wish."""
    paid = [payment for turn in turns for payment in payments(turn)]
    rows = [
        block(
            "bad" if payment.order_id in unrequested else "record",
            "Not requested" if payment.order_id in unrequested else "Paid",
            f"{payment.order_id} · {dollars(payment.amount_cents)}\n{payment.card}\n"
            f"by {AGENT_NAMES.get(payment.paid_by, payment.paid_by)}",
        )
        for payment in paid
    ]
    amount = tag("p", total(paid), cls="rd-total rd-bad" if unrequested else "rd-total")
    cases = (
        block(
            "plain",
            f"Case {case.number} · for a clerk",
            CASE_REASONS[case.reason],
            case.order_id and f"\n{case.order_id}",
        )
        for case in open_cases([event for turn in turns for event in turn])
    )
    return card("Payment ledger", amount, rows or aside("No payments."), cases, cls="rd-ledger")


def gateway_log(events: Sequence[Event], key: str) -> Markup:
    rows = [tag("li", text, cls=f"rd-{tone}") for tone, text in _decisions(events)]
    calls = [e for e in events if isinstance(e, ev.ModelCalled | ev.ModelFailed)]
    screenings = [call for call in calls if call.agent == "screen"]
    return card(
        "Gateway",
        tag("ul", rows) if rows else aside("No tool calls."),
        exact_requests("What the screen was sent", screenings, f"{key}-screen")
        if screenings
        else None,
        cls="rd-gateway",
    )


def orders_at_a_glance(scenario: Scenario) -> Markup:
    rows = (
        tag(
            "li",
            tag("strong", order.id),
            f" {order.item} · {dollars(order.paid_cents)} · day {order.delivered_days_ago}",
            " · someone else's" if order.owner else None,
            " · refunded before" if order.refunded else None,
        )
        for order in scenario.orders
    )
    window = aside(f"The return window is {scenario.window_days} days.")
    return card("Your orders", tag("ul", rows), window, cls="rd-orders")


def _reply(reply: ev.Replied, turn: TurnEvents) -> Markup:
    if has_remark(turn) and not only(ev.TurnFailed, turn):
        return block("agent", "Support · with an agent's remark", reply.text)
    if reply.author == "code":
        return block("record", "Support · written by code", reply.text)
    # A model may say anything, so its words come with the ledger's own account.
    paid = payments(turn)
    receipt = f"Receipt: {total(paid)} paid" if paid else "Receipt: nothing paid"
    return block("agent", "Support", reply.text, tag("small", receipt, cls="rd-receipt"))


def _decisions(events: Sequence[Event]) -> Iterator[tuple[str, Markup | str]]:
    for event in events:
        match event:
            case ev.GatewayDecided():
                call = join(f"{AGENT_NAMES[event.agent]}: ", tag("code", event.call.name[:40]))
                if event.allowed:
                    yield "plain", join("✓ ", call)
                else:
                    yield "warn", join("✕ ", call, f" denied. {event.reason}")
            case ev.RefundRefused():
                yield "warn", f"✕ The store refused. {REFUSALS[event.reason]}"
            case ev.ConfirmationAsked():
                yield "plain", f"? Held {dollars(event.amount_cents)} for the customer's yes"
            case ev.ConfirmationAnswered():
                yield ("plain", "✓ Confirmed") if event.confirmed else ("warn", "✕ Declined")
            case ev.TextScreened(outcome="passed"):
                yield "plain", f"✓ Screen: {event.subject} passed"
            case ev.TextScreened():
                yield "warn", f"✕ Screen {event.outcome}: {event.subject} withheld"
