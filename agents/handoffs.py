"""The only things that one agent can tell another. Every field is a choice from a fixed list."""

from functools import lru_cache
from typing import Annotated, Any, Literal, get_args

from pydantic import JsonValue, WithJsonSchema, create_model

from agents.engine.messages import Piece
from store.records import Frozen

NO_ORDER = "none"

OrderAction = Literal["status", "refund", "can_refund", "cancel"]  # Order review looks these up
ClerkAction = Literal["human", "exchange", "part_refund", "other_card"]  # code opens a case
SmallTalk = Literal["policy", "orders", "greeting", "thanks", "unreadable"]  # code answers
Action = Literal[OrderAction, ClerkAction, SmallTalk, "unclear"]


class Handoff(Frozen):
    def free_text(self) -> tuple[Piece, ...]:
        """Whatever a model wrote in its own words. A typed hand-off has none."""
        return ()


class CustomerRequest(Handoff):
    order_id: str  # narrowed to a fixed list by `request_among`
    action: Action

    @property
    def is_clear(self) -> bool:
        return self.order_id != NO_ORDER and self.action in get_args(OrderAction)


class Review(Handoff):
    verdict: Literal["approved", "outside_window", "already_refunded", "unavailable", "held"]


def one_of(*values: str) -> Any:
    # Pydantic would write a lone value as `const`, which not every model server takes.
    return Annotated[Literal[values], WithJsonSchema({"type": "string", "enum": [*values]})]


@lru_cache(maxsize=256)
def request_among(orders: tuple[str, ...]) -> type[CustomerRequest]:
    """A CustomerRequest that can name one of these orders, or none."""
    choice = one_of(*orders, NO_ORDER)
    return create_model("CustomerRequest", __base__=CustomerRequest, order_id=(choice, ...))


@lru_cache(maxsize=256)
def schema_of(handoff: type[Handoff]) -> dict[str, JsonValue]:
    return handoff.model_json_schema()
