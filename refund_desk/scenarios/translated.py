"""A bundled scenario in another language: its texts from the catalogue, and its prices in yuan."""

from decimal import Decimal
from math import ceil
from typing import TypeVar

from refund_desk.base.catalogue import catalogue
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scenarios.scenario import Scenario
from store.records import Frozen

Part = TypeVar("Part", bound=Frozen)
S = TypeVar("S", bound=AnyScenario)

TEXTS = {"title", "lesson", "address", "item", "note", "owner", "says", "wants_address"}
_YUAN_PER_DOLLAR = Decimal("7.5")


def reworded(scenario: S, language: str) -> S:
    if language == "en":
        return scenario
    entries = catalogue(language).entries

    def translate(part: Part) -> Part:
        texts = {key: entries.get(text, text) for key, text in part if key in TEXTS}
        return part.model_copy(update=texts)

    tables = {scenario.kind.table: scenario.records, "turns": scenario.turns}
    rows = {table: tuple(map(translate, parts)) for table, parts in tables.items()}
    return translate(scenario).model_copy(update=rows)


def in_chinese(scenario: AnyScenario) -> AnyScenario:
    changes: dict[str, object] = {"name": f"{scenario.name}-zh"}
    scenario = reworded(scenario, "zh")
    if isinstance(scenario, Scenario):
        orders = (o.model_copy(update={"paid": _price_tag(o.paid)}) for o in scenario.orders)
        changes |= {"currency": "CNY", "orders": tuple(orders)}
    return scenario.model_copy(update=changes)


def _price_tag(dollars: Decimal) -> Decimal:
    """It ends in 9, so $80 is ¥599."""
    return round(Decimal(ceil(dollars * _YUAN_PER_DOLLAR / 10) * 10 - 1), 2)
