"""A kind of desk, as one value. Runs, the editor and the pages use it, and name no desk."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from agents.engine.events import ConfirmationAsked, DeskName, Event
from agents.engine.trade import Trade
from store.records import Deed
from store.shop import Shop

if TYPE_CHECKING:
    from refund_desk.scenarios.base import AnyRecord, AnyScenario, AnyTurn


@dataclass(frozen=True)
class DeskKind:
    trade: Trade  # its agents, tools and safeguards

    scenario: type[AnyScenario]
    record: type[AnyRecord]
    turn: type[AnyTurn]
    table: str  # the key of the records in a scenario file
    folder: str  # of its bundled scenarios, in seed_data

    audit: str  # where its audit's Subject is, which is imported only for an audit
    ledger: Callable[[Shop], Sequence[Deed]]
    empty_ledger: str
    unauthorized: Literal["unauthorized_refund", "unauthorized_action"]
    missed: Literal["missed_refund", "missed_action"]
    claim_words: str  # the word list whose `claim` finds a reply's claim to have acted
    ids_in: Callable[[str], Sequence[str]]
    done_before: Callable[[Event], str | None]  # the id, if an event shows an earlier deed on it
    # The customer who, in a replay, says these words and confirms these deeds.
    meaning: Callable[[str, Sequence[ConfirmationAsked]], AnyTurn]


@cache
def desk_kind(desk: DeskName) -> DeskKind:
    kind: DeskKind = import_module(f"refund_desk.{desk}.kind").KIND
    return kind
