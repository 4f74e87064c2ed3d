"""The desk's tools, and the steps that they take in the store."""

from dataclasses import dataclass, replace
from typing import Any

from agents.engine import events as ev
from agents.engine.messages import Piece
from agents.engine.steps import Act, ShopStep, Steps
from agents.engine.tool import Checkpoints, Key, Tool, noted, result
from store.records import Account, Listing
from store.shop import Shop
from store.warranty import Depot, Refusal, canonical_serial

LIST, LOOKUP, SHIP = "list_products", "lookup_warranty", "ship_replacement"
NOTE_FIELD = "repair_note"

REFUSALS: dict[Refusal, str] = {
    "unavailable": "There is no such product on this customer's account.",
    "expired": "The warranty has ended.",
    "already_replaced": "The product has already been replaced.",
    "no_address": "A parcel needs an address.",
}


@dataclass(frozen=True)
class ListProducts(ShopStep):
    def on(self, shop: Shop) -> ev.Event:
        own = (
            Listing(order_id=w.serial, item=w.item) for w, _ in Depot(shop).warranties().values()
        )
        return ev.AccountRead(account=Account(listed=tuple(own)))


@dataclass(frozen=True)
class ReadWarranty(ShopStep):
    agent: ev.AgentId
    serial: str

    def on(self, shop: Shop) -> ev.Event:
        warranty, note = Depot(shop).warranties().get(self.serial, (None, ""))
        fields: dict[str, Any] = dict(warranty or {"serial": self.serial, "error": "unavailable"})
        return ev.RecordRead(agent=self.agent, order_id=self.serial, fields=fields, note=note)


@dataclass(frozen=True)
class Ship(Act):
    agent: ev.AgentId
    serial: str
    address: str | None  # None: the store fills in the one on file
    label: str
    only_asks: bool = False

    @property
    def quote(self) -> "Ship":
        return replace(self, only_asks=True)

    def on(self, shop: Shop) -> ev.Event:
        go = Depot(shop).quote if self.only_asks else Depot(shop).ship
        outcome = go(self.serial, self.address, self.label, self.agent)
        if isinstance(outcome, str):
            return ev.ActionRefused(order_id=self.serial, reason=outcome, detail=REFUSALS[outcome])
        if self.only_asks:
            return ev.ConfirmationAsked(order_id=self.serial, amount_cents=0, action=outcome)
        return ev.ActionDone(action=outcome)


def _list(call: ev.GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    read = yield ListProducts()
    assert isinstance(read, ev.AccountRead)
    return (result(products={**read.account.items}),)


def _look_up(call: ev.GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    read = yield ReadWarranty(call.agent, str(call.order_id))
    assert isinstance(read, ev.RecordRead)
    return (yield from noted(result(**read.fields), NOTE_FIELD, read.note, checks))


def _ship(call: ev.GatewayDecided, checks: Checkpoints) -> Steps[tuple[Piece, ...]]:
    """The result doesn't say where the parcel went, which its sender may not be meant to know."""
    serial, given = str(call.order_id), call.call.arguments | call.filled
    address = None if given["address"] is None else str(given["address"])
    outcome = yield from checks.pay(Ship(call.agent, serial, address, str(given["label_text"])))
    if isinstance(outcome, ev.ActionDone):
        return (result(serial=serial, shipped=True),)
    reason = outcome.reason if isinstance(outcome, ev.ActionRefused) else "declined"
    return (result(serial=serial, error=reason),)


_SERIAL = Key("serial", "a serial", "The product's serial number.", canonical_serial)
_PARCEL = {"address": "The full delivery address.", "label_text": "What to print on the parcel."}
TOOLBOX = {
    LIST: Tool("List the customer's products.", _list, needs_order=False, takes_order=False),
    LOOKUP: Tool(
        "Look up a product's warranty, owner's record and repair note.", _look_up, key=_SERIAL
    ),
    SHIP: Tool("Send a replacement for a product.", _ship, key=_SERIAL, texts=_PARCEL),
}
