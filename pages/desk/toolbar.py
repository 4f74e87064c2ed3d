"""The row of controls above the Desk."""

from functools import lru_cache, partial

import streamlit as st
from markupsafe import Markup

from agents.wording import msg
from pages.desk.place import Place, tour_steps_done
from pages.desk.surface import Surface, choices, menu
from pages.shared.bridge import part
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
from refund_desk.desk.conversation import Conversation
from refund_desk.desk.state import SIDES
from refund_desk.runs.run import IsolationKind
from refund_desk.scenarios.groups import START, Group, grouped, lesson_of
from refund_desk.scenarios.library import Entry, Library
from refund_desk.sessions.visitor import Visitor

ISOLATIONS: dict[IsolationKind, str] = {
    "none": msg("One process"),
    "sandbox": msg("Isolated"),
    "bare-processes": msg("Bare processes"),
}
_IDEAS = {
    "gated": msg("One agent, which may pay only what the message asked for."),
    "plan-then-execute": msg("Every call is fixed before any note is read."),
    "dual-llm": msg("The agent with the tools never sees a note's text."),
}


def toolbar(surface: Surface, visitor: Visitor, place: Place) -> Markup:
    is_fooled = visitor.model_choice == "fooled"
    fooled = tag("span", _("Assume the model is fooled"), title=_(ABOUT_FOOLED))
    return tag(
        "div",
        _views(surface, visitor.desk, place),
        _other_designs(surface, visitor.desk, place),
        _scenario_menu(surface, visitor),
        _safeguard_menu(surface, visitor),
        surface.switch(fooled, "fooled", is_fooled, partial(assume_fooled, visitor)),
        surface.button(_("Reset"), "reset", partial(reset, visitor, place)),
        cls="rd-toolbar",
    )


def reset(visitor: Visitor, place: Place) -> None:
    """Back to what a newcomer meets in this scenario, with the tour at its first step."""
    was_fooled = visitor.model_choice == "fooled"
    visitor.desk.reset()
    place.code = False
    tour_steps_done(visitor).clear()
    if was_fooled:
        st.rerun()  # the model's menu names it


def assume_fooled(visitor: Visitor, fooled: bool) -> None:
    visitor.desk.assume_fooled(fooled)
    st.rerun()  # the model's menu names it


def _views(surface: Surface, desk: Conversation, place: Place) -> Markup:
    views = {desk.designs[name].title: (name,) for name in SIDES} | {msg("Both"): place.pair}
    buttons = (
        surface.choice(_(title), "view", names == place.names, partial(place.look_at, *names))
        for title, names in views.items()
    )
    return choices(_("Architecture"), buttons, "rd-views")


def _other_designs(surface: Surface, desk: Conversation, place: Place) -> Child:
    titles = {name: _(design.title) for name, design in desk.designs.items()}
    names = list(titles)
    others = [name for name in names if name not in SIDES]
    if not others:
        return None

    def option(name: str) -> Markup:
        label = tag("b", titles[name]), " ", tag("small", _(_IDEAS.get(name, name)))
        chosen, looks = str(place.names == (name,)).lower(), partial(place.look_at, name)
        return surface.button(
            label, f"design-{name}", looks, popovertarget="designs", aria_current=chosen
        )

    def side(index: int, label: str) -> Markup:
        def choose(at: int) -> None:
            was, other = place.pair[index], place.pair[1 - index]
            pair = names[at], was if names[at] == other else other  # its own partner: they swap
            place.look_at(*(reversed(pair) if index else pair))

        at = names.index(place.pair[index])
        return surface.select(label, f"pair-{index}", list(titles.values()), at, choose)

    sides = tag("div", side(0, _("On the left")), side(1, _("On the right")), cls="rd-pair")
    body = (
        tag("section", map(option, others)),
        tag("section", tag("h3", _("Both compares")), sides),
    )
    is_shown = place.view in others
    label = titles[place.view] if is_shown else _("Other designs")
    current = str(is_shown).lower()
    replay = None
    if any(map(desk.is_own, place.names)):
        why = _("Plays the conversation again, with the file as you last saved it.")
        replay = surface.button(_("Replay"), "replay-file", desk.replay, title=why)
    return menu("designs", label, body, aria_label=_("Other designs"), aria_current=current), replay


def _scenario_menu(surface: Surface, visitor: Visitor) -> Markup:
    desk, current = visitor.desk, visitor.desk.state.original
    groups = grouped(Library.of(visitor), language())

    def open_named(name: str) -> None:
        if entry := Library.of(visitor).entry(name):
            desk.open_scenario(entry.scenario)

    def section(group: Group) -> Markup:
        rows = tuple(
            (
                entry.scenario.name,
                _(lesson_of(entry)) if group.title == START else "",
                _title(entry),
            )
            for entry in group.entries
        )
        options = _options(rows, current.name, surface.on("open", open_named))
        if not group.folded:
            return tag("section", tag("h3", _(group.title)), options)
        summary = tag("summary", f"{_(group.title)} · {len(group.entries)}")
        return tag("details", summary, options, name=group.title)

    on_file = Library.of(visitor).entry(current.name)
    title = _title(on_file) if on_file else _("{title} (not saved)", title=current.title)
    reload = None
    if on_file and on_file.scenario != current:
        load = partial(open_named, current.name)
        reload = surface.button(_("Its file differs: load it"), "reload", load, cls="rd-primary")
    label = _("Scenario: {title}", title=title)
    scenarios = menu("scenarios", label, map(section, groups), draw=part)
    return tag("div", scenarios, reload, cls="rd-picker")


@lru_cache(maxsize=64)  # these are a third of the Desk's elements, and seldom change
def _options(rows: tuple[tuple[str, str, str], ...], current: str, act: str) -> Markup:
    """From each scenario's name, lesson and title."""
    buttons = (
        tag(
            "button",
            (tag("b", lesson), " ", tag("small", title)) if lesson else title,
            value=name,
            data_act=act,
            popovertarget="scenarios",
            aria_current=str(name == current).lower(),
        )
        for name, lesson, title in rows
    )
    return tag("div", buttons)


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
        switches.append(_isolation_choice(surface, visitor))
        if isolate := visitor.desk.isolate:
            label_now += f" · {_(ISOLATIONS[isolate.kind])}"
    return menu("safeguards", label_now, switches, aside(_(ABOUT_SAFEGUARDS)))


def _isolation_choice(surface: Surface, visitor: Visitor) -> Markup:
    isolate, question = visitor.desk.isolate, _("Where does each agent run?")
    now = isolate.kind if isolate else "none"
    places = (
        surface.choice(_(title), "isolation", kind == now, partial(visitor.set_isolation, kind))
        for kind, title in ISOLATIONS.items()
    )
    holds = aside(_(isolate.holds)) if isolate else None
    return join(tag("div", question, choices(question, places), cls="rd-field"), holds)
