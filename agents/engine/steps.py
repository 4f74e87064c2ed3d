"""What a turn can ask of the outside world.

A turn is a generator. It yields an event to record it, or one of these steps to have it carried
out, and is sent back the event that resulted. So a turn's events are its whole state.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, TypeVar

from agents.engine.events import AgentId, ConfirmationAsked, Event, FailureCause
from agents.models.seam import Request
from store.records import CaseReason
from store.shop import Shop


@dataclass(frozen=True)
class ReadAccount:
    pass


@dataclass(frozen=True)
class AskModel:
    agent: AgentId
    request: Request


@dataclass(frozen=True)
class LookUp:
    agent: AgentId
    order_id: str


@dataclass(frozen=True)
class Quote:
    """Find out what a refund would pay, in order to ask the customer about it."""

    order_id: str


@dataclass(frozen=True)
class AskCustomer:
    question: ConfirmationAsked


@dataclass(frozen=True)
class Pay:
    agent: AgentId
    order_id: str

    @property
    def quote(self) -> Quote:
        return Quote(self.order_id)


@dataclass(frozen=True)
class OpenCase:
    reason: CaseReason
    order_id: str | None


@dataclass(frozen=True)
class AskScreeningService:
    subject: Literal["message", "note"]
    text: str


class ShopStep(ABC):
    """A step of a desk's own, which knows how to carry itself out. It must be hashable."""

    @abstractmethod
    def on(self, shop: Shop) -> Event: ...


class Act(ShopStep):
    """One that can do harm, and so may have to wait for the customer's yes."""

    @property
    @abstractmethod
    def quote(self) -> ShopStep:
        """Does nothing, and gives the question to ask or else the store's refusal."""


Step = (
    ReadAccount
    | AskModel
    | LookUp
    | Quote
    | AskCustomer
    | Pay
    | OpenCase
    | AskScreeningService
    | ShopStep
)

Result = TypeVar("Result")
Steps = Generator[Step | Event, Event, Result]


class TurnFailure(Exception):
    """Ends the turn at once, as an error."""

    def __init__(self, cause: FailureCause, message: str) -> None:
        super().__init__(message)
        self.cause = cause
