"""The Desk's main column: one turn's result, what to do about it, and its picture."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st
from markupsafe import Markup

from agents.engine.events import TurnEvents
from agents.engine.steps import AskModel
from agents.engine.turn import Turn
from agents.refusals import Refused
from pages.desk.control import control_button, control_for
from pages.desk.meaning import ask_what_was_meant
from pages.desk.place import Place
from pages.desk.replay import replay_button
from pages.desk.surface import Surface
from pages.picture.player import Take, player
from pages.shared.bridge import part
from pages.shared.contexts import EXACT_REQUEST, Calls, request_sheet
from pages.shared.markup import Child, banner, tag
from pages.shared.outcome import outcome_banner
from pages.shared.side_by_side import cost_in_words
from refund_desk.base.translation import _
from refund_desk.desk import progress
from refund_desk.desk.state import SIDES, DeskState
from refund_desk.runs.verdicts import Verdict, failure_in, judge_turn, unrequested
from refund_desk.sessions.visitor import Visitor


@dataclass(frozen=True)
class Side:
    name: str
    title: str
    heard: Sequence[TurnEvents]
    take: Take  # up to the turn that is being looked at
    verdict: Verdict | None

    @property
    def turns(self) -> Sequence[TurnEvents]:
        return self.take.turns

    @property
    def finished(self) -> bool:
        return bool(self.turns) and not progress.is_open(self.turns[-1])


def sides_of(visitor: Visitor, place: Place) -> tuple[DeskState, list[Side]]:
    desk, sides = visitor.desk, []
    with desk.lock:
        state, conversations = desk.state, dict(desk.turns)
        shown = place.turn[1] + 1 if place.turn and place.turn[0] == desk.position else None
        architectures = {name: desk.architecture(name) for name in place.names}
    for name, architecture in architectures.items():
        turns, pending, verdict = conversations[name][:shown], None, None
        if turns and progress.is_open(turns[-1]):
            # A lost process, or a mistake in a design, ends a turn where no replay would.
            with suppress(AssertionError, Refused):
                step = Turn(architecture, turns[:-1], turns[-1]).next_step
                pending = step if isinstance(step, AskModel) else None
        elif turns and (meant := state.script[len(turns) - 1].meant):
            verdict = judge_turn(state.original, meant, turns[-1], turns[:-1])
        unasked = unrequested(state.original, turns, (line.meant for line in state.script))
        take = Take(architecture, turns, unasked, pending, state.original.total(()))
        sides.append(Side(name, _(architecture.title), conversations[name], take, verdict))
    return state, sides


def turn_view(
    surface: Surface, visitor: Visitor, place: Place, state: DeskState, sides: Sequence[Side]
) -> Markup:
    desk, first = visitor.desk, sides[0]
    story = f"{place.view}-{desk.edition}-{len(first.turns)}"
    is_alone = len(sides) == 1
    replay = None
    if is_alone and first.finished and first.name in SIDES:
        replay = replay_button(surface, place, state.original, first.turns[-1])
    results = (_result(surface, visitor, side, not is_alone, replay) for side in sides)
    asking = ask_what_was_meant(surface, desk, state, first.turns) if first.finished else None

    def show_code() -> None:
        place.code = not place.code

    label = _("Hide the code") if place.code else _("Show the code")
    switch = surface.button(label, "code", show_code)
    sheets = [request_sheet("", (), "request")]

    def request_button(title: str, calls: Calls, key: str) -> Markup:
        """Exact requests are most of a turn's bytes, so one is sent only when it is asked for."""
        if place.request == key:
            sheets[0] = request_sheet(title, calls, "request")
        ask = partial(setattr, place, "request", key)
        return surface.button(_(EXACT_REQUEST), key, ask, popovertarget="request", cls="rd-more")

    takes = [side.take for side in sides]
    picture = player(takes, story, switch, code=place.code, opener=request_button)
    has_news = any(side.turns or desk.fault(side.name) for side in sides)
    reveal = {"data_reveal": story, "tabindex": "-1"} if first.turns else {}
    return tag(
        "div",
        tag("div", results if has_news else _lesson(state), cls="rd-sides", aria_live="polite"),
        tag("div", asking, cls="rd-actions"),
        part("div", picture, cls="rd-screen", data_in_place=""),
        sheets,
        cls="rd-turn",
        **reveal,
    )


def _lesson(state: DeskState) -> Markup:
    scenario = state.original
    lesson = banner("plain", scenario.title, scenario.lesson)
    return tag("section", tag("div", lesson, cls="rd-headline"), style="--lanes:1")


def _result(surface: Surface, visitor: Visitor, side: Side, titled: bool, replay: Child) -> Markup:
    desk, turns = visitor.desk, side.turns
    job, fault = desk.job(side.name), desk.fault(side.name)
    notice = job.status if job else fault
    control = control_for(visitor, side.name, turns, side.verdict) if side.finished else None
    actions: Child = None
    if fault and desk.is_own(side.name):
        turns = ()  # the mistake says more than the turn that it cut short
        actions = surface.button(_("Replay"), "replay-file", desk.replay, cls="rd-primary")
    elif side.finished and failure_in(turns[-1]) and len(turns) == len(side.heard):
        actions = _ways_on(surface, visitor, side.name)
    elif side.finished:
        actions = control_button(surface, visitor, side.name, turns)
    elif job:
        actions = surface.button(_("Stop"), "stop", desk.stop)
    cost = cost_in_words(turns[-1]) if turns else None
    unasked, design, outcome = side.take.unrequested, side.take.design, None
    if turns:
        outcome = outcome_banner(turns, side.verdict, control, unasked, replay, design=design)
    return tag(
        "section",
        tag("h2", side.title, " ", cost) if titled else None,
        outcome,
        tag("div", banner("warn", _(notice)) if notice else None, actions, cls="rd-actions"),
        style=f"--lanes:{len(side.take.architecture.agents)}",
    )


def _ways_on(surface: Surface, visitor: Visitor, name: str) -> Iterator[Markup]:
    def switch() -> None:
        visitor.desk.carry_on_simulated()
        st.rerun()  # the model's menu names it

    retry = partial(visitor.desk.retry, name)
    yield surface.button(_("Retry"), f"retry-{name}", retry, cls="rd-primary")
    if not visitor.on_simulated_model:
        yield surface.button(_("Switch to the simulated model"), f"simulate-{name}", switch)
