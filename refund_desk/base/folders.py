"""Where bundled data and the user's own data live."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from refund_desk import APP_ROOT

SEED_DATA = APP_ROOT / "seed_data"


def data_folder() -> Path:
    """May not exist yet: whoever writes to it creates it."""
    return Path(os.environ.get("REFUND_DESK_DATA") or user_data_path("refund-desk", False))


def write_atomically(path: Path, content: bytes) -> None:
    """A crash or a full disk leaves the old file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch) / "draft"
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
