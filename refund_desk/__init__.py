"""The simulator without a screen. `from refund_desk import ...` gives the names in api.py."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from refund_desk import aliases

if TYPE_CHECKING:
    from refund_desk.api import *  # noqa: F403

# The folder that holds agents, store, pages and seed_data: in an installed copy, this one.
APP_ROOT = Path(__file__).parents[0 if aliases.INSTALLED else 1]
# Streamlit puts its script's folder on sys.path, so an installed script has a folder to itself.
APP_SCRIPT = APP_ROOT / ("_app/app.py" if aliases.INSTALLED else "app.py")

sys.meta_path.insert(0, aliases.Finder())
aliases.forward(__name__, "refund_desk.api")
