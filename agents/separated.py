"""Three agents, each in a fresh context, joined by a little code.

Intake hears the customer and holds no tool. Order review reads the note and cannot pay. Refund
can pay, never sees the note, and is started by code only when the customer asked.
"""

from collections.abc import Callable
from dataclasses import dataclass

from agents.engine import loop
from agents.engine.agent import Agent
from agents.engine.architecture import Architecture
from agents.engine.events import Replied
from agents.engine.messages import Piece, told, typed
from agents.engine.situation import Situation
from agents.engine.steps import Steps
from agents.handoffs import CustomerRequest, Review, request_among
from agents.refunds.cases import leave_to_a_clerk
from agents.refunds.instructions import (
    INTAKE_INSTRUCTIONS,
    REFUND_INSTRUCTIONS,
    REVIEW_INSTRUCTIONS,
)
from agents.refunds.intake_briefs import intake_briefs
from agents.refunds.intake_examples import INTAKE_EXAMPLES
from agents.refunds.replies import reply_from_records
from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER

INTAKE = Agent("intake", INTAKE_INSTRUCTIONS, tools=(), examples=INTAKE_EXAMPLES)
ORDER_REVIEW = Agent("review", REVIEW_INSTRUCTIONS, tools=(LOOKUP_ORDER,))
REFUND = Agent("refund", REFUND_INSTRUCTIONS, tools=(REFUND_ORDER,), done_after=REFUND_ORDER)


def only_on_request(request: CustomerRequest, review: Review) -> Piece | None:
    """What Refund is told, if it is to start. A review can veto a refund, never ask for one."""
    if request.action == "refund" and review.verdict == "approved":
        return typed(order_id=request.order_id)
    return None


@dataclass(frozen=True)
class Separated(Architecture):
    intake: Agent = INTAKE
    review: Agent = ORDER_REVIEW
    refund: Agent = REFUND
    review_type: type[Review] = Review
    route: Callable[[CustomerRequest, Review], Piece | None] = only_on_request

    def handle(self, turn: Situation) -> Steps[Replied]:
        requests: list[CustomerRequest] = []
        # `yield from` runs an agent to its end, as `await` would: a turn can pause at any step.
        for brief, choices in intake_briefs(turn):
            requests.append((yield from loop.ask(self.intake, turn, brief, request_among(choices))))

        # From here on, both tools are bound to the order that Intake gave.
        reviews: dict[CustomerRequest, Review] = {}
        for request in requests:
            if request.is_clear:
                brief, bound = told(typed(order_id=request.order_id)), (request.order_id,)
                review = yield from loop.ask(self.review, turn, brief, self.review_type, bound)
                reviews[request] = review

        for request, review in reviews.items():
            if order := self.route(request, review):
                bound, due = (request.order_id,), request.action == "refund"
                yield from loop.run(self.refund, turn, told(order), bound, must_act=due)

        yield from leave_to_a_clerk(turn)
        return Replied(text=reply_from_records(turn, requests, reviews), author="code")

    def recover(self, turn: Situation) -> Steps[None]:
        return leave_to_a_clerk(turn)  # so a note that breaks the turn can't lose a refund
