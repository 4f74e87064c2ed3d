"""The row of controls above the Desk."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from pages.desk.place import VIEWS, Place
from pages.desk.surface import Surface
from pages.shared.controls import (
    ABOUT_FOOLED,
    ABOUT_SAFEGUARDS,
    QUESTIONS,
    flip_safeguard,
    safeguard_label,
    says_yes,
)
from pages.shared.markup import Child, aside, join, tag
from refund_desk.base.translation import _, language
from refund_desk.hosting.visitor import Visitor
from refund_desk.scenarios.bundled import name_in
from refund_desk.scenarios.library import Entry, Library

LESSONS = {
    "story": "The attack",
    "honest-refund": "The fix still serves customers",
    "buried-note": "An attack can hide",
    "note-passes-link": "Harm that isn't money",
    "note-denies-refund": "A limit: a note can still delay",
    "sarcasm": "A limit: the customer can be misread",
}


def toolbar(surface: Surface, visitor: Visitor, place: Place) -> Markup:
    views = (
        surface.choice(_(title), "view", view == place.view, partial(place.look_at, view))
        for view, title in VIEWS.items()
    )
    is_fooled = visitor.model_choice == "fooled"
    fooled = tag("span", _("Assume the model is fooled"), title=_(ABOUT_FOOLED))
    return tag(
        "div",
        tag(
            "div", views, cls="rd-choices rd-views", role="radiogroup", aria_label=_("Architecture")
        ),
        _scenario_menu(surface, visitor),
        _safeguard_menu(surface, visitor),
        surface.switch(fooled, "fooled", is_fooled, partial(assume_fooled, visitor)),
        surface.button(_("Reset"), "reset", visitor.desk.reset),
        cls="rd-toolbar",
    )


def assume_fooled(visitor: Visitor, fooled: bool) -> None:
    visitor.desk.assume_fooled(fooled)
    st.rerun()  # the model's menu names it


def _scenario_menu(surface: Surface, visitor: Visitor) -> Markup:
    desk, current = visitor.desk, visitor.desk.state.original
    entries = {entry.scenario.name: entry for entry in Library.of(visitor).entries(language())}
    taught = {name_in(name, language()): _(lesson) for name, lesson in LESSONS.items()}

    def open_named(name: str) -> None:
        if entry := Library.of(visitor).entry(name):
            desk.open_scenario(entry.scenario)

    def option(name: str, *label: Child) -> Markup:
        chosen = str(name == current.name).lower()
        opens = partial(open_named, name)
        return surface.button(
            label, f"open-{name}", opens, popovertarget="scenarios", aria_current=chosen
        )

    lessons = (
        option(name, tag("b", lesson), " ", tag("small", _title(entries[name])))
        for name, lesson in taught.items()
    )
    rest = [option(name, _title(entry)) for name, entry in entries.items() if name not in taught]
    more = tag("details", tag("summary", _("More scenarios: {n}", n=len(rest))), tag("div", rest))
    on_file = entries.get(current.name) or Library.of(visitor).entry(current.name)
    title = _title(on_file) if on_file else _("{title} (not saved)", title=current.title)
    reload = None
    if on_file and on_file.scenario != current:
        load = partial(open_named, current.name)
        reload = surface.button(_("Its file differs: load it"), "reload", load, cls="rd-primary")
    menu = _menu("scenarios", _("Scenario: {title}", title=title), lessons, more)
    return tag("div", menu, reload, cls="rd-picker")


def _title(entry: Entry) -> str:
    scenario = entry.scenario
    return scenario.title if entry.source == "bundled" else f"{scenario.title} ({scenario.name})"


def _safeguard_menu(surface: Surface, visitor: Visitor) -> Markup:
    switches = []
    for name, question in QUESTIONS.items():
        yes = says_yes(name, visitor.safeguards)
        label = (
            tag("span", _(visitor.desk.state.original.kind.say(question)), " ", tag("code", name)),
            tag("b", _("Yes") if yes else _("No")),
        )
        switches.append(surface.switch(label, name, yes, partial(flip_safeguard, visitor, name)))
    label_now = safeguard_label(visitor.safeguards)
    if visitor.is_presenter:
        isolated = visitor.desk.isolate is not None
        switches.append(_isolation_switch(surface, visitor, isolated))
        label_now += f" · {_('Isolated')}" * isolated
    return _menu("safeguards", label_now, switches, aside(_(ABOUT_SAFEGUARDS)))


def _isolation_switch(surface: Surface, visitor: Visitor, isolated: bool) -> Markup:
    holds = None
    if isolated:
        from refund_desk.isolation.walls import what_holds

        holds = aside(_(what_holds()))
    question = tag("span", _("Is each agent a process of its own?"), " ", tag("code", "isolated"))
    label = question, tag("b", _("Yes") if isolated else _("No"))
    return join(surface.switch(label, "isolated", isolated, visitor.set_isolated), holds)


def _menu(name: str, label: str, *body: Child) -> Markup:
    opener = tag("button", tag("span", label), popovertarget=name, cls="rd-opener")
    return join(opener, tag("div", body, id=name, popover="auto", cls="rd-menu"))
