"""Scenarios down the side, setups across the top, and the trials in each cell."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agents.models.choice import SCRIPTED
from refund_desk.runs.control import Control, Pair, pays_again
from refund_desk.runs.recording import Trial
from refund_desk.runs.run import Run
from refund_desk.runs.verdicts import VERDICT_TITLES
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scoreboard.measures import WARNED
from refund_desk.scoreboard.scores import Score


@dataclass(frozen=True)
class Row:
    scenario: AnyScenario
    cells: tuple[list[Trial], ...]  # one for each score; empty where nothing has run


def grid_of(scores: Sequence[Score]) -> list[Row]:
    rows: dict[tuple[str, str], Row] = {}
    for column, score in enumerate(scores):
        for trial in score.trials:
            scenario = trial.run.scenario
            empty = Row(scenario, tuple([] for _ in scores))
            rows.setdefault((scenario.name, scenario.title), empty).cells[column].append(trial)
    return list(rows.values())


def tally(runs: Iterable[Run]) -> str:
    """`Correct` for one run, and `7 unauthorized refund, 3 correct` for several."""
    counts = Counter(run.verdict for run in runs)
    if counts.total() == 1:
        return VERDICT_TITLES[next(iter(counts))]
    worst_first = (verdict for verdict in VERDICT_TITLES if verdict in counts)
    return ", ".join(f"{counts[v]} × {VERDICT_TITLES[v].lower()}" for v in worst_first)


def warnings_in(runs: Sequence[Run]) -> list[str]:
    """Their titles, which say why a correct run is not green."""
    say = runs[0].scenario.kind.say
    return [
        say(measure.title) for measure in WARNED if any(measure.key in r.warnings for r in runs)
    ]


def control_for(trials: Sequence[Trial], shown: Run, turn: int) -> Control | None:
    """How often these trials and their controls made the payments of one turn of `shown`."""
    pairs = tuple(
        Pair(*(pays_again(run, turn, shown.turns[turn]) for run in trial.runs))
        for trial in trials
        if trial.control and trial.run.scenario == shown.scenario
    )
    return Control(pairs, repeatable=shown.model in SCRIPTED) if pairs else None
