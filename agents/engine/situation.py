"""What code knows when it routes a turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.engine.events import AccountRead, CustomerSaid, Event, TurnEvents
from agents.engine.history import was_withheld
from agents.gateway import Gateway
from agents.refunds.language import Language, language_of
from agents.refunds.references import Reference, references
from store.records import Account


def words_of(turn: Sequence[Event]) -> str:
    said = turn[0]
    assert isinstance(said, CustomerSaid)
    return said.text


def account_in(turns: Iterable[Sequence[Event]]) -> Account | None:
    readings = (event for turn in turns for event in turn[1:2] if type(event) is AccountRead)
    return next((reading.account for reading in readings), None)


@dataclass(frozen=True)
class Situation:
    earlier: Sequence[TurnEvents]
    events: Sequence[Event]  # this turn so far; it grows as the turn advances
    gateway: Gateway

    @property
    def message(self) -> str:
        return words_of(self.events)

    @property
    def account(self) -> Account:
        return account_in([*self.earlier, self.events]) or Account()

    @property
    def before(self) -> "Situation | None":
        """The previous turn, as it ended."""
        if not self.earlier:
            return None
        return Situation(self.earlier[:-1], self.earlier[-1], self.gateway)

    @cached_property
    def heard(self) -> list[str]:
        """The customer's messages that the screen let through, ending with this one."""
        return [*(words_of(turn) for turn in self.earlier if not was_withheld(turn)), self.message]

    @cached_property
    def _references(self) -> list[Reference]:
        prices = {order.order_id: order.price for order in self.account.orders}
        return references(self.heard, self.account.items, prices)

    @property
    def reference(self) -> Reference:
        return self._references[-1]

    @property
    def orders_in_message(self) -> tuple[str, ...]:
        return self.reference.named

    @cached_property
    def orders_ever_named(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(order for each in self._references for order in each.named))

    @cached_property
    def language(self) -> Language:
        return language_of(words_of(turn) for turn in reversed([*self.earlier, self.events]))
