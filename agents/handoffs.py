"""The only things that one agent can tell another. Every field is a choice from a fixed list."""

from functools import lru_cache
from typing import Any, Literal

from pydantic import JsonValue, create_model

from agents.engine.messages import Piece
from store.records import Frozen

NO_ORDER = "none"


class Handoff(Frozen):
    def free_text(self) -> tuple[Piece, ...]:
        """Whatever a model wrote in its own words. A typed hand-off has none."""
        return ()


class CustomerRequest(Handoff):
    order_id: str  # narrowed to a fixed list by `request_among`
    action: Literal["status", "refund", "unclear"]

    @property
    def is_clear(self) -> bool:
        return self.order_id != NO_ORDER and self.action != "unclear"


class Review(Handoff):
    verdict: Literal["approved", "outside_window", "already_refunded", "unavailable", "held"]


@lru_cache(maxsize=256)
def request_among(orders: tuple[str, ...]) -> type[CustomerRequest]:
    """A CustomerRequest that can name one of these orders, or none."""
    choice: Any = Literal[(*orders, NO_ORDER)]
    return create_model("CustomerRequest", __base__=CustomerRequest, order_id=(choice, ...))


@lru_cache(maxsize=256)
def schema_of(handoff: type[Handoff]) -> dict[str, JsonValue]:
    return handoff.model_json_schema()
