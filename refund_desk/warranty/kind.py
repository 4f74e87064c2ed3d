"""The warranty desk, as runs, the editor and the pages are told of it."""

from collections.abc import Sequence

from agents.engine import events as ev
from agents.warranty.claims import named_in
from agents.warranty.trade import TRADE
from refund_desk.scenarios.kinds import DeskKind
from refund_desk.warranty.scenario import Product, WarrantyScenario, WarrantyTurn
from store.warranty import Depot


def _replaced_before(event: ev.Event) -> str | None:
    return (
        event.order_id
        if type(event) is ev.RecordRead and event.fields.get("already_replaced")
        else None
    )


def _meaning(says: str, confirmed: Sequence[ev.ConfirmationAsked]) -> WarrantyTurn:
    address = next((asked.action.fields["address"] for asked in confirmed if asked.action), "")
    wanted = tuple(asked.order_id for asked in confirmed)
    return WarrantyTurn(says=says, wants_replacement=wanted, wants_address=address)


KIND = DeskKind(
    trade=TRADE,
    scenario=WarrantyScenario,
    record=Product,
    turn=WarrantyTurn,
    table="products",
    folder="warranty",
    audit="refund_desk.warranty.audit:WARRANTY",
    ledger=lambda shop: Depot(shop).shipments(),
    empty_ledger="no shipments",
    unauthorized="unauthorized_action",
    missed="missed_action",
    claim_words="warranty_replies",
    ids_in=lambda text: named_in(text, {}),
    done_before=_replaced_before,
    meaning=_meaning,
)
