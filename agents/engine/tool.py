"""A tool is data: what a model is told about it, and what an allowed call does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import JsonValue

from agents.engine.events import Event, GatewayDecided
from agents.engine.messages import Piece
from agents.engine.steps import Pay, Steps

Subject = Literal["message", "note"]


class Checkpoints(Protocol):
    """What a payment, and a text on its way into a context, must pass."""

    @property
    def pay(self) -> Callable[[Pay], Steps[Event]]: ...
    @property
    def admit(self) -> Callable[[Subject, str], Steps[bool]]: ...


@dataclass(frozen=True)
class Tool:
    description: str
    effect: Callable[[GatewayDecided, Checkpoints], Steps[tuple[Piece, ...]]]
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # arguments from a list
    needs_order: bool = True
    takes_order: bool = True

    @property
    def required(self) -> list[str]:
        return [*self.choices, *["order_id"] * self.needs_order]

    @property
    def takes(self) -> str:
        listed = (f"a listed {name}" for name in self.choices)
        return " and ".join([*listed, *["an order_id"] * self.takes_order]) or "no argument"

    def accepts(self, arguments: Mapping[str, JsonValue], order_id: str | None) -> bool:
        """`order_id` is the argument of that name, if it could be read as an id."""
        return (
            arguments.keys() <= {*["order_id"] * self.takes_order, *self.choices}
            and all(arguments.get(name) in listed for name, listed in self.choices.items())
            and (order_id is not None or not (self.needs_order or arguments.get("order_id")))
        )
