"""Connects a browser's session to its visitor, and puts refusals on the page."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import ParamSpec

import streamlit as st

from pages.parts.markup import banner, show, stylesheet
from refund_desk.desk.sandbox_file import SandboxFile, SandboxUnusable
from refund_desk.hosting.cookie import COOKIE_NAME, new_cookie
from refund_desk.hosting.startup import open_venue
from refund_desk.hosting.venue import Venue
from refund_desk.hosting.visitor import Visitor
from refund_desk.limits import Refused

P = ParamSpec("P")

_open_once = cache(open_venue)
_opening = threading.Lock()


def venue() -> Venue:
    with _opening:
        return _open_once()


def cookie() -> str:
    """A browser that refuses cookies gets a sandbox that lasts until it refreshes."""
    sent = st.context.cookies.get(COOKIE_NAME)
    if isinstance(sent, str) and sent:
        return sent
    return str(st.session_state.setdefault("stand_in_cookie", new_cookie()))


def current_visitor() -> Visitor:
    return venue().visitor(cookie())


def page_named(name: str) -> st.Page:
    """For `st.switch_page` and `st.page_link`; `name` is the module's, such as `desk`."""
    page: st.Page = st.session_state["pages"][name]
    return page


def guarded(action: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Callable[[], None]:
    """A widget callback whose refusal appears at the top of the page."""

    def callback() -> None:
        try:
            action(*args, **kwargs)
        except Refused as refusal:
            st.session_state["refusal"] = str(refusal)

    return callback


@contextmanager
def refusals_shown() -> Iterator[None]:
    """Shows a refusal where it happens, and skips the rest of the block."""
    try:
        yield
    except Refused as refusal:
        show(banner("warn", str(refusal)))


@contextmanager
def page_frame(pages: dict[str, st.Page]) -> Iterator[None]:
    st.session_state["pages"] = pages
    st.html(f"<style>{stylesheet()}</style>")
    with st.empty():  # always there, so that a refusal doesn't rebuild the widgets below it
        if refusal := st.session_state.pop("refusal", None):
            show(banner("warn", refusal))
    try:
        yield
    except SandboxUnusable as problem:
        show(banner("warn", str(problem)))
        set_aside = SandboxFile(current_visitor().sandbox_path).set_aside
        st.button("Start a new sandbox", type="primary", on_click=guarded(set_aside))
    except Refused as problem:
        show(banner("warn", str(problem)))
