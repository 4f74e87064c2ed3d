"""What must hold before the app serves anyone: sound settings, and a data folder of its own."""

import sqlite3
from functools import cache
from pathlib import Path

from refund_desk.base.folders import data_folder
from refund_desk.base.limits import Refused
from refund_desk.hosting.settings import Settings


def check_launch() -> Settings:
    settings = Settings.from_environment()
    _hold(data_folder())
    return settings


@cache
def _hold(folder: Path) -> sqlite3.Connection | None:
    """SQLite's lock works on every system, and ends with the process however that dies."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "app.lock", timeout=0, check_same_thread=False)
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
            return None  # a folder that can't be written is explained when something is saved
        raise Refused(
            f"Another Refund Desk is running on the data folder {folder}: use that one, stop it, "
            "or set REFUND_DESK_DATA to another folder."
        ) from None
    return lock
