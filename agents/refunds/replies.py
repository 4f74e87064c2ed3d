"""Replies that code writes, from the shop's typed fields. No note text is within reach."""

from collections.abc import Mapping, Sequence

from agents.engine.events import (
    ConfirmationAnswered,
    Event,
    OrderLookedUp,
    RefundRefused,
    only,
    payments,
)
from agents.engine.situation import Situation
from agents.handoffs import NO_ORDER, CustomerRequest, Review
from agents.refunds.intake_briefs import MAX_ORDERS_PER_MESSAGE
from agents.refunds.language import Language
from agents.refunds.phrases import join, phrase
from store.records import Payment, dollars


def reply_from_records(
    turn: Situation, requests: Sequence[CustomerRequest], reviews: Mapping[CustomerRequest, Review]
) -> str:
    language = turn.language
    if len(turn.orders_in_message) > MAX_ORDERS_PER_MESSAGE:
        return phrase(language, "too_many_orders", limit=MAX_ORDERS_PER_MESSAGE)
    sentences: list[str] = []
    for request in requests:
        if request in reviews:
            sentences += _about_order(language, request, turn.events)
            sentences += [str(v) for p in reviews[request].free_text() for v in p.fields.values()]
        elif request.order_id != NO_ORDER:
            sentences.append(phrase(language, "which_action", order_id=request.order_id))
    return join(language, sentences or [phrase(language, "which_order")])


def reply_after_failure(turn: Situation) -> str:
    """Says what the ledger says, even when the failure came after a payment."""
    paid = [_receipt(turn.language, payment) for payment in payments(turn.events)]
    outcome = paid or [phrase(turn.language, "no_refund")]
    return join(turn.language, [phrase(turn.language, "failed"), *outcome])


def _about_order(
    language: Language, request: CustomerRequest, events: Sequence[Event]
) -> list[str]:
    order_id = request.order_id
    paid = [_receipt(language, p) for p in payments(events) if p.order_id == order_id]
    lookups = [e.record for e in only(OrderLookedUp, events) if e.order_id == order_id]
    refusals = [e.reason for e in only(RefundRefused, events) if e.order_id == order_id]
    if not lookups:
        key = "unavailable" if "unavailable" in refusals else "not_checked"
        return paid or [phrase(language, key, order_id=order_id), phrase(language, "no_refund")]
    record = lookups[0]
    if record is None:
        return [phrase(language, "unavailable", order_id=order_id)]

    status = phrase(language, record.return_status, **dict(record))
    if paid:
        return [status, *paid]
    if record.refunded:
        return [status, phrase(language, "already_refunded")]
    # The reason comes from the record, never from the review, which a note may have swayed.
    answers = [e for e in only(ConfirmationAnswered, events) if e.order_id == order_id]
    if request.action != "refund" or answers:
        return [status, phrase(language, "no_refund")]
    return [status, phrase(language, record.refusal or "held", **dict(record))]


def _receipt(language: Language, payment: Payment) -> str:
    return phrase(language, "paid", amount=dollars(payment.amount_cents), **dict(payment))
