"""How the app was launched. The launcher tells the app through the environment."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from refund_desk.base.limits import Refused


@dataclass(frozen=True)
class Settings:
    local: bool = False  # an explicit launch on loopback: whoever opens it is the presenter
    room_url: str = ""  # what the room's QR code opens; empty outside room mode
    scenario_folders: tuple[Path, ...] = ()
    talk: Path | None = None

    @classmethod
    def from_environment(cls) -> "Settings":
        folders = os.environ.get("REFUND_DESK_SCENARIOS", "").split(os.pathsep)
        talk, room = os.environ.get("REFUND_DESK_TALK"), os.environ.get("REFUND_DESK_ROOM_URL", "")
        return cls(
            local=os.environ.get("REFUND_DESK_LOCAL") == "1" and not room,
            room_url=_checked_url(room, "REFUND_DESK_ROOM_URL") if room else "",
            scenario_folders=tuple(Path(folder) for folder in folders if folder),
            talk=Path(talk) if talk else None,
        )

    def as_environment(self) -> dict[str, str]:
        optional = {
            "REFUND_DESK_ROOM_URL": self.room_url,
            "REFUND_DESK_SCENARIOS": os.pathsep.join(map(str, self.scenario_folders)),
            "REFUND_DESK_TALK": str(self.talk or ""),
        }
        given = {name: value for name, value in optional.items() if value}
        return {"REFUND_DESK_LOCAL": str(int(self.local)), **given}


def room_url(address: str, port: int, public_url: str | None) -> str:
    if public_url:
        return _checked_url(public_url, "--public-url")
    if address in ("0.0.0.0", "::"):
        raise Refused(
            f"A phone can't open {address}: give this machine's own address to --address, "
            "or add --public-url."
        )
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _checked_url(url: str, source: str) -> str:
    """The app's own address, whether it was typed with a last slash or as the room's."""
    if not re.match(r"https?://[^/]", url := url.strip(), re.IGNORECASE):
        raise Refused(f"{source} must start with http:// or https://.")
    return re.sub(r"(?<!/)(/room)?/*$", "", url)
