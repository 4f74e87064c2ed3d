"""The Desk is one component, so a click costs the browser one element and not thirty widgets.

Python draws all of it as HTML. A control carries the id of its action, and surface.js sends back
that id with the control's value. An id that is not on the page any more does nothing.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from markupsafe import Markup
from streamlit.components.v2.types import ComponentRenderer

from pages.shared.markup import Child, tag
from pages.shared.session import guarded

_KEY = "desk"


class Surface:
    def __init__(self) -> None:
        self._actions: dict[str, Callable[[str], object]] = {}

    def on(self, action_id: str, action: Callable[[str], object]) -> str:
        """For a control's `data_act`. An id should say what is shown, so a restart keeps it."""
        self._actions[action_id] = action
        return action_id

    def button(
        self, label: Child, action_id: str, action: Callable[[], object], **attributes: str
    ) -> Markup:
        act = self.on(action_id, lambda _: action())
        return tag("button", label, type="button", data_act=act, **attributes)

    def choice(self, label: str, group: str, chosen: bool, action: Callable[[], object]) -> Markup:
        """One of a group of radio buttons."""
        act = self.on(f"{group}-{label}", lambda _: action())
        return tag("label", _input(chosen, type="radio", name=group, data_act=act), label)

    def switch(
        self, label: Child, action_id: str, is_on: bool, action: Callable[[bool], object]
    ) -> Markup:
        act = self.on(action_id, lambda value: action(value == "true"))
        box = _input(is_on, type="checkbox", role="switch", data_act=act)
        return tag("label", box, label, cls="rd-switch")

    def select(
        self,
        label: str,
        action_id: str,
        options: list[str],
        at: int,
        action: Callable[[int], object],
    ) -> Markup:
        places = {str(place): place for place in range(len(options))}
        act = self.on(action_id, lambda value: value in places and action(places[value]))
        listed = (
            tag("option", text, value=str(place), **({"selected": ""} if place == at else {}))
            for place, text in enumerate(options)
        )
        return tag("select", listed, aria_label=label, data_act=act)

    def show(self, *children: Child) -> None:
        html = str(tag("div", children, cls="rd rd-desk"))
        _component()(key=_KEY, data={"html": html}, on_act_change=guarded(self._perform))

    def _perform(self) -> None:
        match st.session_state[_KEY].get("act"):
            case {"id": str(action_id), "value": str(value)} if action_id in self._actions:
                self._actions[action_id](value)


def text_area(text: str, overwrite: bool, **attributes: str) -> Markup:
    """What the visitor has typed in it stays, unless `overwrite`."""
    attributes |= {"data_overwrite": "true"} if overwrite else {}
    return tag("textarea", "\n", text, **attributes)  # HTML drops a first newline


def _input(checked: bool, **attributes: str) -> Markup:
    return tag("input", **attributes, **({"checked": ""} if checked else {}))


@cache
def _component() -> ComponentRenderer:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("refund_desk", js=script, isolate_styles=False)
