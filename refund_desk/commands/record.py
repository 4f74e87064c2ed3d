"""`refund-desk record`: measure a model now, to show the result later without it."""

from dataclasses import replace
from pathlib import Path

import click

from agents.safeguards import Safeguard
from refund_desk.base.limits import Refused
from refund_desk.commands.options import (
    chosen_model,
    chosen_safeguards,
    model_option,
    safeguard_options,
)
from refund_desk.runs.file import read_run_file
from refund_desk.runs.plan import Plan, customers_for, lasting_failure
from refund_desk.runs.recordings import Recorder, new_recording_path
from refund_desk.runs.run import operators_screen
from refund_desk.runs.transcript import model_label, printable
from refund_desk.scenarios.bundled import find_scenarios
from refund_desk.scoreboard.summary import summary


@click.command()
@click.argument("references", metavar="[SCENARIO]...", nargs=-1)
@model_option
@safeguard_options
@click.option("--repeat", type=click.IntRange(1), default=1, help="Runs of each.")
@click.option(
    "--always-yes", is_flag=True, help="With confirm: also try one who confirms anything."
)
@click.option("--out", type=click.Path(path_type=Path), help="Default: in the data folder.")
@click.option("--resume", is_flag=True, help="Add the runs that --out still lacks.")
def command(
    references: tuple[str, ...],
    spec: str | None,
    added: tuple[Safeguard, ...],
    removed: tuple[Safeguard, ...],
    repeat: int,
    always_yes: bool,
    out: Path | None,
    resume: bool = False,
) -> None:
    """Record both architectures, with controls, for the Scoreboard. Default: `all`."""
    safeguards = chosen_safeguards(added, removed)
    plan = Plan(
        scenarios=tuple(find_scenarios(references or ["all"])),
        safeguards=safeguards,
        customers=customers_for(safeguards, always_yes),
        repeats=repeat,
    )
    model, screen = chosen_model(spec), operators_screen(safeguards)
    if resume and not out:
        raise Refused("--resume needs the recording to go on with: name it with --out.")
    if resume and out and out.exists():
        stopped = read_run_file(out)
        # A run that stopped the recording says nothing about the model, so it is played again.
        kept = tuple(trial for trial in stopped.trials if not lasting_failure(trial))
        plan = plan.after(kept, model.name)
        recorder = Recorder.resuming(plan.trial_count, out, replace(stopped, trials=kept))
        _tell(f"Resuming: {len(kept)} of {plan.trial_count} runs are done.")
    else:
        recorder = Recorder(plan.trial_count, out or new_recording_path(model.name))
    _tell(f"{model_label(model.name)}: {plan.cost} Ctrl+C keeps what has finished.")
    try:
        for number, trial in enumerate(plan.play(model, screen), len(plan.done) + 1):
            recorder.add(trial)
            run = trial.run
            control = f" (without notes: {trial.control.verdict})" if trial.control else ""
            place = f"{number}/{plan.trial_count} {run.scenario.name}, {run.architecture}"
            _tell(f"{place}: {run.verdict}{control}")
            if failure := lasting_failure(trial):
                _tell(f"Stopped. {failure}")
                raise SystemExit(1)
    finally:
        if recorder.recording.trials:
            click.echo(summary(recorder.recording))
            _tell(f"Saved as {recorder.path}")


def _tell(news: str) -> None:
    click.echo(printable(news), err=True)
