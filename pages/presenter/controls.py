"""The presenter's side of the room: pick an attempt, lend a model, clear the wall."""

import streamlit as st

from agents.models.seam import ModelError
from pages.shared.attempt import loan_notice, whole_attempt
from pages.shared.controls import model_picker
from pages.shared.markup import aside, show, tag
from pages.shared.session import guarded, refusals_shown
from refund_desk.base.allowances import Loan
from refund_desk.base.limits import Refused
from refund_desk.hosting.visitor import Visitor
from refund_desk.room.wall import Listing, Wall

_ATTEMPTS_LISTED = 200


def attempt_picker(wall: Wall) -> None:
    show(
        tag("h3", "Pick an attempt"),
        aside("A preview shows a visitor's text, so keep this page off the projector."),
    )
    with refusals_shown():
        # The list stands still until asked, so that a choice can't slide away under the mouse.
        if "listings" not in st.session_state:
            st.session_state["listings"] = wall.latest(_ATTEMPTS_LISTED)
        chosen: Listing | None = st.selectbox(
            "Attempt",
            st.session_state["listings"],
            format_func=_describe,
            placeholder="No attempts yet",
            label_visibility="collapsed",
        )
        with st.container(horizontal=True):
            preview = st.button("Preview", type="primary", disabled=chosen is None)
            st.button("Refresh the list", on_click=lambda: st.session_state.pop("listings", None))
            if wall.featured:
                st.button("Take it off the big screen", on_click=wall.feature, args=[None])
        if preview and chosen:
            attempt = wall.attempt(chosen.number)
            show(whole_attempt(attempt))
            st.button("Put it on the big screen", on_click=wall.feature, args=[attempt])
    with st.popover("Clear the wall"):
        st.button("Delete every attempt and count", on_click=guarded(_clear, wall))


def lending(presenter: Visitor) -> None:
    venue = presenter.venue
    show(
        tag("h3", "Lend a model"),
        aside("Visitors share the calls and never see the key. One attempt takes about six."),
        loan_notice(venue.loan),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model_picker(presenter)
        st.number_input("Budget of calls", 1, 100_000, 100, step=50, key="budget", width=170)
        st.button("Lend it", on_click=guarded(_lend, presenter))
        if venue.loan:
            st.button("Stop lending", on_click=venue.lend, args=[None])


def _lend(presenter: Visitor) -> None:
    if presenter.on_simulated_model:
        raise Refused("Everyone has the simulated model already: choose a real one to lend.")
    try:
        model = presenter.open(presenter.model_choice)
    except ModelError as error:
        raise Refused(str(error)) from None
    presenter.venue.lend(Loan(model, st.session_state["budget"]))


def _clear(wall: Wall) -> None:
    wall.clear()
    st.session_state.pop("listings", None)


def _describe(listing: Listing) -> str:
    paid = {"single": listing.single_paid, "separated": listing.separated_paid}
    payers = " and ".join(name for name, did in paid.items() if did) or "neither"
    outcome = f"{payers} paid{', error' if listing.failed else ''}"
    return f"#{listing.number} · {outcome} · {listing.characters} characters · {listing.model}"
