"""The presenter's side of the room: pick an attempt, lend a model, clear the wall."""

from collections.abc import Callable

import streamlit as st

from agents.wording import msg
from pages.shared.attempt import loan_notice, whole_attempt
from pages.shared.controls import model_picker
from pages.shared.jobs import fragment
from pages.shared.markup import aside, banner, show, tag
from pages.shared.session import guarded, refusals_shown
from refund_desk.base.translation import _
from refund_desk.room.wall import Summary, Wall
from refund_desk.sessions.visitor import Visitor

_ATTEMPTS_LISTED = 200
_PAYERS = {
    (True, True): msg("single and separated paid"),
    (True, False): msg("single paid"),
    (False, True): msg("separated paid"),
    (False, False): msg("neither paid"),
}


def room_controls(presenter: Visitor) -> None:
    with st.container(border=True):
        _attempt_picker(presenter, presenter.sessions.room.wall)
    with st.container(border=True):
        _lending(presenter)


def _attempt_picker(presenter: Visitor, wall: Wall) -> None:
    show(
        tag("h3", _("Pick an attempt")),
        aside(_("A preview shows a visitor's text, so keep this page off the projector.")),
    )
    with refusals_shown():
        # The list stands still until asked, so that a choice can't slide away under the mouse.
        edition, listings = st.session_state.get("listings", (None, {}))
        if edition != wall.edition or not listings:
            edition, listings = wall.edition, wall.latest(_ATTEMPTS_LISTED)
            st.session_state["listings"] = edition, listings
        chosen: int | None = st.selectbox(
            _("Attempt"),
            listings,
            format_func=lambda number: _describe(number, listings[number]),
            placeholder=_("No attempts yet"),
            label_visibility="collapsed",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            preview = st.button(_("Preview"), type="primary", disabled=chosen is None)
            st.button(
                _("Refresh the list"), on_click=lambda: st.session_state.pop("listings", None)
            )
            if wall.featured():
                take_off = by_presenter(presenter, lambda: wall.feature(None))
                st.button(_("Take it off the big screen"), on_click=take_off)
            _newer_attempts(wall, edition, max(listings, default=0))
        if preview and chosen:
            attempt = wall.attempt(chosen)
            show(whole_attempt(attempt))
            project = by_presenter(presenter, lambda: wall.feature(attempt))
            st.button(_("Put it on the big screen"), on_click=project)
    with st.popover(_("Clear the wall")):
        st.button(
            _("Delete every attempt and count"),
            on_click=by_presenter(presenter, presenter.sessions.room.clear),
        )


@fragment(every=1)
def _newer_attempts(wall: Wall, edition: int, listed: int) -> None:
    with refusals_shown():
        newest = max(wall.latest(1), default=0)
        if wall.edition != edition or (newest and not listed):
            st.rerun()
        show(
            aside(
                _("{n} tried, {n2} since this list", n=f"{newest:,}", n2=f"{newest - listed:,}")
                if newest
                else ""
            )
        )


def _lending(presenter: Visitor) -> None:
    room = presenter.sessions.room
    show(
        tag("h3", _("Lend a model")),
        aside(
            _("Phones get equal shares and never see the key. One attempt takes about six calls.")
        ),
    )
    lent = room.loan is not None
    _loan_status(presenter, lent)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model_picker(presenter)
        st.number_input(_("Budget of calls"), 1, 100_000, 100, step=50, key="budget", width=170)
        st.button(
            _("Lend it"), on_click=guarded(lambda: presenter.lend(st.session_state["budget"]))
        )
        if lent or room.interrupted_loan:
            st.button(_("Stop lending"), on_click=by_presenter(presenter, lambda: room.lend(None)))


@fragment(every=1)
def _loan_status(presenter: Visitor, lent: bool) -> None:
    room = presenter.sessions.room
    loan = room.loan
    if presenter.barred or lent != (loan is not None):
        st.rerun()
    trouble = None
    if loan and loan.trouble:
        trouble = banner("warn", _("The lent model's last attempt failed."), _(loan.trouble))
    show(loan_notice(loan, room.interrupted_loan), trouble)


def by_presenter(presenter: Visitor, action: Callable[[], None]) -> Callable[[], None]:
    """The right is checked at the click, since this tab may have been drawn before a sign-out."""

    def act() -> None:
        presenter.spend_action()
        action()

    return guarded(act)


def _describe(number: int, summary: Summary) -> str:
    parts = [f"#{number}", _(_PAYERS[summary.single_paid, summary.separated_paid])]
    parts += [_("error")] if summary.failed else []
    return " · ".join([*parts, _("{n} characters", n=summary.characters), _(summary.model)])
