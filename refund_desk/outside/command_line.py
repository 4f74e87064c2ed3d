"""What `--agent` was given, checked before anything is started."""

import os
import shlex
from collections.abc import Collection

from agents.safeguards import PRINCIPLES, Safeguard
from refund_desk.base.limits import Refused


def command_in(text: str) -> list[str]:
    """Split as a shell would, with nothing expanded. On Windows a backslash is part of a path."""
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise Refused(f"The --agent command can't be read ({error}): check its quotes.") from None
    if not words:
        raise Refused('--agent is empty: give a command, such as "python my_agent.py".')
    return words


def check_safeguards(safeguards: Collection[Safeguard], can_screen: bool) -> None:
    if missing := [name for name in PRINCIPLES if name not in safeguards]:
        raise Refused(f"{missing[0]} is part of our own design: leave it out with --agent.")
    if "screen" in safeguards and not can_screen:
        raise Refused("The screen needs a model: add --model.")
