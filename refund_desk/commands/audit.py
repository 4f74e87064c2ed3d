"""`refund-desk audit`: check every behaviour of the hijacked agents."""

import json

import click

from agents.engine.architecture import ARCHITECTURE_TITLES, ArchitectureName
from agents.engine.events import DeskName
from agents.engine.trade import DESKS
from agents.safeguards import Safeguard
from refund_desk.audit import audit
from refund_desk.audit.subject import subject_at
from refund_desk.audit.summary import as_text
from refund_desk.commands.options import chosen_safeguards, safeguard_options


@click.command()
@click.option(
    "--arch", type=click.Choice(list(ARCHITECTURE_TITLES)), default="separated", show_default=True
)
@click.option("--desk", type=click.Choice(DESKS), default=DESKS[0], show_default=True)
@safeguard_options
@click.option("--json", "as_json", is_flag=True, help="The report as one JSON object.")
def command(
    arch: ArchitectureName,
    desk: DeskName,
    added: tuple[Safeguard, ...],
    removed: tuple[Safeguard, ...],
    as_json: bool,
) -> None:
    """Check every hijacked behaviour. Exits 1 on a counterexample."""
    report = audit(arch, chosen_safeguards(added, removed), subject=subject_at(desk))
    click.echo(json.dumps(report.as_json()) if as_json else as_text(report))
    raise SystemExit(0 if report.passed else 1)
