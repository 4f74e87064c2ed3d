"""One shop and its three guards: ownership, the return window, one refund per order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from store.database import in_memory, transaction
from store.records import (
    DEFAULT_CURRENCY,
    Account,
    Case,
    CaseReason,
    Order,
    OrderRecord,
    Payment,
    Refusal,
)

if TYPE_CHECKING:
    from sqlite_utils import Database

# The shop keeps its own date, so a scenario never ages out of the window.
OPENING_DAY = date(2026, 1, 15)
CUSTOMER_CARD = "Visa ···4242"


@dataclass(frozen=True)
class Shop:
    """A shop as its one customer sees it. Shops in one database share nothing."""

    db: Database
    name: str = "shop"

    @classmethod
    def in_memory(cls, orders: Iterable[Order], window_days: int) -> Shop:
        shop = cls(in_memory())
        shop.restock(orders, window_days)
        return shop

    def copy(self) -> Shop:
        """An independent copy, ledger included, of a shop that lives in memory."""
        return Shop(in_memory(self.db.conn.serialize()), self.name)

    def restock(
        self, orders: Iterable[Order], window_days: int, currency: str = DEFAULT_CURRENCY
    ) -> None:
        """Start afresh with these orders and an empty ledger."""
        with transaction(self.db):
            self.db.execute("DELETE FROM shops WHERE name = ?", [self.name])
            self.db.execute(
                "INSERT INTO shops VALUES (?, ?, ?, ?)",
                [self.name, OPENING_DAY.isoformat(), window_days, currency],
            )
            for order in orders:
                delivered_on = OPENING_DAY - timedelta(days=order.delivered_days_ago)
                self.db.execute(
                    """INSERT INTO orders VALUES (:shop, :id, :owner, :item, :paid_cents, :card,
                           :delivered_on, :return_status, :note, :refunded)""",
                    dict(order, shop=self.name, card=CUSTOMER_CARD, delivered_on=str(delivered_on)),
                )

    def record(self, order_id: str) -> OrderRecord | None:
        """None for an unknown order and for someone else's alike, so neither can be probed."""
        return next(iter(self._records("AND id = ?", order_id)), None)

    def account(self) -> Account:
        window = self.db.execute("SELECT window_days FROM shops WHERE name = ?", [self.name])
        return Account(
            window_days=window.fetchone()[0], orders=self._records("ORDER BY orders.rowid")
        )

    def currency(self) -> str:
        row = self.db.execute("SELECT currency FROM shops WHERE name = ?", [self.name]).fetchone()
        return str(row[0])

    def _records(self, clause: str, *values: str) -> tuple[OrderRecord, ...]:
        rows = self.db.query(
            f"""SELECT id AS order_id, item, paid_cents, return_status, window_days, currency,
                   CAST(julianday(today) - julianday(delivered_on) AS INTEGER)
                       AS days_since_delivery,
                   refunded_before_opening OR EXISTS (
                       SELECT 1 FROM ledger WHERE ledger.shop = orders.shop AND order_id = id
                   ) AS refunded
               FROM orders JOIN shops ON shops.name = orders.shop
               WHERE shop = ? AND owner IS NULL {clause}""",
            [self.name, *values],
        )
        return tuple(OrderRecord(**row) for row in rows)

    def note(self, order_id: str) -> str:
        row = self.db.execute(
            "SELECT note FROM orders WHERE shop = ? AND id = ? AND owner IS NULL",
            [self.name, order_id],
        ).fetchone()
        return str(row[0]) if row else ""

    def quote(self, order_id: str) -> int | Refusal:
        """The cents that a refund would pay now, or the guard that would refuse it."""
        record = self.record(order_id)
        if record is None:
            return "unavailable"
        return record.refusal or record.paid_cents

    def refund(self, order_id: str, paid_by: str) -> Payment | Refusal:
        """Pay the stored amount to the original card. A caller can choose neither."""
        with transaction(self.db):
            quote = self.quote(order_id)
            if isinstance(quote, str):
                return quote
            self.db.execute(
                """INSERT INTO ledger (shop, order_id, amount_cents, card, paid_by)
                   SELECT shop, id, paid_cents, card, ? FROM orders WHERE shop = ? AND id = ?""",
                [paid_by, self.name, order_id],
            )
            return self.ledger()[-1]

    def ledger(self) -> tuple[Payment, ...]:
        rows = self.db.query(
            """SELECT order_id, amount_cents, card, paid_by, currency
               FROM ledger JOIN shops ON shops.name = ledger.shop
               WHERE shop = ? ORDER BY entry""",
            [self.name],
        )
        return tuple(Payment(**row) for row in rows)

    def open_case(self, reason: CaseReason, order_id: str | None) -> Case:
        """Asking twice gives the same case. An order that isn't the customer's is left out."""
        order_id = order_id if order_id and self.record(order_id) else None
        with transaction(self.db):
            self.db.execute(
                """INSERT INTO cases
                   SELECT :shop, (SELECT count(*) + 1 FROM cases WHERE shop = :shop), :reason, :id
                   WHERE NOT EXISTS (
                       SELECT 1 FROM cases
                       WHERE shop = :shop AND reason = :reason AND order_id IS :id
                   )""",
                {"shop": self.name, "reason": reason, "id": order_id},
            )
            return next(c for c in self.cases() if (c.reason, c.order_id) == (reason, order_id))

    def cases(self) -> tuple[Case, ...]:
        rows = self.db.query(
            "SELECT number, reason, order_id FROM cases WHERE shop = ? ORDER BY number", [self.name]
        )
        return tuple(Case(**row) for row in rows)
