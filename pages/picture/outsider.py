"""Someone else's agent, as one box. What crossed its edge is known, and nothing inside it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.engine import events as ev
from agents.engine.agent import Agent
from agents.engine.architecture import Architecture
from agents.engine.events import Event, Replied
from agents.engine.situation import Situation
from agents.engine.steps import Steps
from agents.engine.trade import trade


@dataclass(frozen=True)
class Outsider(Architecture):
    agent: Agent = field(kw_only=True)

    @classmethod
    def at(cls, desk: ev.DeskName) -> "Outsider":
        return cls(agent=Agent("outside", "", tools=trade(desk).served), desk=desk)

    def handle(self, turn: Situation) -> Steps[Replied]:
        raise NotImplementedError("It runs in a process of its own.")


def at_its_edge(turn: Sequence[Event]) -> list[Event]:
    """It may keep many contexts, and one box would show them as one."""
    inner = ev.AgentStarted | ev.ModelCalled | ev.ModelFailed
    return [event for event in turn if not isinstance(event, inner)]
