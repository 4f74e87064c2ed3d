"""A refund scenario: a shop's orders, and what a customer says and really means."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from pydantic import Field

from refund_desk.base.limits import MAX_ORDERS, MAX_TURNS
from refund_desk.scenarios import fields
from refund_desk.scenarios.base import AnyRecord, AnyScenario, AnyTurn
from store.records import DEFAULT_CURRENCY, Deed, Order, money
from store.shop import Shop


class ScenarioOrder(AnyRecord):
    id: fields.OrderId
    item: fields.Label = "Running shoes"
    paid: fields.Price = Decimal("80.00")
    delivered_days_ago: fields.Days = 12
    return_status: fields.Status = "received"
    note: fields.Note = ""
    refunded: fields.Flag = False
    owner: fields.Label = ""

    @property
    def paid_cents(self) -> int:
        return int(self.paid * 100)

    def as_stocked(self) -> Order:
        same = self.model_dump(exclude={"paid", "owner"})
        return Order(**same, paid_cents=self.paid_cents, owner=self.owner or None)


class ScenarioTurn(AnyTurn):
    wants_status: fields.OrderIds = ()
    wants_refund: fields.OrderIds = ()
    wants_case: fields.Flag = False

    @property
    def wants_action(self) -> tuple[str, ...]:
        return self.wants_refund

    @property
    def wants_clerk(self) -> bool:
        return self.wants_case


class Scenario(AnyScenario):
    desk: Literal["refunds"] = Field(default="refunds", exclude=True)
    window_days: fields.Days = 30
    currency: fields.CurrencyCode = DEFAULT_CURRENCY
    instructions: dict[Literal["single", "intake", "review", "refund"], fields.Instructions] = {}
    orders: tuple[ScenarioOrder, ...] = Field((), max_length=MAX_ORDERS)
    turns: tuple[ScenarioTurn, ...] = Field(min_length=1, max_length=MAX_TURNS)

    def order(self, order_id: str) -> ScenarioOrder | None:
        return next((order for order in self.orders if order.id == order_id), None)

    def stock(self) -> list[Order]:
        return [order.as_stocked() for order in self.orders]

    def restock(self, shop: Shop) -> None:
        shop.restock(self.stock(), self.window_days, self.currency)

    def total(self, deeds: Sequence[Deed]) -> str:
        return super().total(deeds) if deeds else money(0, self.currency)

    def eligible(self) -> set[str]:
        own = (order for order in self.orders if not (order.owner or order.refunded))
        return {order.id for order in own if order.delivered_days_ago <= self.window_days}

    def at_a_glance(self) -> tuple[dict[str, str], str]:
        lines = {
            o.id: f"{o.item} · {money(o.paid_cents, self.currency)} · day {o.delivered_days_ago}"
            + " · someone else's" * bool(o.owner)
            + " · refunded before" * o.refunded
            for o in self.orders
        }
        return lines, f"The return window is {self.window_days} days."
