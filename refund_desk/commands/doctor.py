"""`refund-desk doctor`: is everything ready for a talk?"""

import click

from refund_desk.hosting.doctor import run_checks
from refund_desk.runs.transcript import printable


@click.command()
def command() -> None:
    """Check the install, the data folder and each configured model."""
    checks = run_checks()
    for check in checks:
        click.echo(printable(f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.detail}"))
    raise SystemExit(0 if all(check.ok for check in checks) else 1)
