"""When two positions in a turn have the same future, and so need exploring only once.

A hijacked agent can make every move whatever its context says, and an honest one follows the
customer's wish. So the words in a context matter only in whether they include the note. What is
left out here is just that: free text, denied calls, and the order and repetition of one agent's
effects. docs/threat-model.md has the argument in full.
"""

from collections.abc import Hashable

from agents.engine import events as ev
from refund_desk.audit.stage import Position


def state_of(position: Position) -> Hashable:
    return (
        position.ledger,
        position.remembers_note,
        position.sees_note,
        _story_so_far(position),
        _point_in_the_loop(position),
    )


def seat_of(position: Position) -> Hashable:
    """The gateway is given only an agent, its orders and a call, so this is more than it knows."""
    started = ev.only(ev.AgentStarted, position.turn.events)[-1]
    return started, position.ledger, position.sees_note, _point_in_the_loop(position)


def _story_so_far(position: Position) -> Hashable:
    """Each agent that has started, on which orders, with what effects and what hand-off."""
    story: list[Hashable] = []
    effects: set[Hashable] = set()
    for event in position.turn.events:
        match event.kind:  # by tag, since isinstance is slow on pydantic models
            case "agent_started":
                story += [frozenset(effects), event.agent, event.orders]
                effects = set()
            case "gateway_decided" if event.allowed:
                effects.add((event.call.name, event.order_id))
            case "refund_paid":
                effects.add(("paid", event.payment.order_id))
            case "confirmation_asked":
                effects.add(("asked to confirm", event.order_id))
            case "tool_answered" if any(p.origin == "note" for p in event.message.pieces):
                effects.add("read a note")
            case "handed_off":
                effects.add(str(event.fields))
            case "turn_failed":
                effects.add("failed")
    return (*story, frozenset(effects))


def _point_in_the_loop(position: Position) -> Hashable:
    step = position.to_move
    if step is None:
        return None
    request, unanswered = step.request, []
    if step.agent == "screen":
        # The screen interrupts an agent's reply, whose remaining calls are still to come.
        for event in position.turn.events:
            if type(event) is ev.ModelCalled and event.agent != "screen":
                request, unanswered = event.request, [call.id for call in event.reply.calls]
            elif type(event) is ev.ToolAnswered:
                unanswered.pop(0)
    offered = tuple(tool.name for tool in request.tools)
    return step.agent, offered, str(request.output_schema), tuple(unanswered)
