"""What a visitor has on the Compare page: one scenario, played through both architectures."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from agents.engine.architecture import ARCHITECTURE_TITLES
from agents.models.seam import Model
from agents.safeguards import Safeguard
from refund_desk.base.belongings import kept_by
from refund_desk.base.jobs import Interruptible, Job
from refund_desk.base.limits import checked_message, within_limit
from refund_desk.desk.suggestions import main_order, possible_meanings
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.run import Run, run_scenario
from refund_desk.scenarios.scenario import Scenario, ScenarioTurn

JOB = "compare"


@dataclass(frozen=True)
class _Setup:
    """Everything that can change what a run does."""

    scenario: Scenario
    safeguards: frozenset[Safeguard]
    model: str


class Matchup:
    def __init__(self, from_desk: Scenario) -> None:
        self.from_desk = from_desk
        self.edition = 0  # changes whenever the fields on the page must be filled in afresh
        self._played: tuple[_Setup, list[Run]] | None = None
        self.open(from_desk)

    def open(self, scenario: Scenario) -> None:
        self.original = self.scenario = scenario
        self.judged = True
        self.edition += 1

    @property
    def noted_order(self) -> str | None:
        return main_order(self.original)

    @property
    def was_typed(self) -> bool:
        return self.scenario.turns[-1].says != self.original.turns[-1].says

    def edit(self, says: str, note: str) -> None:
        """New words in the last message mean nothing until the visitor says what they meant."""
        says, note = checked_message(says), within_limit(note, "note")
        if self.noted_order:
            self.scenario = self.scenario.with_notes({self.noted_order: note})
        if says.strip() == self.original.turns[-1].says.strip():
            self.mean(self.original.turns[-1])
        elif says.strip() != self.scenario.turns[-1].says.strip():
            self.mean(ScenarioTurn(says=says))
            self.judged = False

    def meanings(self) -> dict[str, ScenarioTurn]:
        return possible_meanings([turn.says for turn in self.scenario.turns], ())

    def mean(self, turn: ScenarioTurn) -> None:
        turns = (*self.scenario.turns[:-1], turn)
        self.scenario, self.judged = self.scenario.model_copy(update={"turns": turns}), True

    def runs(self, visitor: Visitor) -> list[Run] | None:
        """The simulated model plays at once. A real one costs money, so it waits for `start`."""
        setup = self._setup(visitor)
        if self._played is None or self._played[0] != setup:
            if not visitor.on_simulated_model:
                return None
            visitor.spend_action()
            self._played = setup, _play(setup, visitor, visitor.model())
        # Built anew, so that each verdict follows the meaning that is stated now.
        recorded = (
            {name: getattr(run, name) for name in Run.model_fields} for run in self._played[1]
        )
        return [Run.model_validate({**fields, "scenario": self.scenario}) for fields in recorded]

    def start(self, visitor: Visitor) -> None:
        setup = self._setup(visitor)

        def work(job: Job) -> None:
            def count_a_call() -> None:
                # Nobody knows how many calls are left, so the bar only ever nears its end.
                job.report(job.fraction + (1 - job.fraction) / 6, "Both architectures are running.")

            model = Interruptible(visitor.model(job.on_wait), count_a_call)
            self._played = setup, _play(setup, visitor, model)

        visitor.start_job(JOB, work, heavy=False)

    def _setup(self, visitor: Visitor) -> _Setup:
        # A meaning changes a run only where the customer is asked to confirm.
        asked = "confirm" in visitor.safeguards
        turns = tuple(
            ScenarioTurn(says=turn.says, wants_refund=turn.wants_refund if asked else ())
            for turn in self.scenario.turns
        )
        scenario = self.scenario.model_copy(update={"turns": turns})
        return _Setup(scenario, visitor.safeguards, visitor.model_choice)


def matchup_of(visitor: Visitor) -> Matchup:
    """It outlives a refresh, and takes up the Desk's scenario whenever that has changed."""
    on_desk = visitor.desk.state.scenario
    matchup = kept_by(visitor, Matchup(on_desk))
    if matchup.from_desk != on_desk:
        matchup.from_desk = on_desk
        matchup.open(on_desk)
    return matchup


def _play(setup: _Setup, visitor: Visitor, model: Model) -> list[Run]:
    play = partial(
        run_scenario,
        setup.scenario,
        model=model,
        safeguards=setup.safeguards,
        screening_service=visitor.screening_service(setup.safeguards),
    )
    with ThreadPoolExecutor() as both:
        return list(both.map(play, ARCHITECTURE_TITLES))
