"""Where a talk stands. An address holds all of it, so a refresh or a link opens the same slide."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from agents.safeguards import PRINCIPLES, Safeguard
from refund_desk.talk.script import Beat, Talk

Address = dict[str, str]


@dataclass(frozen=True)
class Place:
    talk: Talk
    short: bool
    position: int  # in the running order. A backup slide leaves it as it is.
    backup: Beat | None = None
    removed: Safeguard | None = None  # the audience's pick, on the beat that asks for one

    @classmethod
    def at(cls, offered: Mapping[str, Talk], address: Mapping[str, str]) -> "Place":
        """A beat that the cut leaves out gives way to the next that it keeps."""
        talk = offered.get(address.get("lang", "")) or next(iter(offered.values()))
        short = address.get("cut") == "short" and any(beat.short for beat in talk.beats)
        backup = next((beat for beat in talk.backups if beat.id == address.get("beat")), None)
        wanted = talk.position_of(address.get("from" if backup else "beat"))
        order = talk.running_order(short)
        position = sum(talk.position_of(beat.id) < wanted for beat in order)
        place = cls(talk, short, min(position, len(order) - 1), backup)
        return place.picking(address.get("without", ""))

    @property
    def address(self) -> Address:
        parts = {
            "lang": self.talk.language,
            "beat": self.beat.id,
            "without": self.removed,
            "from": self.backup and self.order[self.position].id,
            "cut": "short" * self.short,
        }
        return {key: value for key, value in parts.items() if value}

    @property
    def order(self) -> tuple[Beat, ...]:
        return self.talk.running_order(self.short)

    @property
    def beat(self) -> Beat:
        return self.backup or self.order[self.position]

    def moved(self, by: int) -> "Place":
        """Either way leads from a backup slide to where the talk was left."""
        if self.backup:
            return replace(self, backup=None)
        position = max(0, min(self.position + by, len(self.order) - 1))
        return self if position == self.position else Place(self.talk, self.short, position)

    def asking(self, beat_id: str) -> "Place":
        """Opens that backup slide, or closes it."""
        asked = next((beat for beat in self.talk.backups if beat.id == beat_id), None)
        return replace(self, backup=None if asked is self.backup else asked)

    def picking(self, name: str) -> "Place":
        """Removes that safeguard, or puts it back."""
        if "remove" not in (self.beat.show, self.order[self.position].show):
            return self
        picked = next((each for each in PRINCIPLES if each == name != self.removed), None)
        return replace(self, removed=picked)
