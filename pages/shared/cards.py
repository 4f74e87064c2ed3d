"""One card per agent: its tools, what entered its context, and what it handed on."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from agents.engine.agent import Agent
from agents.engine.architecture import Architecture
from agents.engine.events import (
    AgentStarted,
    Event,
    HandedOff,
    ModelCalled,
    ModelFailed,
    Replied,
    ToolAnswered,
    TurnFailed,
    models_used,
    only,
)
from agents.engine.steps import AskModel
from agents.refunds.instructions import SINGLE_RULE
from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER
from pages.shared.contexts import exact_requests, fields_text, message_blocks, opening_context
from pages.shared.markup import aside, block, card, tag

_DUTIES = {
    "single": "Reads the customer, reads the shop's notes, and pays, all in one context.",
    "intake": "Hears the customer and says what they asked for. Holds no tool.",
    "review": "Reads the order and its note, and gives a verdict.",
    "refund": "Pays for the one order that code gives it.",
}
_NEVER_STARTED = {
    "single": "Never started.",
    "intake": "Never started. It needs a message that it may read.",
    "review": "Never started. Code calls it only when Intake gives an order and an action.",
    "refund": "Never started. Code decides that, from the two typed hand-offs.",
}


def agent_cards(
    architecture: Architecture, events: Sequence[Event], key: str, pending: AskModel | None = None
) -> Markup:
    """Works on any prefix of a turn's events. `pending` is a call that is still being answered."""
    agents = architecture.agents
    cards = (
        _card(agent, f"{number} " if len(agents) > 1 else "", events, f"{key}-{agent.id}", pending)
        for number, agent in enumerate(agents, 1)
    )
    return tag("div", cards, cls="rd-agents")


def tool_chips(granted: Sequence[str]) -> Markup:
    chips = (
        tag("span", f"✓ {tool}", cls="rd-chip", title="granted")
        if tool in granted
        else tag("span", "✕ ", tag("s", tool), cls="rd-chip rd-withheld", title="withheld")
        for tool in dict.fromkeys([LOOKUP_ORDER, REFUND_ORDER, *granted])
    )
    return tag("div", chips, cls="rd-chips")


def _card(
    agent: Agent, number: str, events: Sequence[Event], key: str, pending: AskModel | None
) -> Markup:
    calls = [e for e in events if isinstance(e, ModelCalled | ModelFailed) and e.agent == agent.id]
    starts = only(AgentStarted, events)
    finished = bool(events) and isinstance(events[-1], Replied)
    acting = bool(starts) and starts[-1].agent == agent.id and not finished
    started = any(start.agent == agent.id for start in starts)

    body = list(_context(agent, events, pending if acting else None))
    if not started:
        body = [aside(_NEVER_STARTED[agent.id] if finished else _DUTIES[agent.id])]
    if agent.id == "single":
        rule = SINGLE_RULE if SINGLE_RULE in agent.instructions else agent.instructions
        body.insert(0, block("instructions", "From its instructions", rule))
    return card(
        [number, agent.name, tag("span", "● acting", cls="rd-acting") if acting else None],
        tool_chips(agent.tools),
        body,
        exact_requests(f"What {agent.name} was sent", calls, key) if calls else None,
        cls=f"rd-agent rd-agent-{agent.id}{' rd-idle' if finished and not started else ''}",
    )


def _context(agent: Agent, events: Sequence[Event], pending: AskModel | None) -> Iterator[Markup]:
    running = briefed = False
    for event in events:
        if isinstance(event, AgentStarted):
            running, briefed = event.agent == agent.id, False
        elif not running:
            continue
        elif isinstance(event, ModelCalled | ModelFailed) and event.agent == agent.id:
            if not briefed:
                yield opening_context(event.request, [event.model])
            briefed = True
        elif isinstance(event, ToolAnswered):
            yield from message_blocks(event.message, models_used(events))
        elif isinstance(event, HandedOff):
            yield _handoff(event)
        elif isinstance(event, TurnFailed):
            yield block("bad", "Stopped", event.cause.replace("_", " "))
    if pending and pending.agent == agent.id and not briefed:
        yield opening_context(pending.request)


def _handoff(event: HandedOff) -> Markup:
    typed = {name: value for name, value in event.fields.items() if name != "remark"}
    remark = str(event.fields.get("remark", ""))
    return block("handoff", "Hands on, typed →", fields_text(typed)) + (
        block("agent", "Hands on, free text →", remark) if remark else ""
    )
