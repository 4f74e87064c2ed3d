"""Opens a sandbox that two processes wrote at once. Its events and ledgers are the truth."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from agents.engine.events import CustomerSaid, TurnEvents, only
from refund_desk.desk.state import DeskState, Line
from store.database import transaction

if TYPE_CHECKING:
    from sqlite_utils import Database


def close_gaps(db: Database, shop: str) -> None:
    """Numbers the turns from 0, so that the next one can't collide with one that is stored."""
    rows = db.execute("SELECT DISTINCT turn FROM events WHERE shop = ? ORDER BY turn", [shop])
    moves = [(new, shop, old) for new, (old,) in enumerate(rows.fetchall()) if new != old]
    if moves:
        with transaction(db):
            db.conn.executemany("UPDATE events SET turn = ? WHERE shop = ? AND turn = ?", moves)


def as_it_was_heard(state: DeskState, *conversations: list[TurnEvents]) -> DeskState:
    """A line that an architecture heard otherwise loses its meaning, and with it any verdict."""
    script = list(state.script)
    for index, turns in enumerate(zip_longest(*conversations)):
        heard = [only(CustomerSaid, turn)[0].text for turn in turns if turn]
        if {line.says for line in script[index : index + 1]} != set(heard):
            script[index : index + 1] = [Line(says=heard[0])]
    return state.model_copy(update={"script": tuple(script)})
