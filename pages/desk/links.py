"""The Desk's two doors to the Scenarios page: a share link in, and its conversation out."""

import streamlit as st

from pages.shared.actions import SHOWN
from pages.shared.markup import banner, show
from pages.shared.session import guarded, page_named
from refund_desk.base.limits import Refused
from refund_desk.editor.draft import Draft
from refund_desk.editor.workbench import Workbench
from refund_desk.hosting.visitor import Visitor
from refund_desk.scenarios.scenario import Scenario
from refund_desk.scenarios.share_link import PARAMETER, unpack


def open_shared_link(visitor: Visitor) -> None:
    """Opens the URL's scenario once. If that would clear the visitor's own work, it asks first."""
    if (token := st.query_params.get(PARAMETER)) is None:
        return
    try:
        shared = unpack(token)
    except Refused:
        _forget_link()
        raise
    state = visitor.desk.state
    if state.original == shared:
        _forget_link()
    elif state.script or state.notes:
        _ask_first(visitor, shared)
    else:
        _open(visitor, shared)


def edit_conversation(visitor: Visitor) -> None:
    """Takes the Desk's shop, notes and script to the Scenarios page as an unsaved draft."""
    Workbench.of(visitor).open(Draft.of_conversation(visitor.desk.state))
    st.session_state.pop(SHOWN, None)
    st.switch_page(page_named("scenarios"))


def _ask_first(visitor: Visitor, shared: Scenario) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        cost = "Opening it clears your conversation and edited notes."
        show(banner("warn", f"This link holds “{shared.title[:80]}”.", cost))
        st.button("Open the link", type="primary", on_click=guarded(_open, visitor, shared))
        st.button("Keep mine", on_click=_forget_link)


def _open(visitor: Visitor, shared: Scenario) -> None:
    visitor.desk.open_scenario(shared)
    _forget_link()


def _forget_link() -> None:
    st.query_params.pop(PARAMETER, None)
