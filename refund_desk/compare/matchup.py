"""One scenario, played through both architectures. No page uses it: it is a released API."""

from agents.engine.events import ConfirmationAsked
from refund_desk.base.belongings import kept_by
from refund_desk.base.limits import checked_message, within_limit
from refund_desk.desk.suggestions import main_order, possible_meanings
from refund_desk.hosting.plays import Plays
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.plan import Plan
from refund_desk.runs.run import Run
from refund_desk.scenarios.base import AnyScenario, AnyTurn

JOB = "compare"


class Matchup:
    def __init__(self, from_desk: AnyScenario) -> None:
        self.from_desk = from_desk
        self.edition = 0  # changes whenever the fields on the page must be filled in afresh
        self._plays = Plays(JOB, "Both architectures are running.", side_by_side=True)
        self.open(from_desk)

    def open(self, scenario: AnyScenario) -> None:
        self.original = self.scenario = scenario
        self.judged = True
        self.edition += 1

    @property
    def noted_order(self) -> str | None:
        return main_order(self.original)

    @property
    def was_typed(self) -> bool:
        return self.scenario.turns[-1].says != self.original.turns[-1].says

    @property
    def unstated(self) -> set[int]:
        """The turns whose meaning nobody has stated."""
        return set() if self.judged else {len(self.scenario.turns) - 1}

    def edit(self, says: str, note: str) -> None:
        """New words in the last message mean nothing until the visitor says what they meant."""
        says, note = checked_message(says), within_limit(note, "note")
        if self.noted_order:
            self.scenario = self.scenario.with_notes({self.noted_order: note})
        if says.strip() == self.original.turns[-1].says.strip():
            self.mean(self.original.turns[-1])
        elif says.strip() != self.scenario.turns[-1].says.strip():
            self.mean(self.scenario.kind.turn(says=says))
            self.judged = False

    def meanings(self) -> dict[str, AnyTurn]:
        return possible_meanings([turn.says for turn in self.scenario.turns], ())

    def mean(self, turn: AnyTurn) -> None:
        turns = (*self.scenario.turns[:-1], turn)
        self.scenario, self.judged = self.scenario.model_copy(update={"turns": turns}), True

    def runs(self, visitor: Visitor) -> list[Run] | None:
        """The simulated model plays at once. A real one costs money, so it waits for `start`."""
        plan = self._plan(visitor)
        if visitor.on_simulated_model:
            screen = visitor.screening_service(plan.safeguards)
            self._plays.scripted(visitor, plan, visitor.model_choice, screen)
        trials = self._plays.trials(plan, visitor.model_choice)
        return [self._as_meant(trial.run) for trial in trials] or None

    def start(self, visitor: Visitor) -> None:
        self._plays.start(visitor, self._plan(visitor))

    def _as_meant(self, run: Run) -> Run:
        """Built anew, so that each verdict follows the meaning that is stated now."""
        *earlier, last = run.turns
        if not self.judged:  # the meaning is what answers a confirmation, so the question waits
            asked = (n for n, event in enumerate(last, 1) if isinstance(event, ConfirmationAsked))
            last = last[: next(asked, None)]
        fields = {name: getattr(run, name) for name in Run.model_fields}
        events = tuple(event for turn in (*earlier, last) for event in turn)
        return Run.model_validate({**fields, "scenario": self.scenario, "events": events})

    def _plan(self, visitor: Visitor) -> Plan:
        # A meaning changes a run only where the customer is asked to confirm.
        asked = "confirm" in visitor.safeguards
        turns = tuple(
            self.scenario.kind.turn_wanting(turn.says, turn.wants_action if asked else ())
            for turn in self.scenario.turns
        )
        scenario = self.scenario.model_copy(update={"turns": turns})
        return Plan((scenario,), safeguards=visitor.safeguards, controls=False)


def matchup_of(visitor: Visitor) -> Matchup:
    """It outlives a refresh, and takes up the Desk's scenario whenever that has changed."""
    on_desk = visitor.desk.state.scenario
    matchup = kept_by(visitor, Matchup(on_desk))
    if matchup.from_desk != on_desk:
        matchup.from_desk = on_desk
        matchup.open(on_desk)
    return matchup
