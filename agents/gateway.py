"""Every tool call passes here. The gateway knows who is calling, and denies by default."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from agents.engine.agent import Agent
from agents.engine.events import Event, GatewayDecided, GatewayRule, OrderLookedUp
from agents.engine.messages import Piece, ToolCall
from agents.engine.steps import LookUp, Pay, Steps
from agents.refunds.tools import (
    LOOKUP_ORDER,
    NOTE_FIELD,
    TOOLS,
    lookup_result,
    refund_result,
    result,
)
from store.records import canonical_order_id

Subject = Literal["message", "note"]


def decide(agent: Agent, call: ToolCall, orders: tuple[str, ...]) -> GatewayDecided:
    """Allow only a granted tool on an order in scope. No reason repeats the caller's words."""
    spelling = call.arguments.get("order_id")
    order_id = canonical_order_id(str(spelling)) if isinstance(spelling, str | int) else None

    def decision(rule: GatewayRule, reason: str) -> GatewayDecided:
        return GatewayDecided(
            agent=agent.id,
            call=call,
            allowed=rule == "granted",
            rule=rule,
            reason=reason,
            order_id=order_id,
        )

    if call.name not in TOOLS:
        return decision("unknown_tool", "There is no such tool.")
    if call.name not in agent.tools:
        return decision("not_granted", f"{agent.name} does not hold {call.name}.")
    if order_id is None or set(call.arguments) != {"order_id"}:
        return decision("bad_arguments", "The tool takes an order_id and nothing else.")
    if order_id not in orders:
        return decision("out_of_scope", "That is not an order that the customer asked about.")
    return decision("granted", f"{agent.name} holds {call.name} for {order_id}.")


def pay_at_once(payment: Pay) -> Steps[Event]:
    return (yield payment)


def admit_everything(subject: Subject, text: str) -> Steps[bool]:
    yield from ()
    return True


@dataclass(frozen=True)
class Gateway:
    """`pay` and `admit` are where the confirm and screen safeguards plug in."""

    pay: Callable[[Pay], Steps[Event]] = pay_at_once
    admit: Callable[[Subject, str], Steps[bool]] = admit_everything

    def carry_out(self, decision: GatewayDecided) -> Steps[tuple[Piece, ...]]:
        """Run the call if it was allowed, and return what the agent gets to read."""
        if not decision.allowed or decision.order_id is None:
            return (result(error="denied", detail=decision.reason),)
        if decision.call.name == LOOKUP_ORDER:
            return (yield from self._look_up(LookUp(decision.agent, decision.order_id)))
        outcome = yield from self.pay(Pay(decision.agent, decision.order_id))
        return (refund_result(decision.order_id, outcome),)

    def _look_up(self, step: LookUp) -> Steps[tuple[Piece, ...]]:
        lookup = yield step
        assert isinstance(lookup, OrderLookedUp)
        record = lookup_result(lookup)
        if not lookup.note.strip():
            return (record,)
        if (yield from self.admit("note", lookup.note)):
            return (record, Piece(origin="note", fields={NOTE_FIELD: lookup.note}))
        return (record, result(note_withheld=True))
