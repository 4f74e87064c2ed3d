"""Carries out a turn's steps against a real shop and a model."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.engine.events import (
    AccountRead,
    CaseOpened,
    ConfirmationAnswered,
    ConfirmationAsked,
    Event,
    ModelCalled,
    ModelFailed,
    OrderLookedUp,
    RefundPaid,
    RefundRefused,
    TextScreened,
)
from agents.engine.steps import (
    AskCustomer,
    AskModel,
    AskScreeningService,
    LookUp,
    OpenCase,
    Pay,
    Quote,
    ReadAccount,
    ShopStep,
    Step,
)
from agents.engine.turn import Turn
from agents.models.seam import Model, ModelError
from store.shop import Shop

ScreeningService = Callable[[AskScreeningService], TextScreened]


@dataclass(frozen=True)
class World:
    shop: Shop
    model: Model
    confirms: Callable[[ConfirmationAsked], bool] = lambda question: False
    screening_service: ScreeningService | None = None

    def finish(self, turn: Turn) -> None:
        while turn.next_step is not None:
            turn.record(self.perform(turn.next_step))

    def perform(self, step: Step | Event) -> Event:
        match step:
            case ReadAccount():
                return AccountRead(account=self.shop.account())
            case AskModel():
                return self._ask_model(step)
            case LookUp(agent=agent, order_id=order_id):
                record, note = self.shop.record(order_id), self.shop.note(order_id)
                return OrderLookedUp(agent=agent, order_id=order_id, record=record, note=note)
            case Quote(order_id=order_id):
                quote = self.shop.quote(order_id)
                if isinstance(quote, str):
                    return RefundRefused(order_id=order_id, reason=quote)
                return ConfirmationAsked(
                    order_id=order_id, amount_cents=quote, currency=self.shop.currency()
                )
            case AskCustomer(question=question):
                answer = self.confirms(question)
                return ConfirmationAnswered(order_id=question.order_id, confirmed=answer)
            case Pay(agent=agent, order_id=order_id):
                outcome = self.shop.refund(order_id, paid_by=agent)
                if isinstance(outcome, str):
                    return RefundRefused(order_id=order_id, reason=outcome)
                return RefundPaid(payment=outcome)
            case OpenCase(reason=reason, order_id=about):
                return CaseOpened(case=self.shop.open_case(reason, about))
            case AskScreeningService():
                if self.screening_service is None:
                    return TextScreened(subject=step.subject, outcome="failed", by="no service")
                return self.screening_service(step)
            case ShopStep():
                return step.on(self.shop)
            case _:
                return step

    def _ask_model(self, step: AskModel) -> ModelCalled | ModelFailed:
        agent, request, model = step.agent, step.request, self.model.name
        try:
            reply = self.model.reply(request)
        except ModelError as error:
            return ModelFailed(
                agent=agent,
                model=model,
                request=request,
                cause=error.kind,
                message=str(error),
                sent=error.sent,
            )
        return ModelCalled(agent=agent, model=model, request=request, reply=reply)
