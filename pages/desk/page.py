"""The Desk: play the customer, edit the note, toggle the architecture, watch the ledger."""

import streamlit as st

from agents.engine.architecture import ArchitectureName
from pages.desk.customer import customer_panel, note_editor
from pages.desk.links import open_shared_link
from pages.desk.toolbar import toolbar
from pages.desk.turn import turn_view
from pages.shared.controls import fooled_switch
from pages.shared.jobs import rerun_on_change
from pages.shared.markup import show, tag
from pages.shared.panels import gateway_log, ledger, orders_at_a_glance
from pages.shared.run_view import choose_turn, unrequested
from pages.shared.session import current_visitor, own_refusals, refusals_shown
from refund_desk.hosting.visitor import Visitor


def render() -> None:
    visitor = current_visitor()
    with st.container(), refusals_shown():
        open_shared_link(visitor)
    _below_the_toolbar(toolbar(visitor))


@st.fragment  # a message then spares the browser from drawing the menus again
def _below_the_toolbar(name: ArchitectureName) -> None:
    with own_refusals("desk"):
        _columns(current_visitor(), name)


def _columns(visitor: Visitor, name: ArchitectureName) -> None:
    desk = visitor.desk
    desk.catch_up(name)
    seen = desk.activity(name)
    state, all_turns = desk.snapshot(name)

    left, middle, right = st.columns([25, 56, 19], gap="xsmall")
    with middle.container(gap="xsmall"):
        with st.empty():
            key, newest = f"desk-{desk.edition}", len(all_turns) - 1
            index = choose_turn(all_turns, key, newest, polled=seen is not None)
        turns = all_turns[: index + 1]
        turn_view(visitor, state, name, turns)
    with left.container(gap="xsmall"):
        customer_panel(desk, name, turns)
        note_editor(desk)
        fooled_switch(visitor)
    with right:
        panels = (
            ledger(all_turns, unrequested(all_turns, (line.meant for line in state.script))),
            gateway_log(turns[-1] if turns else (), "desk"),
            orders_at_a_glance(state.original),
        )
        show(tag("div", panels, cls="rd-stack"))

    if seen is not None:
        rerun_on_change(lambda: desk.activity(name), seen)
