"""Which language a browser tab reads: `?lang=`, else its earlier choice, else the browser's."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from refund_desk.base import translation
from refund_desk.base.translation import LANGUAGES, language, spoken


def settle_language() -> None:
    """Call before anything is drawn. Changing page clears the URL, so the choice is put back."""
    browsers = _known(st.context.locale) or "en"
    asked = st.query_params.get("lang")
    chosen = _known(asked) or st.session_state.get("language") or browsers
    st.session_state["language"] = chosen
    spoken.set(chosen)
    if asked is None and chosen != browsers:
        st.query_params["lang"] = chosen


def language_switch() -> None:
    other = next(code for code in LANGUAGES if code != language())
    st.button(
        LANGUAGES[other],
        key="language-switch",
        type="tertiary",
        on_click=st.query_params.update,
        kwargs={"lang": other},
    )


def _known(locale: str | None) -> str | None:
    code = (locale or "").lower().replace("_", "-").partition("-")[0]
    return code if code in LANGUAGES else None


def _of_this_session() -> str:
    """A fragment or a callback runs without app.py. A worker thread has no reader."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    spoken.set(st.session_state.get("language", "en"))
    return spoken.get()


translation.whose_thread = _of_this_session
