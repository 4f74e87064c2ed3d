"""A page as one component, so that a click costs the browser one element and not thirty widgets.

Python draws all of it as HTML. A control carries the name of its action in `data-act`, and
bridge.js sends back a gesture: that name, the control's value, and an id of the gesture's own.
Streamlit drops what is sent while it is offline and merges what comes quickly, so the browser sends
each gesture again until a drawing lists it as answered. Each is acted on once, in order.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import streamlit as st
from markupsafe import Markup
from streamlit.components.v2.types import ComponentRenderer

from pages.shared.markup import Child, join, tag
from pages.shared.session import guarded
from pages.shared.widget_keys import fingerprint

_LONGEST_ID = 64
_IN_THE_BROWSER = "versions-in-the-browser"  # as of the last gesture, and for one drawing only


@dataclass(frozen=True)
class Gesture:
    id: str
    action: str
    value: str


@dataclass
class _Received:
    answered: list[str] = field(default_factory=list)  # of the gestures that came last
    done: deque[str] = field(default_factory=lambda: deque(maxlen=1000))
    lock: threading.Lock = field(default_factory=threading.Lock)


def show_page(
    name: str, scripts: Sequence[str], html: Markup, act: Callable[[Gesture], object]
) -> None:
    """`html` is one element. `scripts` are named from `pages/`, and follow bridge.js."""
    received: _Received = st.session_state.setdefault(f"{name}-gestures", _Received())

    def receive() -> None:
        sent = st.session_state[name].get("gestures")
        with received.lock:
            received.answered = []
            for each in sent if isinstance(sent, list) else ():
                match each:
                    case {"id": str(id_), "action": str(action), "value": str(value)}:
                        st.session_state[_IN_THE_BROWSER] = str(each.get("has")).split()
                        _answer(received, Gesture(id_[:_LONGEST_ID], action, value), act)

    st.session_state.pop(_IN_THE_BROWSER, None)
    # Only strings: to see whether a list is a table, Streamlit would import pandas.
    data = {"html": str(html), "answered": " ".join(received.answered)}
    _component(name, *scripts)(key=name, data=data, on_gestures_change=guarded(receive))


def part(name: str, /, *children: Child, **attributes: str) -> Markup:
    """An element that the browser leaves alone while it is the same, and else replaces whole.

    With `data_in_place` only what differs is changed, which saves laying it all out again.
    It is sent empty to a browser whose gesture said that it has this version.
    """
    content = join(*children)
    version = fingerprint(content)
    if version in st.session_state.get(_IN_THE_BROWSER, ()):
        return tag(name, data_version=version, data_omitted="true", **attributes)
    return tag(name, content, data_version=version, **attributes)


def _answer(received: _Received, gesture: Gesture, act: Callable[[Gesture], object]) -> None:
    received.answered.append(gesture.id)
    if gesture.id in received.done:
        return
    received.done.append(gesture.id)
    try:
        act(gesture)
    except Exception:
        received.done.pop()  # if it comes again, its refusal is shown again
        raise


@cache
def _component(name: str, *scripts: str) -> ComponentRenderer:
    paths = (Path(__file__).parents[1] / script for script in ("shared/bridge.js", *scripts))
    js = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return st.components.v2.component(f"refund_desk_{name}", js=js, isolate_styles=False)
