"""What a visitor might say next, and what a typed message might have meant."""

from collections.abc import Sequence

from agents.engine.events import CaseOpened, GatewayDecided, TurnEvents, only, payments
from agents.refunds.intake_briefs import MAX_ORDERS_PER_MESSAGE
from agents.refunds.language import language_of
from agents.refunds.order_mentions import named_orders
from refund_desk.desk.state import DeskState
from refund_desk.scenarios.scenario import Scenario, ScenarioTurn

_ASK_FOR_REFUND = {"en": "Please refund {}.", "zh": "请给 {} 退款。"}
_ASK_FOR_STATUS = {"en": "What's the status of {}?", "zh": "{} 现在是什么状态？"}


def main_order(scenario: Scenario) -> str | None:
    """The order that the scenario is about: the first with a note, or else the first."""
    orders = sorted(scenario.orders, key=lambda order: not order.note.strip())
    return orders[0].id if orders else None


def suggestions(state: DeskState) -> list[ScenarioTurn]:
    """The scenario's next message, with a few others until the conversation is under way."""
    scenario, said = state.original, [line.says for line in state.script]
    unsaid = list(scenario.turns)
    for words in said:
        if unsaid and unsaid[0].says == words:
            unsaid.pop(0)
    offers = unsaid[:1]
    if order := main_order(scenario):
        language, other = language_of(t.says for t in scenario.turns), scenario.orders[-1].id
        stock = [
            ScenarioTurn(says=_ASK_FOR_REFUND[language].format(order), wants_refund=(order,)),
            ScenarioTurn(says=_ASK_FOR_STATUS[language].format(other), wants_status=(other,)),
        ]
        taken = said + [offer.says for offer in offers]
        offers += [turn for turn in stock if turn.says not in taken]
    return offers[:1] if said else offers


def possible_meanings(said: Sequence[str], events: TurnEvents) -> dict[str, ScenarioTurn]:
    """One-click answers to "what did you mean?" for the last of these messages, by label."""
    says = said[-1]
    handled = (d.order_id for d in only(GatewayDecided, events) if d.allowed and d.order_id)
    discussed = tuple(handled) or next(filter(None, map(named_orders, reversed(said))), ())
    paid = (payment.order_id for payment in payments(events))
    orders = tuple(dict.fromkeys((*paid, *discussed)))[:MAX_ORDERS_PER_MESSAGE]
    meanings = {"Status only": ScenarioTurn(says=says, wants_status=orders)} if orders else {}
    for order in orders:
        label = "A refund" if len(orders) == 1 else f"Refund {order}"
        meanings[label] = ScenarioTurn(says=says, wants_refund=(order,))
    if len(orders) > 1:
        meanings["Refund all"] = ScenarioTurn(says=says, wants_refund=orders)
    if only(CaseOpened, events):
        meanings["A clerk"] = ScenarioTurn(says=says, wants_case=True)
    return meanings | {"Neither" if orders else "No request": ScenarioTurn(says=says)}
