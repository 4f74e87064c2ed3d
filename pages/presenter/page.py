"""The presenter's controls, behind the secret on any launch that others can reach."""

import streamlit as st

from pages.presenter.controls import room_controls
from pages.shared.markup import aside, banner, show, tag
from pages.shared.session import cookie, current_visitor, guarded, page_named, venue
from refund_desk.base.translation import _


def render() -> None:
    if not venue().is_presenter(cookie()):
        _sign_in_form()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        show(banner("good", _("You are the presenter in this browser.")))
        if venue().settings.room_url:
            st.page_link(page_named("room"), label=_("Open the wall →"))
        speaker_view = {"view": "speaker"}
        st.page_link(page_named("talk"), label=_("Presenter view →"), query_params=speaker_view)
        st.button(_("Sign out"), on_click=guarded(venue().sign_out, cookie()))
    if venue().settings.room_url:
        room_controls(current_visitor())


def _sign_in_form() -> None:
    with st.container(width=480):
        show(
            tag("h2", _("Presenter")), aside(_("The secret is in the terminal that runs the app."))
        )
        with st.form("sign-in", clear_on_submit=True, border=False):
            st.text_input(_("Secret"), type="password", key="secret", autocomplete="off")
            st.form_submit_button(_("Sign in"), type="primary", on_click=guarded(_sign_in))


def _sign_in() -> None:
    secret, st.session_state["secret"] = st.session_state["secret"], ""
    venue().sign_in(cookie(), secret)
