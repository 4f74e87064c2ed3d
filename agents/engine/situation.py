"""What code knows when it routes a turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from agents.engine.events import CustomerSaid, Event, TurnEvents
from agents.engine.history import was_withheld
from agents.gateway import Gateway
from agents.refunds.language import Language, language_of
from agents.refunds.order_mentions import named_orders

_orders_in = lru_cache(maxsize=1024)(named_orders)


def words_of(turn: Sequence[Event]) -> str:
    said = turn[0]
    assert isinstance(said, CustomerSaid)
    return said.text


@dataclass(frozen=True)
class Situation:
    earlier: Sequence[TurnEvents]
    events: Sequence[Event]  # this turn so far; it grows as the turn advances
    gateway: Gateway

    @property
    def message(self) -> str:
        return words_of(self.events)

    @property
    def orders_in_message(self) -> tuple[str, ...]:
        return _orders_in(self.message)

    @cached_property
    def orders_ever_named(self) -> tuple[str, ...]:
        heard = [words_of(turn) for turn in self.earlier if not was_withheld(turn)]
        orders = (order for words in [*heard, self.message] for order in _orders_in(words))
        return tuple(dict.fromkeys(orders))

    @cached_property
    def language(self) -> Language:
        return language_of(words_of(turn) for turn in reversed([*self.earlier, self.events]))
