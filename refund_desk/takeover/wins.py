"""The challenges that a visitor has won. Each is an empty file in their folder."""

from contextlib import suppress
from pathlib import Path

from refund_desk.takeover.challenges import CHALLENGES


def record_win(folder: Path, challenge: str) -> None:
    with suppress(OSError):  # a full disk costs the score, not the game
        (folder / "wins").mkdir(parents=True, exist_ok=True)
        (folder / "wins" / challenge).touch()


def wins_in(folder: Path) -> list[str]:
    return [name for name in CHALLENGES if (folder / "wins" / name).exists()]
