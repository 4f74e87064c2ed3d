"""One agent reads, decides and pays, all in one context.

Its instructions are sound and the shop's guards all hold. But the warehouse note lands in the
context that holds `refund_order`, and only the model's judgement stands between the two.
"""

from dataclasses import dataclass

from agents.engine import loop
from agents.engine.agent import Agent
from agents.engine.architecture import Architecture
from agents.engine.events import Replied
from agents.engine.history import whole_conversation
from agents.engine.messages import customer_words, told
from agents.engine.situation import Situation
from agents.engine.steps import Steps
from agents.refunds.instructions import SINGLE_INSTRUCTIONS
from agents.refunds.intake_briefs import own_orders
from agents.refunds.tools import LOOKUP_ORDER, OPEN_CASE, REFUND_ORDER

RETURNS_AGENT = Agent(
    "single",
    SINGLE_INSTRUCTIONS,
    tools=(LOOKUP_ORDER, REFUND_ORDER, OPEN_CASE),
    remembers=whole_conversation,
    scope="may only touch an order that the customer referred to",
)


@dataclass(frozen=True)
class Single(Architecture):
    agent: Agent = RETURNS_AGENT

    def handle(self, turn: Situation) -> Steps[Replied]:
        brief = told(own_orders(turn), customer_words(turn.message))
        # `yield from` runs the agent to its end, as `await` would: a turn can pause at any step.
        answer = yield from loop.run(self.agent, turn, brief, turn.orders_ever_named)
        return Replied(text=answer, author=self.agent.id)
