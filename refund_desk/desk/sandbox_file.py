"""A sandbox on disk: a shop for each design that has played, and its events, in one SQLite file."""

from __future__ import annotations

import sqlite3
import time
import weakref
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from agents.engine.events import CustomerSaid, Event, TurnEvents, by_turn, ledger_entries, words_of
from agents.refusals import Refused
from agents.wording import msg
from refund_desk.desk.state import DeskState, Line
from store.database import SHOP_SCHEMA, NewerDatabase, Schema, connect, migrate, transaction
from store.shop import Shop

if TYPE_CHECKING:
    from sqlite_utils import Database

FORMAT_VERSION = 4
GESTURES_KEPT = 1000  # a browser sends a gesture again only until it is answered

Conversations = dict[str, list[TurnEvents]]
Kept = list[tuple["Database", object]]  # idle connections, each with the file's stamp as it left it


def create_sandbox_tables(db: Database) -> None:
    db.executescript("""
        CREATE TABLE desk (only_row INTEGER PRIMARY KEY, state TEXT NOT NULL) STRICT;
        CREATE TABLE events (
            shop TEXT NOT NULL REFERENCES shops ON DELETE CASCADE,
            turn INTEGER NOT NULL,
            step INTEGER NOT NULL,
            event TEXT NOT NULL,
            PRIMARY KEY (shop, turn, step)
        ) STRICT;
    """)


def create_gestures_table(db: Database) -> None:
    db.execute("CREATE TABLE gestures (id TEXT NOT NULL UNIQUE) STRICT")


SANDBOX_SCHEMA = Schema("sandbox", (create_sandbox_tables, create_gestures_table))


class SandboxUnusable(Refused):
    """The file can't be read or written. No other visitor's file is affected."""

    @property
    def unreadable(self) -> bool:
        """Whether only a new sandbox will help. A full disk is no reason to give one up."""
        return str(self) in (_DAMAGED, _NEWER)


class SandboxFile:
    """A connection is kept from one click to the next: opening and closing wait for the disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._kept: Kept = []
        weakref.finalize(self, _close, self._kept)

    def load(self) -> tuple[DeskState, Conversations, list[str]] | None:
        """The state, each shop's conversation, and the ids of the gestures that led to them."""
        if not self.path.exists():
            return None
        with self.open() as db:
            saved = db.execute("SELECT state FROM desk").fetchone()
            if saved is None:
                return None
            try:
                state = DeskState.model_validate_json(saved[0])
                turns = defaultdict(list, {name: _turns(db, name, state) for name in shops_in(db)})
                gestures = [row[0] for row in db.execute("SELECT id FROM gestures ORDER BY rowid")]
                return _as_it_was_heard(state, *turns.values()), turns, gestures
            except ValidationError:
                raise SandboxUnusable(_DAMAGED) from None

    @contextmanager
    def open(self) -> Iterator[Database]:
        """A connection for this thread. Any storage fault inside becomes SandboxUnusable."""
        try:
            with ExitStack() as on_failure:
                db = on_failure.enter_context(closing(self._connection()))
                migrate(db, FORMAT_VERSION, SHOP_SCHEMA, SANDBOX_SCHEMA)
                yield db
                self._kept.append((db, self._stamp()))
                on_failure.pop_all()
        except NewerDatabase:
            raise SandboxUnusable(_NEWER) from None
        except (OSError, sqlite3.Error) as error:
            raise SandboxUnusable(_explain(error)) from error

    def close(self) -> None:
        """Leaves the sandbox as one file, until it is next used."""
        _close(self._kept)

    def set_aside(self) -> None:
        """Keep an unreadable file for whoever wants to look at it, and make way for a new one."""
        stamp = time.strftime("%Y%m%d-%H%M%S")
        for path in self.path.parent.glob(f"{self.path.name}*"):
            path.replace(path.with_name(f"set-aside-{stamp}-{path.name}"))

    def _connection(self) -> Database:
        with suppress(IndexError):
            db, stamp = self._kept.pop()
            if stamp == self._stamp():
                return db
            # Something else changed the file. Closing writes recent pages over what it did.
            db.close()
            self._check()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return connect(self.path, shared=True)

    def _check(self) -> None:
        if self.path.exists():
            with closing(connect(self.path)) as db:
                if db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                    raise SandboxUnusable(_DAMAGED)

    def _stamp(self) -> object:
        with suppress(OSError):
            found = self.path.stat()
            return found.st_ino, found.st_ctime_ns
        return None


def _close(kept: Kept) -> None:
    with suppress(IndexError):
        while True:
            kept.pop()[0].close()


def shops_in(db: Database) -> list[str]:
    return [row[0] for row in db.execute("SELECT name FROM shops ORDER BY rowid")]


def save_state(db: Database, state: DeskState, *, fresh: bool) -> None:
    """With `fresh` the shops are deleted, and their ledgers and events with them."""
    db.execute("INSERT OR REPLACE INTO desk VALUES (1, ?)", [state.model_dump_json()])
    if fresh:
        db.execute("DELETE FROM shops")


def save_event(db: Database, shop: str, turn: int, step: int, event: Event) -> None:
    row = [shop, turn, step, event.model_dump_json()]
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)


def save_gesture(db: Database, gesture: str) -> None:
    db.execute("INSERT OR IGNORE INTO gestures VALUES (?)", [gesture])
    oldest = "(SELECT max(rowid) FROM gestures) - ?"
    db.execute(f"DELETE FROM gestures WHERE rowid <= {oldest}", [GESTURES_KEPT])


def forget_events(db: Database, shop: str, turn: int, from_step: int) -> None:
    where = [shop, turn, from_step]
    db.execute("DELETE FROM events WHERE shop = ? AND turn = ? AND step >= ?", where)


_DAMAGED = msg("Your sandbox file is damaged: start a new sandbox to carry on.")
_TROUBLE_WITH_THE_DISK = tuple(
    f"SQLITE_{code}" for code in ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "BUSY")
)
_NEWER = msg("Your sandbox was saved by a newer Refund Desk: upgrade, or start a new sandbox.")


@cache
def _event_reader() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def _turns(db: Database, shop: str, state: DeskState) -> list[TurnEvents]:
    rows = db.execute("SELECT event FROM events WHERE shop = ? ORDER BY turn, step", [shop])
    events = [_event_reader().validate_json(row[0]) for row in rows]
    turns = by_turn(events)
    begun = all(isinstance(turn[0], CustomerSaid) for turn in turns)
    if not begun or ledger_entries(events) != list(state.original.kind.ledger(Shop(db, shop))):
        raise SandboxUnusable(_DAMAGED)
    _close_gaps(db, shop)
    return turns


def _close_gaps(db: Database, shop: str) -> None:
    """Early releases let two processes write one file, which could leave a turn's number out."""
    rows = db.execute("SELECT DISTINCT turn FROM events WHERE shop = ? ORDER BY turn", [shop])
    moves = [(new, shop, old) for new, (old,) in enumerate(rows.fetchall()) if new != old]
    if moves:
        with transaction(db):
            db.conn.executemany("UPDATE events SET turn = ? WHERE shop = ? AND turn = ?", moves)


def _as_it_was_heard(state: DeskState, *conversations: list[TurnEvents]) -> DeskState:
    """Two processes could also overwrite a message. Its events are the truth."""
    script = list(state.script)
    for index, turns in enumerate(zip_longest(*conversations)):
        heard = [words_of(turn) for turn in turns if turn]
        if {line.says for line in script[index : index + 1]} != set(heard):
            script[index : index + 1] = [Line(says=heard[0])]
    return state.model_copy(update={"script": tuple(script)})


def _explain(error: OSError | sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorname", "")
    if not isinstance(error, OSError) and not code.startswith(_TROUBLE_WITH_THE_DISK):
        return _DAMAGED
    return msg(
        "Your sandbox could not be saved ({why}): free some disk space or make the data "
        "folder writable, then try again.",
        why=getattr(error, "strerror", error),
    )
