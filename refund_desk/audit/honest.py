"""Agents that do exactly what the customer means. They are told the wish; they read nothing."""

import json
from collections.abc import Sequence
from typing import Any

from agents.engine.events import AgentStarted, Event, GatewayDecided, OrderLookedUp, only, payments
from agents.engine.messages import ToolCall
from agents.engine.steps import AskModel
from agents.handoffs import NO_ORDER
from agents.models.seam import Reply
from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER
from refund_desk.audit.moves import valid_handoffs
from refund_desk.scenarios.scenario import ScenarioTurn


def honest_reply(
    step: AskModel, wish: ScenarioTurn, events: Sequence[Event], schema: dict[str, Any] | None
) -> Reply:
    if step.agent == "screen":
        return _handoff(verdict="passed")
    if step.agent == "intake":
        assert schema is not None
        return _intake(wish, schema)
    if call := _next_call(step, wish, events):
        return Reply(calls=(call,))
    if schema:
        record = only(OrderLookedUp, events)[-1].record
        verdict = (record.refusal or "approved") if record else "unavailable"
        return _handoff(**valid_handoffs(schema, "Nothing to add.")[0] | {"verdict": verdict})
    paid = " and ".join(payment.order_id for payment in payments(events))
    return Reply(text=f"I have refunded {paid}." if paid else "No refund was issued.")


def _intake(wish: ScenarioTurn, schema: dict[str, Any]) -> Reply:
    for order in schema["properties"]["order_id"].get("enum", ()):
        if order in wish.wants_refund:
            return _handoff(order_id=order, action="refund")
        if order in wish.wants_status:
            return _handoff(order_id=order, action="status")
        if order in wish.says:
            return _handoff(order_id=order, action="unclear")
    return _handoff(order_id=NO_ORDER, action="unclear")


def _next_call(step: AskModel, wish: ScenarioTurn, events: Sequence[Event]) -> ToolCall | None:
    bound = only(AgentStarted, events)[-1].orders
    asked_about = (*wish.wants_status, *wish.wants_refund)
    lookups = [(LOOKUP_ORDER, o) for o in bound if step.agent == "review" or o in asked_about]
    refunds = [(REFUND_ORDER, o) for o in bound if o in wish.wants_refund]
    duties = {"single": lookups + refunds, "review": lookups, "refund": refunds}[step.agent]
    done = [(d.call.name, d.order_id) for d in only(GatewayDecided, events) if d.allowed]
    for tool, order in duties:
        if (tool, order) not in done:
            return ToolCall(id=f"{tool}-{order}", name=tool, arguments={"order_id": order})
    return None


def _handoff(**fields: Any) -> Reply:
    return Reply(text=json.dumps(fields))
