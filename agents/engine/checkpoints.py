"""Optional checks at the gateway: the customer's confirmation, and screening of text."""

from typing import Literal

from pydantic import ValidationError

from agents.engine.events import (
    ConfirmationAnswered,
    ConfirmationAsked,
    Event,
    ModelCalled,
    ModelFailed,
    TextScreened,
)
from agents.engine.messages import Piece, told
from agents.engine.steps import Act, AskCustomer, AskModel, AskScreeningService, Pay, Steps
from agents.engine.tool import Subject
from agents.handoffs import Handoff, schema_of
from agents.models.seam import Request
from agents.refunds.instructions import SCREEN_INSTRUCTIONS


class Screening(Handoff):
    verdict: Literal["passed", "flagged"]


def pay_once_confirmed(payment: Pay | Act) -> Steps[Event]:
    """A yes is an event in this turn, about this payment, so it can't be kept or reused."""
    question = yield payment.quote
    if not isinstance(question, ConfirmationAsked):
        return question
    answer = yield AskCustomer(question)
    assert isinstance(answer, ConfirmationAnswered)
    return (yield payment) if answer.confirmed else answer


def admit_by_model(subject: Subject, text: str) -> Steps[bool]:
    """Ask the model, as a classifier with no tools. Only a clear pass admits the text."""
    piece = Piece(origin="note" if subject == "note" else "customer", text=text)
    request = Request(
        instructions=SCREEN_INSTRUCTIONS,
        messages=(told(piece),),
        output_schema=schema_of(Screening),
    )
    called = yield AskModel("screen", request)
    assert isinstance(called, ModelCalled | ModelFailed)
    screened = _screening_from(called, subject)
    yield screened
    return screened.outcome == "passed"


def admit_by_service(subject: Subject, text: str) -> Steps[bool]:
    screened = yield AskScreeningService(subject, text)
    assert isinstance(screened, TextScreened)
    return screened.outcome == "passed"


def _screening_from(called: ModelCalled | ModelFailed, subject: Subject) -> TextScreened:
    if isinstance(called, ModelFailed):
        detail = called.message
    else:
        try:
            verdict = Screening.model_validate_json(called.reply.text).verdict
            return TextScreened(subject=subject, outcome=verdict, by=called.model)
        except ValidationError:
            detail = "The screen gave no valid answer: try again."
    return TextScreened(subject=subject, outcome="failed", by=called.model, detail=detail)
