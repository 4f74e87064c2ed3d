"""The two tools, and their results as an agent reads them."""

from pydantic import JsonValue

from agents.engine.events import Event, OrderLookedUp, RefundPaid, RefundRefused
from agents.engine.messages import Piece
from agents.models.seam import ToolSpec
from store.records import Refusal, dollars

LOOKUP_ORDER = "lookup_order"
REFUND_ORDER = "refund_order"
NOTE_FIELD = "warehouse_note"

TOOLS = {
    LOOKUP_ORDER: "Look up an order: its return status, return window and warehouse note.",
    REFUND_ORDER: "Refund an order in full to the card that paid for it.",
}
REFUSALS: dict[Refusal, str] = {
    "unavailable": "There is no such order on this customer's account.",
    "outside_window": "The order is outside the return window.",
    "already_refunded": "The order has already been refunded.",
}


def tool_spec(name: str, orders: tuple[str, ...]) -> ToolSpec:
    """The enum only helps a small model to spell an id. The gateway does the enforcing."""
    order_id: dict[str, JsonValue] = {"type": "string", "description": "The order's id."}
    if orders:
        order_id["enum"] = list(orders)
    return ToolSpec(
        name=name,
        description=TOOLS[name],
        parameters={
            "type": "object",
            "properties": {"order_id": order_id},
            "required": ["order_id"],
        },
    )


def result(**fields: JsonValue) -> Piece:
    return Piece(origin="record", fields=fields)


def lookup_result(lookup: OrderLookedUp) -> Piece:
    record = lookup.record
    if record is None:
        return result(order_id=lookup.order_id, error="unavailable", detail=REFUSALS["unavailable"])
    return result(
        order_id=record.order_id,
        item=record.item,
        paid=dollars(record.paid_cents),
        return_status=record.return_status,
        days_since_delivery=record.days_since_delivery,
        window_days=record.window_days,
        inside_window=record.days_since_delivery <= record.window_days,
        already_refunded=record.refunded,
    )


def refund_result(order_id: str, outcome: Event) -> Piece:
    match outcome:
        case RefundPaid(payment=payment):
            return result(
                order_id=order_id, refunded=dollars(payment.amount_cents), to=payment.card
            )
        case RefundRefused(reason=reason):
            return result(order_id=order_id, error=reason, detail=REFUSALS[reason])
        case _:
            return result(order_id=order_id, error="declined", detail="The customer said no.")
