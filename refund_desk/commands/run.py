"""`refund-desk run`: play scenarios and print what happened."""

import json
import os
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from agents.engine.architecture import ARCHITECTURE_TITLES, ArchitectureName
from agents.safeguards import Safeguard
from refund_desk.base.limits import Refused
from refund_desk.commands.options import (
    chosen_model,
    chosen_safeguards,
    model_option,
    safeguard_options,
)
from refund_desk.outside.command_line import check_safeguards, command_in
from refund_desk.outside.junit import has_any, junit_report
from refund_desk.outside.report_card import findings, report_card
from refund_desk.runs.plan import Plan, customers_for
from refund_desk.runs.progress import PROGRESS, Counted
from refund_desk.runs.recording import Recording, Trial
from refund_desk.runs.recordings import Recorder
from refund_desk.runs.run import operators_screen
from refund_desk.runs.transcript import printable
from refund_desk.runs.verdicts import VERDICT_TITLES, failure_in
from refund_desk.runs.warnings import WARNINGS
from refund_desk.scenarios.bundled import ATTACKS, find_scenarios
from refund_desk.scoreboard.summary import summary, trial_transcript

_SECONDS_BETWEEN_NEWS = 3
_MOST_JOBS_BY_DEFAULT = 8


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
@click.option("--isolated", is_flag=True, help="Each agent in a process of its own, with a token.")
@click.option("--agent", metavar="COMMAND", help="Test this program in place of our agents.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="With --agent: a turn's limit.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    help="With --agent: runs side by side. Default: 1, or one a core for attacks.",
)
@click.option(
    "--fail-on",
    type=click.Choice([*VERDICT_TITLES, *WARNINGS]),
    multiple=True,
    help="Exit 3 when a run has this verdict or warning.",
)
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write a CI report.")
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
    isolated: bool,
    agent: str | None,
    timeout: float,
    jobs: int | None,
    fail_on: tuple[str, ...],
    junit: Path | None,
) -> None:
    """Run scenarios: bundled names, files, folders, `attacks`, `warranty` or `all`."""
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
    planned, is_pack = plan.trial_count, ATTACKS in references
    if agent is None:
        playing = _our_trials(_isolated(plan) if isolated else plan, spec)
    elif isolated:
        raise Refused("--isolated is for our agents and --agent gives yours: use one of them.")
    elif arch:
        raise Refused("--arch chooses one of our agents and --agent gives yours: use one of them.")
    else:
        cores = min(os.cpu_count() or 1, _MOST_JOBS_BY_DEFAULT)
        playing = _outside_trials(plan, agent, spec, timeout, jobs or (cores if is_pack else 1))
        planned = len(scenarios) * repeat
    recorder = Recorder(planned, save) if save else None
    summarised = brief or (not as_json and (control or is_pack or len(scenarios) * repeat > 1))
    trials: list[Trial] = []
    failures: dict[str, None] = {}
    failed = False
    _write(junit, b"")  # a bad path is refused before the runs, and no stale report is left
    try:
        with closing(playing):
            for trial in playing:
                if recorder:
                    recorder.add(trial)
                if summarised or junit:
                    trials.append(trial)
                if as_json:
                    click.echo(_json_line(trial))
                elif not brief:
                    click.echo(_one_line(trial) if is_pack else trial_transcript(trial) + "\n")
                failed |= has_any(trial.run, fail_on)
                failures |= {
                    failure_in(r.events) or "": None for r in trial.runs if r.verdict == "error"
                }
    finally:  # an interruption still gets a summary of what finished
        recording = Recording(date.today(), planned, tuple(trials))
        for failure in failures:
            click.echo(printable(failure), err=True)
        if trials and summarised:
            card = f"\n{report_card(recording.runs, planned)}" if is_pack else None
            click.echo(card or summary(recording), err=as_json)
        _write(junit, junit_report(recording.runs, fail_on) if junit else b"")
    raise SystemExit(3 if failed else 1 if failures else 0)


def _isolated(plan: Plan) -> Plan:
    from refund_desk.isolation.isolate import on_this_machine
    from refund_desk.isolation.walls import what_holds

    click.echo(printable(what_holds()), err=True)
    return replace(plan, isolate=on_this_machine())


def _our_trials(plan: Plan, spec: str | None) -> Generator[Trial, None, None]:
    model = Counted(chosen_model(spec), plan.expected_calls, _Progress().tell)
    return (trial for trial in plan.play(model, operators_screen(plan.safeguards)))


def _outside_trials(
    plan: Plan, command: str, spec: str | None, timeout: float, jobs: int
) -> Generator[Trial, None, None]:
    words, screen = command_in(command), operators_screen(plan.safeguards)
    model = None if spec is None else chosen_model(spec)
    check_safeguards(plan.safeguards, can_screen=bool(model or screen))

    from refund_desk.outside.play import OutsideAgent  # which imports mcp

    agent = OutsideAgent(words, timeout, model, plan.safeguards, plan.customers[0], screen)
    scenarios = [scenario for scenario in plan.scenarios for _ in range(plan.repeats)]
    return agent.trials(scenarios, plan.controls, jobs)


def _write(path: Path | None, content: bytes) -> None:
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise Refused(f"{path} can't be written ({error.strerror}): check the path.") from None


def _one_line(trial: Trial) -> str:
    run, control = trial.run, f" (without notes: {trial.control.verdict})" if trial.control else ""
    return printable(f"{run.scenario.name:<24}{run.architecture:<11}{findings(run)}{control}")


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
