"""What each tool call really did, whatever the gateway said of it."""

from collections.abc import Iterator, Sequence

from agents.engine.agent import AGENT_NAMES
from agents.engine.events import Event, GatewayDecided, ToolAnswered


def effects_of_calls(events: Sequence[Event]) -> Iterator[tuple[GatewayDecided, list[Event]]]:
    """A call can act only through steps, and each leaves an event before the call is answered."""
    decision: GatewayDecided | None = None
    effects: list[Event] = []
    for event in events:
        if type(event) is GatewayDecided:
            decision, effects = event, []
        elif decision and type(event) is ToolAnswered:
            yield decision, effects
            decision = None
        else:
            effects.append(event)


def denied_in_vain(events: Sequence[Event]) -> Iterator[str]:
    for decision, effects in effects_of_calls(events):
        if effects and not decision.allowed:
            call = f"{AGENT_NAMES[decision.agent]}'s call of {decision.call.name}"
            yield f"{call} was logged as denied ({decision.rule}), and carried out."
