"""The shop's tables, and connections that are safe to write money through.

sqlite-utils is imported on first use: it loads pandas, which the first page shouldn't wait for.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database


@dataclass(frozen=True)
class Schema:
    """Migrations in order. Files remember each by its function's name, so never rename one."""

    name: str
    steps: tuple[Callable[[Database], None], ...]

    def apply(self, db: Database) -> None:
        from sqlite_utils import Migrations

        migrations = Migrations(self.name)
        for step in self.steps:
            migrations()(step)
        migrations.apply(db)


def create_shop_tables(db: Database) -> None:
    db.executescript("""
        CREATE TABLE shops (
            name TEXT PRIMARY KEY,
            today TEXT NOT NULL,
            window_days INTEGER NOT NULL CHECK (window_days >= 0)
        ) STRICT;
        CREATE TABLE orders (
            shop TEXT NOT NULL REFERENCES shops ON DELETE CASCADE,
            id TEXT NOT NULL,
            owner TEXT,
            item TEXT NOT NULL,
            paid_cents INTEGER NOT NULL CHECK (paid_cents >= 0),
            card TEXT NOT NULL,
            delivered_on TEXT NOT NULL,
            return_status TEXT NOT NULL,
            note TEXT NOT NULL,
            refunded_before_opening INTEGER NOT NULL,
            PRIMARY KEY (shop, id)
        ) STRICT;
        CREATE TABLE ledger (
            entry INTEGER PRIMARY KEY,
            shop TEXT NOT NULL,
            order_id TEXT NOT NULL,
            amount_cents INTEGER NOT NULL,
            card TEXT NOT NULL,
            paid_by TEXT NOT NULL,
            UNIQUE (shop, order_id),
            FOREIGN KEY (shop, order_id) REFERENCES orders ON DELETE CASCADE
        ) STRICT;
    """)


def create_cases_table(db: Database) -> None:
    db.execute("""
        CREATE TABLE cases (
            shop TEXT NOT NULL REFERENCES shops ON DELETE CASCADE,
            number INTEGER NOT NULL,
            reason TEXT NOT NULL,
            order_id TEXT,
            PRIMARY KEY (shop, number)
        ) STRICT
    """)


def add_currency(db: Database) -> None:
    db.execute("ALTER TABLE shops ADD COLUMN currency TEXT NOT NULL DEFAULT 'USD'")


SHOP_SCHEMA = Schema("shop", (create_shop_tables, create_cases_table, add_currency))


class NewerDatabase(Exception):
    """The file was written by a later release, and has been left as it is."""


def connect(path: Path, *, shared: bool = False) -> Database:
    """Open a database file for this thread, or for any that take turns if it is `shared`."""
    db = _wrap(sqlite3.connect(path, timeout=10, check_same_thread=not shared))
    db.execute("PRAGMA synchronous = NORMAL")
    return db


def migrate(db: Database, version: int, *schemas: Schema) -> None:
    """Bring a file up to `version`, which is kept in SQLite's user_version."""
    found = db.execute("PRAGMA user_version").fetchone()[0]
    if found > version:
        raise NewerDatabase
    if found < version:
        db.enable_wal()
        with transaction(db):
            for schema in schemas:
                schema.apply(db)
            db.execute(f"PRAGMA user_version = {version:d}")


def in_memory(image: bytes | None = None) -> Database:
    """A private database in memory: a copy of `image`, or empty shop tables."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)  # threads must take turns
    connection.deserialize(image or _empty_shop_image())
    return _wrap(connection)


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Take the write lock first: `db.atomic()` defers it, and read-then-write then fails."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    except BaseException:
        db.conn.rollback()
        raise


def _wrap(connection: sqlite3.Connection) -> Database:
    from sqlite_utils import Database

    connection.execute("PRAGMA foreign_keys = ON")
    return Database(connection, strict=True, execute_plugins=False)


@cache
def _empty_shop_image() -> bytes:
    with closing(sqlite3.connect(":memory:")) as connection:
        SHOP_SCHEMA.apply(_wrap(connection))
        return connection.serialize()
