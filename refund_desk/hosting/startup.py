"""Opens this process's one venue, and tells the terminal the presenter's secret."""

import os
import secrets

from refund_desk.base.folders import data_folder
from refund_desk.hosting.launch_check import check_launch
from refund_desk.hosting.venue import Venue

MIN_SECRET_LENGTH = 12


def open_venue() -> Venue:
    settings = check_launch()
    secret = "" if settings.local else _presenter_secret()
    if settings.room_url:
        print(f"  The room is at {settings.room_url}/room", flush=True)
    return Venue(settings, data_folder(), secret)


def _presenter_secret() -> str:
    chosen = os.environ.get("REFUND_DESK_SECRET", "").strip()
    if len(chosen) >= MIN_SECRET_LENGTH:
        print("  To present, open the Presenter page and enter REFUND_DESK_SECRET.", flush=True)
        return chosen
    if chosen:
        print(f"  REFUND_DESK_SECRET is ignored: it needs {MIN_SECRET_LENGTH} characters or more.")
    secret = "-".join(secrets.token_hex(2) for _ in range(4))
    print(f"  Presenter secret: {secret}   (enter it on the Presenter page)", flush=True)
    return secret
