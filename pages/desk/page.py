"""The Desk: play the customer, edit the note, toggle the architecture, watch the ledger."""

import threading
from dataclasses import dataclass
from functools import cache

import streamlit as st

from agents.models.choice import open_model
from agents.wording import msg
from pages.desk.control import running_control
from pages.desk.customer import customer_panel, note_editor
from pages.desk.links import open_shared_link
from pages.desk.menus import menus
from pages.desk.place import current_place
from pages.desk.replay import replay_dialog
from pages.desk.surface import Surface
from pages.desk.toolbar import toolbar
from pages.desk.tour import guide
from pages.desk.turn import sides_of, turn_view
from pages.shared.jobs import fragment, rerun_on_change
from pages.shared.markup import tag
from pages.shared.session import current_visitor, own_refusals, refusals_shown, show_last_refusal
from refund_desk.base.belongings import kept_by
from refund_desk.base.translation import _, language
from refund_desk.desk.state import SIDES
from refund_desk.runs.run import run_scenario
from refund_desk.scenarios.bundled import STORY, bundled_scenarios, twin_of
from refund_desk.sessions.visitor import Visitor

_PREMISE = msg(
    "An AI support agent can pay refunds. Watch a prompt injection fool it, then fix the design."
)


def render() -> None:
    visitor = current_visitor()
    with st.container(), refusals_shown():
        open_shared_link(visitor)
    with st.container(key="desk-page", gap="xsmall"):
        _desk()
        menus(visitor, current_place(visitor.desk))
    _warm_up_soon()


@fragment()
def _desk() -> None:
    show_last_refusal("desk")
    with own_refusals("desk"):
        _draw(current_visitor())


def _draw(visitor: Visitor) -> None:
    desk, surface = visitor.desk, Surface(visitor.desk)
    _follow_language(visitor)
    desk.read_own_design()
    place = current_place(desk)

    def activity() -> list[object]:
        control = running_control(visitor)
        return [*map(desk.activity, place.names), control and control.status + "…"]

    for name in place.names:
        desk.catch_up(name)
    seen = activity()  # before anything is read, so that no change slips between
    state, sides = sides_of(visitor, place)
    left = customer_panel(surface, desk, place, sides), note_editor(surface, desk, place)
    surface.show(
        tag(
            "header",
            tag("h1", "Refund Desk"),
            tag("p", _(state.original.kind.say(_PREMISE))),
            cls="rd-masthead",
        ),
        toolbar(surface, visitor, place),
        tag("div", left, turn_view(surface, visitor, place, state, sides), cls="rd-floor"),
        guide(surface, visitor, place, sides),
    )
    replay_dialog(place)
    if any(seen):
        rerun_on_change(activity, seen)


@dataclass
class _Opened:
    language: str = "en"


def _follow_language(visitor: Visitor) -> None:
    """A bundled scenario follows the reader's language, but never at the cost of their work."""
    opened, state = kept_by(visitor, _Opened()), visitor.desk.state
    if opened.language == language() or state.script or state.notes:
        return
    opened.language = language()
    if twin := twin_of(state.original.name, language()):
        visitor.desk.begin_with(twin)


@cache
def _warm_up_soon() -> None:
    """The simulated model compiles its grammar on first use. Let that be while the page is read."""

    def warm_up() -> None:
        for name in SIDES:
            run_scenario(bundled_scenarios()[STORY], name, open_model("simulated"))

    timer = threading.Timer(1, warm_up)  # by then the browser has painted the Desk
    timer.daemon = True
    timer.start()
