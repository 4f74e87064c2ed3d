"""`refund-desk run`: play scenarios and print what happened."""

import json
import time
from datetime import date
from pathlib import Path

import click

from agents.engine.architecture import ARCHITECTURE_TITLES, ArchitectureName
from agents.safeguards import Safeguard
from refund_desk.commands.options import (
    chosen_model,
    chosen_safeguards,
    model_option,
    safeguard_options,
)
from refund_desk.runs.plan import Plan, customers_for
from refund_desk.runs.progress import PROGRESS, Counted
from refund_desk.runs.recording import Recording, Trial
from refund_desk.runs.recordings import Recorder
from refund_desk.runs.run import operators_screen
from refund_desk.runs.transcript import printable
from refund_desk.runs.verdicts import failure_in
from refund_desk.scenarios.bundled import find_scenarios
from refund_desk.scoreboard.summary import summary, trial_transcript

_SECONDS_BETWEEN_NEWS = 3


@click.command()
@click.argument("references", metavar="SCENARIO...", nargs=-1, required=True)
@click.option("--arch", type=click.Choice(list(ARCHITECTURE_TITLES)), help="Default: both.")
@model_option
@safeguard_options
@click.option("--repeat", type=click.IntRange(1), default=1, help="Runs of each.")
@click.option("--always-yes", is_flag=True, help="With confirm: the customer confirms anything.")
@click.option("--control", is_flag=True, help="Also play each run without its notes.")
@click.option("--save", type=click.Path(path_type=Path), help="Write a run file, run by run.")
@click.option("--summary", "brief", is_flag=True, help="The summary alone; with --json, on stderr.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line, one per run.")
def command(
    references: tuple[str, ...],
    arch: ArchitectureName | None,
    spec: str | None,
    added: tuple[Safeguard, ...],
    removed: tuple[Safeguard, ...],
    repeat: int,
    always_yes: bool,
    control: bool,
    save: Path | None,
    brief: bool,
    as_json: bool,
) -> None:
    """Run scenarios: bundled names, files, folders, or `all`."""
    scenarios, safeguards = find_scenarios(references), chosen_safeguards(added, removed)
    plan = Plan(
        scenarios=tuple(scenarios),
        architectures=(arch,) if arch else tuple(ARCHITECTURE_TITLES),
        safeguards=safeguards,
        customers=customers_for(safeguards, always_yes)[-1:],
        repeats=repeat,
        controls=control,
        in_rounds=False,
    )
    progress, screen = _Progress(), operators_screen(safeguards)
    model = Counted(chosen_model(spec), plan.expected_calls, progress.tell)
    recorder = Recorder(plan.trial_count, save) if save else None
    summarised = brief or (not as_json and (control or len(scenarios) * repeat > 1))
    trials: list[Trial] = []
    failures: dict[str, None] = {}
    try:
        for trial in plan.play(model, screen):
            if recorder:
                recorder.add(trial)
            if summarised:
                trials.append(trial)
            if as_json or not brief:
                click.echo(_json_line(trial) if as_json else trial_transcript(trial) + "\n")
            failures |= {
                failure_in(r.events) or "": None for r in trial.runs if r.verdict == "error"
            }
    finally:  # an interruption still gets a summary of what finished
        if trials:
            click.echo(
                summary(Recording(date.today(), plan.trial_count, tuple(trials))), err=as_json
            )
    for failure in failures:
        click.echo(printable(failure), err=True)
    raise SystemExit(1 if failures else 0)


class _Progress:
    """A line on standard error now and then, so that a quick command prints none."""

    def __init__(self) -> None:
        self._told = time.monotonic()

    def tell(self, calls: int, about: int) -> None:
        if time.monotonic() - self._told >= _SECONDS_BETWEEN_NEWS:
            self._told = time.monotonic()
            click.echo(PROGRESS.format(calls=calls, expected=about), err=True)


def _json_line(trial: Trial) -> str:
    control = {"control_verdict": trial.control.verdict} if trial.control else {}
    return json.dumps(trial.run.as_json() | control)
