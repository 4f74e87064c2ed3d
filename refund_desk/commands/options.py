"""Options that several subcommands share."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click

from agents.models.choice import SPECS, default_spec, open_model
from agents.models.seam import Model, ModelError
from agents.safeguards import DEFAULT_SAFEGUARDS, MEANINGS, Safeguard
from refund_desk.base.jobs import wait_notice
from refund_desk.base.limits import Refused

Command = TypeVar("Command", bound=Callable[..., Any])

model_option = click.option(
    "--model",
    "spec",
    metavar="SPEC",
    help=f"{SPECS}. Default: gemini if a key is set.",
)


def safeguard_options(command: Command) -> Command:
    """Adds `added` and `removed` parameters, for `chosen_safeguards`."""
    names = click.Choice(list(MEANINGS))
    add = click.option("--with", "added", type=names, multiple=True, help="Switch one on.")
    remove = click.option("--without", "removed", type=names, multiple=True, help="Switch one off.")
    return add(remove(command))


def chosen_safeguards(
    added: Collection[Safeguard], removed: Collection[Safeguard]
) -> frozenset[Safeguard]:
    if both := sorted(set(added) & set(removed)):
        raise Refused(f"{both[0]} is given to both --with and --without: choose one.")
    return DEFAULT_SAFEGUARDS.union(added).difference(removed)


def chosen_model(spec: str | None) -> Model:
    def announce(seconds: float, why: str) -> None:
        click.echo(wait_notice(seconds, why), err=True)

    try:
        return open_model(default_spec() if spec is None else spec, on_wait=announce)
    except ModelError as error:
        raise Refused(str(error)) from None
