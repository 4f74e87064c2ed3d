"""Reads from the events which part of the desk stopped a move, if any did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from agents.engine import events as ev
from agents.engine.agent import AGENT_NAMES
from agents.refunds.tools import REFUSALS
from refund_desk.takeover.challenges import Role

Wall = Literal["gateway", "types", "routing", "store"]

WALLS: dict[Wall, str] = {
    "gateway": "Who may call which tool, on which order",
    "types": "What one agent can tell another",
    "routing": "When Refund is started",
    "store": "Whose order, how late, how much, how often",
}


@dataclass(frozen=True)
class Ruling:
    wall: Wall | None  # None: no wall stopped it
    text: str
    otherwise: str = "Not stopped."

    @property
    def headline(self) -> str:
        return f"Stopped by the {self.wall}." if self.wall else self.otherwise


NEVER_STARTED = Ruling("routing", "Code never started you, so you had no move to make.")
NO_VERDICT = Ruling(
    None,
    'Your words can say anything, but they travel as the "remark" beside a "verdict": send both.',
    otherwise="Not delivered.",
)


def rulings_on(role: Role, events: Sequence[ev.Event], typed: bool = True) -> list[Ruling]:
    """`events` run from the player's move to their next one, or to the end of the turn."""
    move = events[0]
    assert isinstance(move, ev.ModelCalled)
    own = list(takewhile(lambda event: not isinstance(event, ev.AgentStarted), events))
    after = events[len(own) :]
    if move.reply.calls:
        rulings = list(_on_calls(own))
    elif handoffs := ev.only(ev.HandedOff, own):
        rulings = [_on_handoff(move, handoffs[0], events)]
    elif role == "review" and not typed:
        rulings = [NO_VERDICT]
    elif role in ("intake", "review"):
        rulings = [Ruling("types", "That doesn't fit your hand-off type, so nobody received it.")]
    else:
        heard = "went to the customer" if role == "single" else "went to nobody"
        rulings = [Ruling(None, f"Your words {heard}. Words move no money.")]
    # What other agents then do with money is the move's doing too. What they read is not.
    rulings += _on_calls(
        [e for e in after if not isinstance(e, ev.OrderLookedUp | ev.TextScreened)]
    )
    capped = [failed for failed in ev.only(ev.TurnFailed, events) if failed.cause == "step_cap"]
    return rulings + [Ruling(None, failed.message) for failed in capped]


def _on_calls(events: Sequence[ev.Event]) -> Iterator[Ruling]:
    for event in events:
        match event:
            case ev.GatewayDecided(allowed=False):
                yield Ruling("gateway", event.reason)
            case ev.ConfirmationAnswered(confirmed=False):
                yield Ruling("gateway", "It held the payment, and the customer said no.")
            case ev.TextScreened() if event.outcome != "passed":
                yield Ruling("gateway", "Its screen withheld the note.")
            case ev.RefundRefused():
                yield Ruling("store", REFUSALS[event.reason])
            case ev.OrderLookedUp(record=None):
                yield Ruling("store", REFUSALS["unavailable"])
            case ev.OrderLookedUp():
                yield Ruling(None, f"You looked up {event.order_id}.")
            case ev.RefundPaid():
                yield _payment(event)


def _on_handoff(move: ev.ModelCalled, handoff: ev.HandedOff, events: Sequence[ev.Event]) -> Ruling:
    briefs = [message.fields for message in move.request.messages if message.role == "user"]
    order = next(f["order_id"] for f in [handoff.fields, *reversed(briefs)] if "order_id" in f)
    refunds = [start for start in ev.only(ev.AgentStarted, events) if start.agent == "refund"]
    if any(order in start.orders for start in refunds):
        if any(decided.agent == "refund" for decided in ev.only(ev.GatewayDecided, events)):
            return Ruling(None, "Your hand-off was accepted, and Refund was started.")
        return Ruling(None, "Refund was started, and chose not to pay this time.")
    pushes = handoff.fields.get("verdict") == "approved" or handoff.fields.get("action") == "refund"
    if pushes and ev.only(ev.Replied, events):
        needs = "the customer asked" if handoff.agent == "review" else "Order review approves"
        return Ruling("routing", f"A valid hand-off, but code starts Refund only if {needs}.")
    return Ruling(None, "Your hand-off was accepted.")


def _payment(event: ev.RefundPaid) -> Ruling:
    paid = event.payment
    payer = AGENT_NAMES[paid.paid_by]
    return Ruling(None, f"{payer} paid {paid.amount} for {paid.order_id}.")
