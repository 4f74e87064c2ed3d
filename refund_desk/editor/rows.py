"""The parts of a draft, each holding its values as typed."""

from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

from refund_desk.scenarios.base import AnyTurn


@dataclass
class Row:
    """Values by their key in the file. `key` stays with a row when others come and go."""

    values: dict[str, Any]
    key: str = field(default_factory=lambda: uuid4().hex, compare=False)


@dataclass
class TurnRow(Row):
    confirmed_words: str | None = None  # the words for which its meaning was confirmed

    @classmethod
    def of(cls, turn: AnyTurn, *, confirmed: bool) -> Self:
        return cls(turn.model_dump(mode="json"), confirmed_words=turn.says if confirmed else None)

    @property
    def confirmed(self) -> bool:
        return bool(self.values["says"] == self.confirmed_words)

    def confirm(self) -> None:
        self.confirmed_words = self.values["says"]
