"""One presenter's choices during a talk, and the runs that each beat gets from them."""

from dataclasses import dataclass, field

from agents.engine.architecture import ArchitectureName
from agents.safeguards import Safeguard, in_force
from refund_desk.base.belongings import kept_by
from refund_desk.base.limits import within_limit
from refund_desk.desk.suggestions import main_order
from refund_desk.hosting.plays import Plays
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.plan import Plan
from refund_desk.runs.recordings import RecordingFile
from refund_desk.scenarios.scenario import Scenario
from refund_desk.talk.evidence import Evidence, Source
from refund_desk.talk.script import Beat, Talk

JOB = "talk"
_KEPT = 40


@dataclass(frozen=True)
class Setup:
    """Beats with the same setup tell of the same run."""

    scenario: Scenario
    architecture: ArchitectureName
    safeguards: tuple[Safeguard, ...]
    model: str

    @property
    def plan(self) -> Plan:
        return Plan((self.scenario,), (self.architecture,), frozenset(self.safeguards))


@dataclass
class Podium:
    source: Source = "simulated"
    notes: dict[str, str] = field(default_factory=dict)  # by what the beats call the scenario
    _plays: Plays = field(default_factory=lambda: Plays(JOB, most=_KEPT))

    def choose(self, visitor: Visitor, source: Source) -> None:
        self.source = source
        if source != "live" and (job := visitor.jobs.get(JOB)):
            job.cancel()

    def set_note(self, beat: Beat, note: str) -> None:
        self.notes[beat.scenario] = within_limit(note, "note")

    def note(self, talk: Talk, beat: Beat) -> str:
        scenario = talk.scenarios[beat.scenario]
        order = scenario.order(main_order(scenario) or "")
        return self.notes.get(beat.scenario, order.note if order else "")

    def evidence(self, visitor: Visitor, talk: Talk, beat: Beat) -> Evidence | None:
        """None while a live run is awaited. What was never recorded is simulated, and says so."""
        if self.source == "live" and not visitor.on_simulated_model:
            setup = self._setup(talk, beat, visitor.model_choice)
            trials = self._plays.trials(setup.plan, setup.model)
            job = visitor.jobs.get(JOB)
            # One job at a time, so that clicking past a beat never piles up calls.
            if not trials and not (job and (job.running or job.error)):
                self.run_live(visitor, talk, beat)
            return Evidence("live", tuple(trials)) if trials else None
        setup = self._setup(talk, beat, "simulated")
        if self.source == "recorded" and (recorded := _recorded(talk, setup)):
            return recorded
        return Evidence("simulated", tuple(self._plays.scripted(visitor, setup.plan, setup.model)))

    def run_live(self, visitor: Visitor, talk: Talk, beat: Beat) -> None:
        """The run is shown as soon as it ends. Its control follows, and settles the headline."""
        self._plays.start(visitor, self._setup(talk, beat, visitor.model_choice).plan)

    def _setup(self, talk: Talk, beat: Beat, model: str) -> Setup:
        scenario = talk.scenarios[beat.scenario]
        scenario = scenario.with_notes({main_order(scenario) or "": self.note(talk, beat)})
        instructions = scenario.instructions | beat.instructions
        scenario = scenario.model_copy(update={"instructions": instructions})
        return Setup(
            scenario, beat.architecture, in_force(beat.architecture, beat.safeguards), model
        )


def podium_of(visitor: Visitor) -> Podium:
    """Held by visitor, not by session, so that a refresh on stage loses nothing."""
    return kept_by(visitor, Podium())


def _recorded(talk: Talk, setup: Setup) -> Evidence | None:
    if talk.recording is None:
        return None
    recording = RecordingFile(talk.recording, bundled=False).open()
    shown = {"orders", "turns", "window_days", "instructions"}
    wanted = setup.scenario.model_dump(include=shown)
    trials = [
        trial
        for trial in recording.trials
        if (trial.run.architecture, trial.run.safeguards) == (setup.architecture, setup.safeguards)
        and trial.run.customer == "careful"
        and trial.run.scenario.model_dump(include=shown) == wanted
    ]
    alike = tuple(trial for trial in trials if trial.run.model == trials[0].run.model)
    return Evidence("recorded", alike, recording.recorded) if alike else None
