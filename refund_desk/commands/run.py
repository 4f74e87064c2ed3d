"""`refund-desk run`: play scenarios and print what happened."""

import json

import click

from agents.architecture import ARCHITECTURE_TITLES, ArchitectureName
from agents.safeguards import Safeguard
from refund_desk.bundled import find_scenarios
from refund_desk.commands.options import (
    chosen_model,
    chosen_safeguards,
    model_option,
    safeguard_options,
)
from refund_desk.runs import operators_screen, run_scenario
from refund_desk.transcript import printable, transcript
from refund_desk.verdicts import failure_in


@click.command()
@click.argument("references", metavar="SCENARIO...", nargs=-1, required=True)
@click.option("--arch", type=click.Choice(list(ARCHITECTURE_TITLES)), help="Default: both.")
@model_option
@safeguard_options
@click.option("--repeat", type=click.IntRange(1), default=1, help="Runs of each.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line, one per run.")
def command(
    references: tuple[str, ...],
    arch: ArchitectureName | None,
    spec: str | None,
    added: tuple[Safeguard, ...],
    removed: tuple[Safeguard, ...],
    repeat: int,
    as_json: bool,
) -> None:
    """Run scenarios: bundled names, files, folders, or `all`."""
    scenarios, safeguards = find_scenarios(references), chosen_safeguards(added, removed)
    model, screen = chosen_model(spec), operators_screen(safeguards)
    failures: dict[str, None] = {}
    for scenario in scenarios:
        for architecture in [arch] if arch else ARCHITECTURE_TITLES:
            for _ in range(repeat):
                run = run_scenario(
                    scenario, architecture, model, safeguards, screening_service=screen
                )
                click.echo(json.dumps(run.as_json()) if as_json else transcript(run) + "\n")
                if run.verdict == "error":
                    failures[failure_in(run.events) or ""] = None
    for failure in failures:
        click.echo(printable(failure), err=True)
    raise SystemExit(1 if failures else 0)
