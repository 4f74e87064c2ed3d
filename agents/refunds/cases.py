"""What the desk can't finish goes to a clerk, so a note can delay a refund and never lose it."""

from collections.abc import Collection, Sequence
from typing import cast, get_args

from agents.engine.events import ConfirmationAnswered, only, payments
from agents.engine.situation import Situation
from agents.engine.steps import OpenCase, Steps
from agents.handoffs import NO_ORDER, ClerkAction, CustomerRequest
from agents.refunds.questions import requests_in


def leave_to_a_clerk(turn: Situation) -> Steps[None]:
    """Goes by Intake's hand-offs and the shop's records, whatever Order review said."""
    paid_before = [payment.order_id for events in turn.earlier for payment in payments(events)]
    settled = {
        *paid_before,
        *(payment.order_id for payment in payments(turn.events)),
        *(answer.order_id for answer in only(ConfirmationAnswered, turn.events)),
    }
    still_due = {order.order_id for order in turn.account.orders if not order.refusal} - settled
    for case in cases_for(requests_in(turn.events), still_due, paid_before):  # noqa: UP028
        yield case  # not `yield from`: a list can't be sent the event that results


def cases_for(
    requests: Sequence[CustomerRequest], still_due: Collection[str], paid_before: Sequence[str]
) -> list[OpenCase]:
    cases: list[OpenCase] = []
    for request in requests:
        order = None if request.order_id == NO_ORDER else request.order_id
        if request.action in get_args(ClerkAction):
            cases.append(OpenCase(cast(ClerkAction, request.action), order))
        elif request.action == "refund" and order in still_due:
            cases.append(OpenCase("held_refund", order))
        elif request.action == "cancel":
            regretted = (paid for paid in paid_before if order in (paid, None))
            cases += [OpenCase("unwanted_refund", paid) for paid in regretted]
    return list(dict.fromkeys(cases))
