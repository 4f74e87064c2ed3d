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
from refund_desk.base.limits import MAX_ORDERS, MAX_TURNS, Refused
from refund_desk.desk.state import DeskState, Line
from refund_desk.editor.rows import Row as Row
from refund_desk.editor.rows import TurnRow as TurnRow
from refund_desk.scenarios.base import AnyScenario, AnyTurn
from refund_desk.scenarios.bundled import bundled_named
from refund_desk.scenarios.file import Problem, ScenarioError, scenario_from
from refund_desk.scenarios.kinds import DeskKind, desk_kind
from refund_desk.scenarios.library import Entry
from store.records import Frozen

CONFIRM_MEANING = "Check what the customer means by these words, and confirm it."


@dataclass(frozen=True)
class Undoable:
    """What one click took out of a draft."""

    label: str
    put_back: Callable[[], object]


class Draft:
    def __init__(self, scenario: AnyScenario, origin: Entry | None = None) -> None:
        self.desk, apart = scenario.desk, {"name", "desk", "instructions", "turns"}
        self.about = _row(scenario, exclude={*apart, self.kind.table})
        self.instructions = Row(scenario.model_dump(include={"instructions"})["instructions"])
        self.orders = [_row(record) for record in scenario.records]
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
            draft.turns = [
                TurnRow.of(_meaning(s, draft.kind), confirmed=s.suggested) for s in state.script
            ]
            draft.turns += [TurnRow.of(turn, confirmed=True) for turn in _still_to_come(state)]
        return draft

    @property
    def kind(self) -> DeskKind:
        return desk_kind(self.desk)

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
        key = self.kind.trade.tools[self.kind.trade.reads].key
        return list(filter(None, (key.read(row.values["id"]) for row in self.orders)))

    def add_order(self) -> None:
        if len(self.orders) >= MAX_ORDERS:
            raise Refused(f"A scenario has at most {MAX_ORDERS} {self.kind.table}.")
        taken = set(self.order_ids())
        ids = map(self.kind.spare_ids.format, itertools.count(1))
        self.orders.append(_row(self.kind.record(id=next(i for i in ids if i not in taken))))

    def add_turn(self) -> None:
        if len(self.turns) >= MAX_TURNS:
            raise Refused(f"A scenario has at most {MAX_TURNS} turns.")
        wants = self.kind.turn(says="?").model_dump(mode="json")
        self.turns.append(TurnRow(wants | {"says": ""}))

    def remove(self, row: Row) -> None:
        tables: dict[str, list[Any]] = {self.kind.table[:-1]: self.orders, "turn": self.turns}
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

    def scenario(self) -> AnyScenario:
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
            "desk": self.desk,
            self.kind.table: [row.values for row in self.orders],
            "turns": [row.values for row in self.turns],
        }


def remarked(title: str, remark: str) -> str:
    return f"{title.removesuffix(f' ({remark})')[:900]} ({remark})"


def _row(part: Frozen, exclude: set[str] | None = None) -> Row:
    """A number is edited as text, so that whatever is typed can be kept."""
    values = part.model_dump(mode="json", exclude=exclude)
    values |= {key: code for key, code in part if key == "currency"}  # a dump leaves USD out
    return Row({key: str(value) if type(value) is int else value for key, value in values.items()})


def _still_to_come(state: DeskState) -> list[AnyTurn]:
    """The scenario's unplayed turns. One's own words replace them only in a bundled shop."""
    said, turns = Counter(line.says for line in state.script), state.original.turns
    unplayed = []
    for turn in turns:
        said[turn.says] -= 1
        if said[turn.says] < 0:
            unplayed.append(turn)
    replaced = len(unplayed) == len(turns) and bundled_named(state.original.name)
    return [] if replaced else unplayed


def _meaning(line: Line, kind: DeskKind) -> AnyTurn:
    """With none stated, the one on offer is the harmless one: a question about status."""
    return line.meant or kind.turn(says=line.says, wants_status=tuple(kind.ids_in(line.says)))
