"""Everyone whom this process is serving."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from agents.refusals import Refused
from agents.wording import msg
from refund_desk.sessions.rights import Rights, sandbox_name
from refund_desk.sessions.settings import Settings
from refund_desk.sessions.shared_state import SharedState
from refund_desk.sessions.visitor import Visitor

MAX_ACTIVE_VISITORS = 200  # in the full app. The room counts its phones apart from these.
MAX_STORED_SANDBOXES = 2000
PLACE_HELD_SECONDS = 30  # then, in a full house, an idle visitor's place goes to a newcomer
IDLE_SECONDS = 30 * 60  # then a visitor leaves memory, and a pasted key with them
EXPIRY_DAYS = 30  # then a visitor's folder is deleted; the presenter's never is
EXPIRY_SECONDS = EXPIRY_DAYS * 24 * 60 * 60


class SessionManager(SharedState):
    def __init__(self, settings: Settings, data_folder: Path, rights: Rights) -> None:
        super().__init__(settings, data_folder)
        self.folder = rights.sandboxes
        self.rights = rights
        self._presenters: dict[str, Visitor] = {}
        self._visitors: dict[str, Visitor] = {}
        # An open tab holds its visitor after they have left, and a sandbox must have one writer.
        self._held: WeakValueDictionary[Path, Visitor] = WeakValueDictionary()

    def visitor(self, cookie: str) -> Visitor:
        """Whoever holds this cookie. Their network address plays no part."""
        name = sandbox_name(cookie)
        with self._lock:
            if self.rights.is_presenter(cookie):
                return self._presenter(name)
            if name not in self._visitors:
                self._make_room()
                self._visitors[name] = self._owner_of(self.folder / "visitors" / name, False)
                _mark_as_used(self._visitors[name].folder, time.time())
            self._visitors[name].last_seen = time.time()
            return self._visitors[name]

    def sign_in(self, cookie: str, secret: str) -> None:
        if not self.rights.sign_in(cookie, secret):
            raise Refused(
                msg("That is not the secret: copy it from the terminal that runs the app.")
            )

    def sign_out(self, cookie: str) -> None:
        with self._lock:
            self.rights.sign_out(cookie)
            presenter = self._presenters.pop(sandbox_name(cookie), None)
            if presenter:
                presenter.bar(msg("You have signed out: sign in again on the Presenter page."))

    def sweep(self, now: float) -> None:
        """Let idle visitors go, and delete sandboxes that have expired or are past the cap."""
        with self._lock:
            owners = list(self._held.values())
        for each in owners:
            each.close_sandbox()  # outside the lock, since it waits for the disk
        with self._lock, suppress(OSError):
            for visitor in list(self._visitors.values()):
                _mark_as_used(visitor.folder, visitor.last_seen)
                if now - visitor.last_seen > IDLE_SECONDS and not visitor.busy:
                    self._let_go(visitor)
            stored = [(path.stat().st_mtime, path) for path in (self.folder / "visitors").iterdir()]
            for rank, (used, path) in enumerate(sorted(stored, reverse=True)):
                expired = now - used > EXPIRY_SECONDS or rank >= MAX_STORED_SANDBOXES
                if expired and path.name not in self._visitors:
                    owner = self._held.pop(path, None)
                    if owner:
                        owner.bar(msg("Your sandbox had expired, so this is a new one: try again."))
                    shutil.rmtree(path, ignore_errors=True)

    def _make_room(self) -> None:
        if len(self._visitors) < MAX_ACTIVE_VISITORS:
            return
        cutoff = time.time() - PLACE_HELD_SECONDS
        idle = [v for v in self._visitors.values() if v.last_seen < cutoff and not v.busy]
        if not idle:
            raise Refused(msg("This desk is full just now: please try again in half a minute."))
        self._let_go(min(idle, key=lambda visitor: visitor.last_seen))

    def _let_go(self, visitor: Visitor) -> None:
        _mark_as_used(visitor.folder, visitor.last_seen)
        visitor.forget_key()
        del self._visitors[visitor.id]

    def _presenter(self, name: str) -> Visitor:
        if name not in self._presenters:
            self._presenters[name] = self._owner_of(self.folder / "presenter" / name, True)
            self._presenters[name].barred = None  # an open tab may hold one that had signed out
        return self._presenters[name]

    def _owner_of(self, folder: Path, is_presenter: bool) -> Visitor:
        return self._held.setdefault(folder, Visitor(self, folder, is_presenter=is_presenter))


def _mark_as_used(folder: Path, when: float) -> None:
    with suppress(OSError):  # there is no folder until something is saved
        os.utime(folder, (when, when))
