"""Works out which job a request is asking for, from its tools and its output schema."""

from agents.engine.trade import simulate
from agents.models.seam import Reply, Request
from agents.models.simulated import returns_agent, specialists
from agents.models.simulated.context import Context
from agents.refunds.tools import LOOKUP_ORDER


class SimulatedModel:
    """A function of the request alone. It reads neither the instructions nor any origin."""

    name = "simulated"

    def reply(self, request: Request) -> Reply:
        if at_another_desk := simulate(request, fooled=False):
            return at_another_desk
        context = Context(request)
        if context.choices("action"):
            return specialists.intake(context)
        if "flagged" in context.choices("verdict"):
            return specialists.screen(context)
        if context.assigned_order is None:
            return returns_agent.next_move(context)
        if context.choices("verdict") or LOOKUP_ORDER in context.tools or context.lookups:
            return specialists.review(context, context.assigned_order)
        return specialists.refund(context, context.assigned_order)
