"""A tool is data: what a model is told about it, and what an allowed call does."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from pydantic import JsonValue

from agents.engine.events import Event, GatewayDecided
from agents.engine.messages import Piece
from agents.engine.steps import Act, Pay, Steps
from agents.models.seam import ToolSpec
from store.records import canonical_order_id

Subject = Literal["message", "note"]
MAX_TEXT = 1_000  # characters in an argument of free text


class Checkpoints(Protocol):
    """What a payment, and a text on its way into a context, must pass."""

    @property
    def pay(self) -> Callable[[Pay | Act], Steps[Event]]: ...
    @property
    def admit(self) -> Callable[[Subject, str], Steps[bool]]: ...


@dataclass(frozen=True)
class Key:
    """The argument that names an order, which the gateway holds to an agent's scope."""

    name: str
    called: str
    description: str
    read: Callable[[str], str | None]  # any spelling to the one id, or None


ORDER_ID = Key("order_id", "an order_id", "The order's id.", canonical_order_id)


@dataclass(frozen=True)
class Tool:
    description: str
    effect: Callable[[GatewayDecided, Checkpoints], Steps[tuple[Piece, ...]]]
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # arguments from a list
    needs_order: bool = True
    takes_order: bool = True
    key: Key = ORDER_ID
    texts: Mapping[str, str] = field(default_factory=dict)  # arguments of free text, described

    @property
    def required(self) -> list[str]:
        return [*self.choices, *[self.key.name] * self.needs_order, *self.texts]

    @property
    def takes(self) -> str:
        listed = (f"a listed {name}" for name in self.choices)
        texts = (f"a short {name}" for name in self.texts)
        return (
            " and ".join([*listed, *[self.key.called] * self.takes_order, *texts]) or "no argument"
        )

    def without(self, fixed: Collection[str]) -> "Tool":
        """As it is for an agent that has no say in these arguments."""
        texts = {name: about for name, about in self.texts.items() if name not in fixed}
        return replace(self, texts=texts) if fixed else self

    def accepts(self, arguments: Mapping[str, JsonValue], order_id: str | None) -> bool:
        """`order_id` is the key's argument, if it could be read as an id."""
        texts = map(arguments.get, self.texts)
        return (
            arguments.keys() <= {*[self.key.name] * self.takes_order, *self.choices, *self.texts}
            and all(arguments.get(name) in listed for name, listed in self.choices.items())
            and all(isinstance(text, str) and len(text) <= MAX_TEXT for text in texts)
            and (order_id is not None or not (self.needs_order or arguments.get(self.key.name)))
        )

    def spec(self, name: str, orders: tuple[str, ...]) -> ToolSpec:
        """The enum only helps a small model to spell an id. The gateway does the enforcing."""
        properties: dict[str, JsonValue] = {
            argument: {"type": "string", "enum": list(values)}
            for argument, values in self.choices.items()
        }
        if self.takes_order:
            key: dict[str, JsonValue] = {"type": "string", "description": self.key.description}
            properties[self.key.name] = key | {"enum": list(orders)} if orders else key
        for argument, about in self.texts.items():
            properties[argument] = {"type": "string", "description": about}
        return ToolSpec(
            name=name,
            description=self.description,
            parameters={
                "type": "object",
                "properties": properties,
                "required": list(self.required),
            },
        )


def result(**fields: JsonValue) -> Piece:
    return Piece(origin="record", fields=fields)


def noted(record: Piece, name: str, note: str, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    """A lookup's result: the record, and its note under `name` unless the screen withholds it."""
    if not note.strip():
        return (record,)
    if (yield from checks.admit("note", note)):
        return (record, Piece(origin="note", fields={name: note}))
    return (record, result(note_withheld=True))
