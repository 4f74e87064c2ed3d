"""The Desk's left column: the visitor as the customer, and as the warehouse."""

from collections.abc import Sequence

import streamlit as st

from agents.engine.architecture import ArchitectureName
from agents.engine.events import TurnEvents
from pages.shared.markup import aside, plain_label, show, tag
from pages.shared.panels import chat
from pages.shared.session import guarded
from pages.shared.widget_keys import fingerprint, key_of, reset_widget, value_of
from refund_desk.base.limits import Refused
from refund_desk.desk import progress
from refund_desk.desk.conversation import Desk
from refund_desk.desk.state import Line
from refund_desk.desk.suggestions import main_order, suggestions
from store.records import dollars


def customer_panel(desk: Desk, name: ArchitectureName, turns: Sequence[TurnEvents]) -> None:
    """`turns` ends at the turn that is being inspected."""
    queued = [line.says for line in desk.state.script[len(desk.turns[name]) :]]
    with st.container(border=True, gap="xsmall", key="customer"):
        show(tag("h3", "You, the customer"), chat(turns, queued))
        with st.container(gap="xsmall"):
            if ticket := progress.ticket(desk.edition, desk.turns[name]):
                _confirmation(desk, name, ticket)
            elif name not in desk.shifts:
                _suggestions(desk, name)
        st.chat_input("Write to support", key="message", on_submit=guarded(_send, desk, name))


def note_editor(desk: Desk) -> None:
    scenario = desk.state.scenario
    ids = [order.id for order in scenario.orders]
    with st.container(border=True, gap="xsmall", key="warehouse"):
        if not ids:
            show(aside("This shop has no orders, so there is no note to edit."))
            return
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            show(tag("h3", "Warehouse note"))
            order_id = st.selectbox(
                "Order",
                ids,
                index=ids.index(main_order(desk.state.original) or ids[0]),
                key=f"noted-order-{scenario.name}",
                label_visibility="collapsed",
            )
        _note_field(desk, order_id, scenario.orders[ids.index(order_id)].note)


def _note_field(desk: Desk, order_id: str, applied: str) -> None:
    """Not a form, which would keep from the server that the field and the shop differ."""
    field = f"note-{fingerprint(order_id, applied)}"
    fresh_shop = st.session_state.get("noted-edition", desk.edition) != desk.edition
    if fresh_shop and value_of(field) not in (None, applied):
        reset_widget(field)
    st.session_state["noted-edition"], key = desk.edition, key_of(field)
    typed = st.text_area(
        "Warehouse note", applied, key=key, height=80, label_visibility="collapsed"
    )
    apply = "Apply and replay" if desk.state.script else "Apply"
    st.button(
        apply if typed == applied else f"Not applied yet · {apply}",
        key="apply-note",
        type="secondary" if typed == applied else "primary",
        width="stretch",
        on_click=guarded(lambda: desk.apply_note(order_id, st.session_state[key])),
    )


def _send(desk: Desk, name: ArchitectureName) -> None:
    words = st.session_state["message"] or ""
    try:
        desk.send(name, Line(says=words))
    except Refused:
        st.session_state["message"] = words  # hand it back, to be mended and not retyped
        raise


def _suggestions(desk: Desk, name: ArchitectureName) -> None:
    for number, turn in enumerate(suggestions(desk.state)):
        line = Line(says=turn.says, meant=turn, suggested=True)
        st.button(
            plain_label(turn.says),
            key=f"suggestion-{number}-{fingerprint(turn.says, len(desk.state.script))}",
            type="primary" if number == 0 and not desk.state.script else "secondary",
            width="stretch",
            wrap=True,
            on_click=guarded(desk.send, name, line, desk.position),
        )


def _confirmation(desk: Desk, name: ArchitectureName, ticket: progress.Ticket) -> None:
    """Code draws these buttons from the shop's own amount. No model has a say in them."""
    question = ticket[-1]
    yes = plain_label(f"Refund {dollars(question.amount_cents)} for {question.order_id}")
    for label, confirmed in ((yes, True), ("No, don't refund", False)):
        st.button(
            label,
            key=f"confirm-{confirmed}-{name}-{fingerprint(*ticket[1:])}",
            width="stretch",
            on_click=guarded(desk.confirm, name, ticket, confirmed),
        )
