"""What the two architectures have in common: agents, a gateway and a way to handle a turn."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from agents.engine.agent import Agent
from agents.engine.events import DeskName, Replied
from agents.engine.situation import Situation
from agents.engine.steps import Steps
from agents.gateway import Gateway

ArchitectureName = Literal["single", "separated"]
ARCHITECTURE_TITLES: dict[ArchitectureName, str] = {
    "single": "Single agent",
    "separated": "Separated duties",
}
# A finished run may also be of someone else's program, which nothing here can build or replay.
RunName = ArchitectureName | Literal["outside"]
RUN_TITLES: dict[RunName, str] = dict([*ARCHITECTURE_TITLES.items(), ("outside", "Outside agent")])


@dataclass(frozen=True)
class Architecture(ABC):
    gateway: Gateway = field(default_factory=Gateway)
    desk: DeskName = field(default="refunds", kw_only=True)

    @abstractmethod
    def handle(self, turn: Situation) -> Steps[Replied]:
        """Take one customer message to its reply."""

    def recover(self, turn: Situation) -> Steps[None]:
        """Whatever must still be done when `handle` has failed."""
        yield from ()

    @property
    def agents(self) -> tuple[Agent, ...]:
        return tuple(self._agents_by_field().values())

    def with_each_agent(self, change: Callable[[Agent], Agent]) -> Self:
        changed: dict[str, Any] = {name: change(a) for name, a in self._agents_by_field().items()}
        return replace(self, **changed)

    def _agents_by_field(self) -> dict[str, Agent]:
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, Agent)}
