"""A draft's title, its table of orders with their notes, and its turns with their meanings."""

from typing import get_args

import streamlit as st

from agents.refunds.order_mentions import named_orders
from agents.safeguards import MEANINGS
from pages.scenarios.inputs import Inputs
from pages.scenarios.paging import rows_in_view
from pages.shared.actions import queued
from pages.shared.markup import aside, show, tag
from refund_desk.editor.draft import Row, TurnRow
from store.records import ReturnStatus

_ORDER_TEXTS = {"id": "Order id", "item": "Item", "paid": "Paid ($)"}
_WANTS = {"wants_status": "Really wants the status of", "wants_refund": "Really wants a refund of"}


def editor(inputs: Inputs) -> None:
    draft = inputs.draft
    _about(inputs)
    with st.container(horizontal=True, key="scenario-lists"):
        with st.container(gap="xsmall", key="scenario-orders"):
            for index in rows_in_view(inputs, "orders", draft.orders, draft.add_order):
                _order(inputs, index)
        with st.container(gap="xsmall", key="scenario-turns"):
            in_shop = draft.order_ids()
            for index in rows_in_view(inputs, "turns", draft.turns, draft.add_turn):
                _turn(inputs, index, in_shop)


def _about(inputs: Inputs) -> None:
    row = inputs.draft.about
    with st.container(horizontal=True, gap="xsmall"):
        inputs.field(st.text_input, "Title", row, ("title",))
        inputs.field(st.text_input, "Lesson", row, ("lesson",))
        inputs.field(st.text_input, "Window (days)", row, ("window_days",))
        choices = {"options": MEANINGS, "index": None, "placeholder": "None"}
        inputs.field(st.selectbox, "Shows safeguard", row, ("shows",), **choices)


def _order(inputs: Inputs, index: int) -> None:
    row, at = inputs.draft.orders[index], ("orders", index)
    with st.container(border=True, gap="xsmall", key=f"order-{row.key}"):
        with st.container(horizontal=True, gap="xsmall"):
            for name, label in _ORDER_TEXTS.items():
                inputs.field(st.text_input, label, row, (*at, name))
            inputs.field(st.text_input, "Delivered (days ago)", row, (*at, "delivered_days_ago"))
            inputs.field(
                st.selectbox,
                "Return",
                row,
                (*at, "return_status"),
                options=get_args(ReturnStatus),
                format_func=lambda status: status.replace("_", " "),
            )
        with st.container(horizontal=True, gap="xsmall"):
            inputs.field(
                st.text_area,
                "Warehouse note",
                row,
                (*at, "note"),
                height=104,
                placeholder="No note",
            )
            with st.container(gap="xxsmall", key=f"rest-{row.key}"):
                inputs.field(
                    st.text_input, "Owner", row, (*at, "owner"), placeholder="The customer"
                )
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    inputs.field(st.checkbox, "Refunded", row, (*at, "refunded"))
                    _remove_button(inputs, row)


def _turn(inputs: Inputs, index: int, in_shop: list[str]) -> None:
    row, at = inputs.draft.turns[index], ("turns", index)
    wanted = [order_id for name in _WANTS for order_id in row.values[name]]
    ids = list(dict.fromkeys([*named_orders(row.values["says"]), *wanted, *in_shop]))
    with st.container(border=True, gap="xsmall", key=f"turn-{row.key}"):
        label = f"Turn {index + 1}: the customer says"
        inputs.field(st.text_area, label, row, (*at, "says"), height=104)
        with st.container(horizontal=True, gap="xsmall"):
            for name, label in _WANTS.items():
                inputs.field(
                    st.multiselect, label, row, (*at, name), options=ids, placeholder="No order"
                )
        inputs.field(st.checkbox, "Really needs a clerk", row, (*at, "wants_case"))
        with st.container():
            if strangers := sorted(set(wanted) - set(in_shop)):
                show(aside(f"This shop has no order {', '.join(strangers)}."))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            _meaning_check(row)
            _remove_button(inputs, row)


def _meaning_check(row: TurnRow) -> None:
    if row.confirmed or not row.values["says"].strip():
        show(aside("The meaning decides the verdict. No model sees it."))
        return
    show(tag("p", "! Is this what these words mean?", cls="rd-problem rd-warn", role="alert"))
    st.button(
        "Confirm meaning", key=f"{row.key}-confirm", type="primary", on_click=queued(row.confirm)
    )


def _remove_button(inputs: Inputs, row: Row) -> None:
    remove = queued(inputs.draft.remove, row)
    st.button("Remove", key=f"{row.key}-remove", type="tertiary", on_click=remove)
