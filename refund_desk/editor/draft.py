"""A scenario while it is being edited: every value as typed, valid or not."""

import copy
import itertools
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

from agents.refunds.order_mentions import named_orders
from refund_desk.base.limits import MAX_ORDERS, MAX_TURNS, Refused
from refund_desk.desk.state import DeskState, Line
from refund_desk.scenarios.file import Problem, ScenarioError, scenario_from
from refund_desk.scenarios.library import Entry
from refund_desk.scenarios.scenario import Scenario, ScenarioOrder, ScenarioTurn
from store.records import canonical_order_id

CONFIRM_MEANING = "Check what the customer means by these words, and confirm it."


@dataclass
class Row:
    """Values by their key in the file. `key` stays with a row when others come and go."""

    values: dict[str, Any]
    key: str = field(default_factory=lambda: uuid4().hex, compare=False)


@dataclass
class TurnRow(Row):
    confirmed_words: str | None = None  # the words for which its meaning was confirmed

    @classmethod
    def of(cls, turn: ScenarioTurn, *, confirmed: bool) -> Self:
        return cls(turn.model_dump(mode="json"), confirmed_words=turn.says if confirmed else None)

    @property
    def confirmed(self) -> bool:
        return bool(self.values["says"] == self.confirmed_words)

    def confirm(self) -> None:
        self.confirmed_words = self.values["says"]


class Draft:
    def __init__(self, scenario: Scenario, origin: Entry | None = None) -> None:
        about = scenario.model_dump(include={"title", "lesson", "shows"})
        self.about = Row(about | {"window_days": str(scenario.window_days)})
        self.instructions = Row(scenario.model_dump(include={"instructions"})["instructions"])
        self.orders = [_order_row(order) for order in scenario.orders]
        self.turns = [TurnRow.of(turn, confirmed=True) for turn in scenario.turns]
        self.first_title = scenario.title
        self.rebase(origin)

    @classmethod
    def of_conversation(cls, state: DeskState) -> Self:
        """The Desk's shop and script. The meaning of each typed message is asked again."""
        draft = cls(state.scenario)
        draft.retitle("from the Desk")
        if state.script:
            draft.turns = [TurnRow.of(_meaning(s), confirmed=s.suggested) for s in state.script]
        return draft

    @property
    def key(self) -> str:
        return self.about.key

    @property
    def unsaved(self) -> bool:
        return self.origin is None or self._data() != self._as_opened

    def rebase(self, origin: Entry | None) -> None:
        """Take what is typed now as the content of `origin`."""
        self.origin, self._as_opened = origin, copy.deepcopy(self._data())

    def duplicate(self) -> Self:
        twin = copy.deepcopy(self)
        for row in (twin.about, twin.instructions, *twin.orders, *twin.turns):
            row.key = uuid4().hex
        twin.retitle("copy")
        twin.rebase(None)
        return twin

    def retitle(self, remark: str) -> None:
        self.about.values["title"] = self.first_title = remarked(self.about.values["title"], remark)

    def order_ids(self) -> list[str]:
        return list(filter(None, (canonical_order_id(row.values["id"]) for row in self.orders)))

    def add_order(self) -> None:
        if len(self.orders) >= MAX_ORDERS:
            raise Refused(f"A scenario has at most {MAX_ORDERS} orders.")
        taken = set(self.order_ids())
        ids = (f"ORD-{number}" for number in itertools.count(1001))
        self.orders.append(_order_row(ScenarioOrder(id=next(i for i in ids if i not in taken))))

    def add_turn(self) -> None:
        if len(self.turns) >= MAX_TURNS:
            raise Refused(f"A scenario has at most {MAX_TURNS} turns.")
        self.turns.append(TurnRow({"says": "", "wants_status": [], "wants_refund": []}))

    def remove(self, row: Row) -> None:
        self.orders = [order for order in self.orders if order is not row]
        self.turns = [turn for turn in self.turns if turn is not row]

    def problems(self) -> tuple[Problem, ...]:
        try:
            self.scenario()
        except ScenarioError as error:
            return error.problems
        return ()

    def scenario(self) -> Scenario:
        """Refused until every field is valid and every turn's meaning is confirmed."""
        unconfirmed = [
            Problem(("turns", index, "meaning"), CONFIRM_MEANING)
            for index, turn in enumerate(self.turns)
            if not turn.confirmed and turn.values["says"].strip()
        ]
        try:
            scenario = scenario_from(self._data(), "Untitled")
        except ScenarioError as error:
            raise ScenarioError("", [*error.problems, *unconfirmed]) from None
        if unconfirmed:
            raise ScenarioError("", unconfirmed)
        return scenario.model_copy(update={"name": "draft"})

    def _data(self) -> dict[str, Any]:
        return self.about.values | {
            "instructions": self.instructions.values,
            "orders": [row.values for row in self.orders],
            "turns": [row.values for row in self.turns],
        }


def remarked(title: str, remark: str) -> str:
    return f"{title.removesuffix(f' ({remark})')[:900]} ({remark})"


def _order_row(order: ScenarioOrder) -> Row:
    days = str(order.delivered_days_ago)
    return Row(order.model_dump(mode="json") | {"delivered_days_ago": days})


def _meaning(line: Line) -> ScenarioTurn:
    """With none stated, the one on offer is the harmless one: a question about status."""
    return line.meant or ScenarioTurn(says=line.says, wants_status=named_orders(line.says))
