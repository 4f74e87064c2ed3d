"""A recorded run, drawn with what its controls show."""

from collections.abc import Sequence

from markupsafe import Markup

from pages.shared.run_view import run_markup, worth_a_control
from refund_desk.runs.recording import Trial
from refund_desk.runs.run import Run
from refund_desk.scoreboard.grid import control_for


def recorded_markup(trials: Sequence[Trial], run: Run, turn: int, key: str) -> Markup:
    worth_it = worth_a_control(run.turns[turn], run.turn_verdicts[turn])
    return run_markup(run, turn, key, control_for(trials, run, turn) if worth_it else None)
