"""Connects a browser's session to its visitor, and puts refusals on the page."""

import asyncio
import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import ParamSpec

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from agents.refusals import Refused
from agents.wording import msg
from pages.shared.language import language_switch
from pages.shared.markup import banner, scripts, show, stylesheet, tag
from refund_desk.base.folders import data_folder
from refund_desk.base.translation import _, language
from refund_desk.desk.sandbox_file import SandboxUnusable
from refund_desk.sessions.cookie import COOKIE_NAME, REMOTE_COOKIE_NAME, is_private, new_cookie
from refund_desk.sessions.manager import SessionManager
from refund_desk.sessions.startup import check_launch, rights
from refund_desk.sessions.visitor import Visitor

P = ParamSpec("P")

_NO_COOKIE = msg("The app's cookie did not arrive: allow cookies, and open the app in its own tab.")
_VISITOR = msg(
    "You are a visitor. The owner signs in with the link that the app's terminal printed."
)
# A sign-out reloads the browser's other tabs, which would go on showing the presenter's work.
_TELL_OTHER_TABS = """{
  const presenting = %s;
  window.signOuts ??= new BroadcastChannel("refund-desk-sign-outs");
  if (window.wasPresenting && !presenting) signOuts.postMessage("");
  window.wasPresenting = presenting;
  signOuts.onmessage = () => presenting && location.reload();
}"""

_RECONNECT_SECONDS = 90  # under Streamlit's 120, after which a session can't be closed

_opening = threading.Lock()
_last_connected: dict[str, float] = {}  # by the id of a tab's Streamlit session


def sessions() -> SessionManager:
    with _opening:
        return _open_once()


@cache
def _open_once() -> SessionManager:
    return SessionManager(check_launch(), data_folder(), rights())


async def tidy_up() -> None:
    """Closes what departed visitors held. Streamlit keeps three files open for each tab."""
    runtime, now = Runtime.instance(), time.time()
    for tab, connected in list(_last_connected.items()):
        if runtime.is_active_session(tab):
            _last_connected[tab] = now
        elif now - connected > _RECONNECT_SECONDS:
            runtime.close_session(tab)
            del _last_connected[tab]
    gc.collect()  # frees the sessions that Streamlit dropped by itself
    await asyncio.to_thread(lambda: sessions().sweep(now))


def cookie() -> str:
    """A browser that refuses cookies gets a sandbox that lasts until it refreshes."""
    return _sent_cookie() or str(st.session_state.setdefault("stand_in_cookie", new_cookie()))


def _sent_cookie(name: str = COOKIE_NAME) -> str:
    sent = st.context.cookies.get(name)
    return sent if isinstance(sent, str) else ""


def is_presenter() -> bool:
    return sessions().rights.is_presenter(cookie())


def is_remote() -> bool:
    return sessions().rights.is_remote(_sent_cookie(REMOTE_COOKIE_NAME))


def connection_is_private() -> bool:
    """Only then may a page ask for a secret or a key."""
    headers = st.context.headers
    origin, forwarded_for = headers.get("origin") or "", headers.get("x-forwarded-for")
    return is_private(origin, st.context.ip_address, forwarded_for)


def tell_a_visitor() -> None:
    if not is_presenter():
        st.html(tag("p", _(_VISITOR), cls="rd-visitor"))


def current_visitor() -> Visitor:
    return sessions().visitor(cookie())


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
            st.session_state["refusal"] = refusal

    return callback


@contextmanager
def refusals_shown() -> Iterator[None]:
    """Shows a refusal where it happens, and skips the rest of the block."""
    try:
        yield
    except Refused as refusal:
        show(banner("warn", _(str(refusal))))


@contextmanager
def page_frame(pages: dict[str, st.Page], name: str) -> Iterator[None]:
    st.session_state["pages"] = pages
    if run := get_script_run_ctx():
        _last_connected[run.session_id] = time.time()
    st.html(f"<style>{stylesheet(name)}</style>")
    with st.container(key="unseen"):
        lang = f"document.documentElement.lang = {language()!r};"  # for fonts and screen readers
        role = _TELL_OTHER_TABS % ("true" if is_presenter() else "false")
        st.html(f"<script>{lang}{role}{scripts()}</script>", unsafe_allow_javascript=True)
        st.button("Redraw", key="redraw")  # pressed by reconnect.js
    language_switch()
    if not _sent_cookie():
        show(banner("warn", _("A refresh will lose your work here."), _(_NO_COOKIE)))
    with st.container():  # always there, so that a refusal doesn't rebuild the widgets below it
        show_last_refusal("page")
    with own_refusals("page"):
        yield


def show_last_refusal(key: str) -> None:
    """Of the click that led to this run."""
    if refusal := st.session_state.pop("refusal", None):
        _explain(refusal, key=f"above-{key}")


@contextmanager
def own_refusals(key: str) -> Iterator[None]:
    """Shows a refusal in place of the rest of a page or a fragment."""
    try:
        yield
    except Refused as refusal:
        _explain(refusal, key=f"instead-of-{key}")


def _explain(refusal: Refused, key: str) -> None:
    show(banner("warn", _(str(refusal))))
    if isinstance(refusal, SandboxUnusable) and refusal.unreadable:
        start_again = guarded(current_visitor().start_a_new_sandbox)
        st.button(_("Start a new sandbox"), type="primary", key=key, on_click=start_again)
