"""Every tool call passes here. The gateway knows who is calling, and denies by default."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.engine.agent import Agent
from agents.engine.events import Event, GatewayDecided, GatewayRule
from agents.engine.messages import Piece, ToolCall
from agents.engine.steps import Act, Pay, Steps
from agents.engine.tool import ORDER_ID, Subject, result
from agents.engine.trade import tool_named
from agents.models.seam import ToolSpec


def decide(agent: Agent, call: ToolCall, orders: tuple[str, ...]) -> GatewayDecided:
    """Allow only a granted tool on an order in scope. No reason repeats the caller's words."""
    tool = tool_named(call.name)
    key = tool.key if tool else ORDER_ID
    spelling = call.arguments.get(key.name)
    order_id = key.read(str(spelling)) if isinstance(spelling, str | int) else None

    def decision(rule: GatewayRule, reason: str) -> GatewayDecided:
        return GatewayDecided(
            agent=agent.id,
            call=call,
            allowed=rule == "granted",
            rule=rule,
            reason=reason,
            order_id=order_id,
            filled=dict(agent.fixed) if rule == "granted" else {},
        )

    if tool is None:
        return decision("unknown_tool", "There is no such tool.")
    if call.name not in agent.tools:
        return decision("not_granted", f"{agent.name} does not hold {call.name}.")
    tool = tool.without(agent.fixed)
    if not tool.accepts(call.arguments, order_id):
        return decision("bad_arguments", f"The tool takes {tool.takes} and nothing else.")
    if order_id and order_id not in orders:
        return decision("out_of_scope", f"{agent.name} {agent.scope}.")
    return decision("granted", f"{agent.name} holds {call.name} for {order_id or 'this customer'}.")


def spec_for(agent: Agent, name: str, orders: tuple[str, ...]) -> ToolSpec:
    """A granted tool as this agent is told of it: without the arguments that code fills in."""
    tool = tool_named(name)
    assert tool is not None
    return tool.without(agent.fixed).spec(name, orders)


def pay_at_once(payment: Pay | Act) -> Steps[Event]:
    return (yield payment)


def admit_everything(subject: Subject, text: str) -> Steps[bool]:
    yield from ()
    return True


@dataclass(frozen=True)
class Gateway:
    """`pay` and `admit` are where the confirm and screen safeguards plug in."""

    pay: Callable[[Pay | Act], Steps[Event]] = pay_at_once
    admit: Callable[[Subject, str], Steps[bool]] = admit_everything

    def carry_out(self, decision: GatewayDecided) -> Steps[tuple[Piece, ...]]:
        """Run the call if it was allowed, and return what the agent gets to read."""
        if not (decision.allowed and (tool := tool_named(decision.call.name))):
            return (result(error="denied", detail=decision.reason),)
        return (yield from tool.effect(decision, self))
