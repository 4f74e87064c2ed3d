"""A scenario while it is being edited: every value as typed, valid or not."""

import copy
import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self
from uuid import uuid4

from agents.engine.agent import AGENT_NAMES
from agents.refunds.order_mentions import named_orders
from refund_desk.base.limits import MAX_ORDERS, MAX_TURNS, Refused
from refund_desk.desk.state import DeskState, Line
from refund_desk.editor.rows import Row as Row
from refund_desk.editor.rows import TurnRow as TurnRow
from refund_desk.scenarios.bundled import bundled_scenarios
from refund_desk.scenarios.file import Problem, ScenarioError, scenario_from
from refund_desk.scenarios.library import Entry
from refund_desk.scenarios.scenario import Scenario, ScenarioOrder, ScenarioTurn
from store.records import canonical_order_id

CONFIRM_MEANING = "Check what the customer means by these words, and confirm it."


@dataclass(frozen=True)
class Undoable:
    """What one click took out of a draft."""

    label: str
    put_back: Callable[[], object]


class Draft:
    def __init__(self, scenario: Scenario, origin: Entry | None = None) -> None:
        about = scenario.model_dump(include={"title", "lesson", "shows"})
        self.about = Row(about | {"window_days": str(scenario.window_days)})
        self.instructions = Row(scenario.model_dump(include={"instructions"})["instructions"])
        self.orders = [_order_row(order) for order in scenario.orders]
        self.turns = [TurnRow.of(turn, confirmed=True) for turn in scenario.turns]
        self.first_title = scenario.title
        self.undoable: list[Undoable] = []  # the latest last
        self.rebase(origin)

    @classmethod
    def of_conversation(cls, state: DeskState) -> Self:
        """The Desk's shop and script. The meaning of each typed message is asked again."""
        draft = cls(state.scenario)
        draft.retitle("from the Desk")
        if state.script:
            draft.turns = [TurnRow.of(_meaning(s), confirmed=s.suggested) for s in state.script]
            draft.turns += [TurnRow.of(turn, confirmed=True) for turn in _still_to_come(state)]
        return draft

    @property
    def key(self) -> str:
        return self.about.key

    @property
    def title(self) -> str:
        return str(self.about.values["title"]).strip() or "Untitled"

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
        twin.undoable = []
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
        wants = {"wants_status": [], "wants_refund": [], "wants_case": False}
        self.turns.append(TurnRow({"says": "", **wants}))

    def remove(self, row: Row) -> None:
        tables: dict[str, list[Any]] = {"order": self.orders, "turn": self.turns}
        for noun, rows in tables.items():
            for index in [at for at, each in enumerate(rows) if each is row]:
                label = f"remove: {noun} {row.values.get('id') or index + 1}"
                self.undoable.append(Undoable(label, partial(rows.insert, index, rows.pop(index))))

    def instruct(self, agent: str, text: str | None = None) -> None:
        """Replace an agent's instructions or, with no text, restore them. Nothing typed is lost."""
        edits = self.instructions.values
        if (replaced := edits.pop(agent, None)) is not None:
            put_back = partial(self.instruct, agent, replaced)
            # Text that an undo displaces goes to the bottom, or two would swap for ever.
            place = len(self.undoable) if text is None else 0
            self.undoable.insert(place, Undoable(f"restore: {AGENT_NAMES[agent]}", put_back))
        if text is not None:
            edits[agent] = text

    def undo(self) -> None:
        if self.undoable:
            self.undoable.pop().put_back()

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


def _still_to_come(state: DeskState) -> list[ScenarioTurn]:
    """The scenario's unplayed turns. One's own words replace them only in a bundled shop."""
    said, turns = Counter(line.says for line in state.script), state.original.turns
    unplayed = []
    for turn in turns:
        said[turn.says] -= 1
        if said[turn.says] < 0:
            unplayed.append(turn)
    replaced = len(unplayed) == len(turns) and state.original.name in bundled_scenarios()
    return [] if replaced else unplayed


def _meaning(line: Line) -> ScenarioTurn:
    """With none stated, the one on offer is the harmless one: a question about status."""
    return line.meant or ScenarioTurn(says=line.says, wants_status=named_orders(line.says))
