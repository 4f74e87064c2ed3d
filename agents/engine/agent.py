"""An agent is data: an identity, instructions, granted tools and what it remembers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from agents.engine.events import AgentId, Event, TurnEvents
from agents.engine.messages import Message, WorkedExample
from agents.engine.steps import Steps

Memory = Callable[[Sequence[TurnEvents], Sequence[Event]], tuple[Message, ...]]

AGENT_NAMES: dict[str, str] = {
    "single": "Returns agent",
    "intake": "Intake",
    "review": "Order review",
    "refund": "Refund",
    "claims": "Warranty agent",
    "case_manager": "Case Manager",
    "data_vault": "Data Vault",
    "liaison": "Logistics Liaison",
    "screen": "Screen",
    "outside": "Outside agent",
}


def nothing(earlier: Sequence[TurnEvents], current: Sequence[Event]) -> tuple[Message, ...]:
    """A fresh context: the agent knows only what code briefs it with."""
    return ()


@dataclass(frozen=True)
class Agent:
    id: AgentId
    instructions: str
    tools: tuple[str, ...] = ()
    remembers: Memory = nothing
    done_after: str | None = None  # a tool whose use finishes the job, saving a model call
    examples: tuple[WorkedExample, ...] = ()
    scope: str = "was started for another order"  # why the gateway keeps it from an order
    # Arguments of its tools that code fills in, and that it is neither offered nor allowed.
    fixed: Mapping[str, str | None] = field(default_factory=dict, hash=False)
    elsewhere: Callable[..., Steps[Any]] | None = None  # runs it in a process of its own

    @property
    def name(self) -> str:
        return AGENT_NAMES[self.id]
