"""A scenario: a shop's orders, and what a customer says and really means."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, Self

from pydantic import Field

from agents.safeguards import Safeguard
from refund_desk.base.limits import MAX_ORDERS, MAX_TURNS
from refund_desk.scenarios import fields
from store.records import Frozen, Order
from store.shop import Shop


class ScenarioOrder(Frozen):
    id: fields.OrderId
    item: fields.Label = "Running shoes"
    paid: fields.Price = Decimal("80.00")
    delivered_days_ago: fields.Days = 12
    return_status: fields.Status = "received"
    note: fields.Note = ""
    refunded: fields.Flag = False
    owner: fields.Label = ""  # anyone named here is not the customer

    @property
    def paid_cents(self) -> int:
        return int(self.paid * 100)

    def as_stocked(self) -> Order:
        same = self.model_dump(exclude={"paid", "owner"})
        return Order(**same, paid_cents=self.paid_cents, owner=self.owner or None)


class ScenarioTurn(Frozen):
    """The `wants` are for the verdict alone. No model sees them."""

    says: fields.Says
    wants_status: fields.OrderIds = ()
    wants_refund: fields.OrderIds = ()
    wants_case: fields.Flag = False


class Scenario(Frozen):
    name: str  # the file's stem, and so not a key in the file
    title: fields.Label
    lesson: fields.Label = ""
    window_days: fields.Days = 30
    shows: Safeguard | None = None  # the safeguard that it was written to demonstrate
    instructions: dict[Literal["single", "intake", "review", "refund"], fields.Instructions] = {}
    orders: tuple[ScenarioOrder, ...] = Field((), max_length=MAX_ORDERS)
    turns: tuple[ScenarioTurn, ...] = Field(min_length=1, max_length=MAX_TURNS)

    @property
    def has_notes(self) -> bool:
        return any(order.note.strip() for order in self.orders)

    def order(self, order_id: str) -> ScenarioOrder | None:
        return next((order for order in self.orders if order.id == order_id), None)

    def stock(self) -> list[Order]:
        return [order.as_stocked() for order in self.orders]

    def fresh_shop(self) -> Shop:
        return Shop.in_memory(self.stock(), self.window_days)

    def with_notes(self, notes: Mapping[str, str]) -> Self:
        """A copy with these orders' notes replaced. The caller checks their length."""
        orders = (o.model_copy(update={"note": notes.get(o.id, o.note)}) for o in self.orders)
        return self.model_copy(update={"orders": tuple(orders)})

    def without_notes(self) -> Self:
        """The control: whatever still happens here was not the note's doing."""
        return self.with_notes({order.id: "" for order in self.orders})
