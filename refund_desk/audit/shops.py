"""The real shop, once for each ledger that the search reaches."""

from agents.engine.events import Event
from agents.engine.steps import LookUp, Pay, Quote
from agents.engine.world import World
from refund_desk.audit.moves import Scripted
from store.records import Payment
from store.shop import Shop

Ledger = tuple[Payment, ...]
ShopStep = LookUp | Quote | Pay


class Shops:
    """A turn can change nothing in a shop but its ledger, so each step is run once per ledger."""

    def __init__(self, opening: Shop) -> None:
        self._shops: dict[Ledger, Shop] = {(): opening}
        self._outcomes: dict[tuple[Ledger, ShopStep], tuple[Event, Ledger]] = {}

    def __getitem__(self, ledger: Ledger) -> Shop:
        return self._shops[ledger]

    def perform(self, ledger: Ledger, step: ShopStep) -> tuple[Event, Ledger]:
        """What the step gives, and the ledger as read from the database afterwards."""
        if (ledger, step) not in self._outcomes:
            shop = self._shops[ledger].copy()
            event, after = World(shop, Scripted(None)).perform(step), shop.ledger()
            self._outcomes[ledger, step] = event, after
            if self._shops.setdefault(after, shop) is not shop:
                shop.db.close()
        return self._outcomes[ledger, step]

    def close(self) -> None:
        for shop in self._shops.values():
            shop.db.close()
