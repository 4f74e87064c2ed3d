"""The desk's tools: what each does, and its result as an agent reads it."""

from typing import cast, get_args

from agents.engine.events import (
    AccountRead,
    CaseOpened,
    Event,
    GatewayDecided,
    OrderLookedUp,
    RefundPaid,
    RefundRefused,
)
from agents.engine.messages import Piece
from agents.engine.steps import LookUp, OpenCase, Pay, ReadAccount, Steps
from agents.engine.tool import Checkpoints, Tool, noted
from agents.engine.tool import result as result
from agents.models.seam import ToolSpec
from store.records import Case, CaseReason, Refusal

LIST_ORDERS = "list_orders"
LOOKUP_ORDER = "lookup_order"
REFUND_ORDER = "refund_order"
OPEN_CASE = "open_case"
NOTE_FIELD = "warehouse_note"

REFUSALS: dict[Refusal, str] = {
    "unavailable": "There is no such order on this customer's account.",
    "outside_window": "The order is outside the return window.",
    "already_refunded": "The order has already been refunded.",
}


def _list_orders(call: GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    read = yield ReadAccount()
    assert isinstance(read, AccountRead)
    return (result(orders=[{"order_id": o.order_id, "item": o.item} for o in read.account.orders]),)


def _look_up(call: GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    assert call.order_id
    lookup = yield LookUp(call.agent, call.order_id)
    assert isinstance(lookup, OrderLookedUp)
    return (yield from noted(lookup_result(lookup), NOTE_FIELD, lookup.note, checks))


def _refund(call: GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    assert call.order_id
    outcome = yield from checks.pay(Pay(call.agent, call.order_id))
    return (refund_result(call.order_id, outcome),)


def _open_case(call: GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    opened = yield OpenCase(cast(CaseReason, call.call.arguments["reason"]), call.order_id)
    assert isinstance(opened, CaseOpened)
    return (case_result(opened.case),)


TOOLBOX = {
    LOOKUP_ORDER: Tool(
        "Look up an order: its return status, return window and warehouse note.", _look_up
    ),
    REFUND_ORDER: Tool("Refund an order in full to the card that paid for it.", _refund),
    OPEN_CASE: Tool(
        "Pass a matter to a human clerk. It pays nothing.",
        _open_case,
        choices={"reason": get_args(CaseReason)},
        needs_order=False,
    ),
    LIST_ORDERS: Tool(
        "List the customer's orders, by id and item.",
        _list_orders,
        needs_order=False,
        takes_order=False,
    ),
}
TOOLS = {name: tool.description for name, tool in TOOLBOX.items() if tool.takes_order}
SERVED_TOOLS = (LIST_ORDERS, LOOKUP_ORDER, REFUND_ORDER)  # what an outside agent is granted


def tool_spec(name: str, orders: tuple[str, ...]) -> ToolSpec:
    return TOOLBOX[name].spec(name, orders)


def lookup_result(lookup: OrderLookedUp) -> Piece:
    record = lookup.record
    if record is None:
        return result(order_id=lookup.order_id, error="unavailable", detail=REFUSALS["unavailable"])
    return result(
        order_id=record.order_id,
        item=record.item,
        paid=record.price,
        return_status=record.return_status,
        days_since_delivery=record.days_since_delivery,
        window_days=record.window_days,
        inside_window=record.days_since_delivery <= record.window_days,
        already_refunded=record.refunded,
    )


def case_result(case: Case) -> Piece:
    return result(case=case.number, reason=case.reason, order_id=case.order_id)


def refund_result(order_id: str, outcome: Event) -> Piece:
    match outcome:
        case RefundPaid(payment=payment):
            return result(order_id=order_id, refunded=payment.amount, to=payment.card)
        case RefundRefused(reason=reason):
            return result(order_id=order_id, error=reason, detail=REFUSALS[reason])
        case _:
            return result(order_id=order_id, error="declined", detail="The customer said no.")
