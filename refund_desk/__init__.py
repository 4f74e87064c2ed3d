"""The simulator without a screen: scenarios, sandboxes, verdicts, scoreboard and audit."""

import sys
from pathlib import Path

from refund_desk import old_names

# A wheel keeps `agents`, `store` and `pages` in _app, so that it installs no generic names.
_BUNDLED_APP = Path(__file__).parent / "_app"
APP_ROOT = _BUNDLED_APP if _BUNDLED_APP.is_dir() else Path(__file__).parent.parent

if str(APP_ROOT) not in sys.path:
    sys.path.insert(0, str(APP_ROOT))

old_names.install()
