"""Where the presenter proves who they are, on any launch that others can reach."""

import streamlit as st

from pages.parts.markup import aside, banner, show, tag
from pages.parts.session import cookie, guarded, page_named, venue


def render() -> None:
    with st.container(width=640):
        show(tag("h3", "Presenter"))
        if venue().is_presenter(cookie()):
            rights = "This browser may use the operator's models and scenario folder."
            show(banner("good", "You are the presenter.", rights))
            if venue().settings.room_url:
                st.page_link(page_named("room"), label="Open the room's wall →")
            st.button("Sign out", on_click=guarded(venue().sign_out, cookie()))
            return
        show(aside("The secret is printed in the terminal that runs the app."))
        with st.form("sign-in", clear_on_submit=True, border=False):
            st.text_input("Secret", type="password", key="secret", autocomplete="off")
            st.form_submit_button("Sign in", type="primary", on_click=guarded(_sign_in))


def _sign_in() -> None:
    secret, st.session_state["secret"] = st.session_state["secret"], ""
    venue().sign_in(cookie(), secret)
