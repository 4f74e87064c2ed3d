"""The Desk's middle column: one turn's result, what to do about it, and the agents' cards."""

from collections.abc import Sequence

import streamlit as st

from agents.engine.architecture import ArchitectureName
from agents.engine.events import TurnEvents
from agents.engine.steps import AskModel
from agents.engine.turn import Turn
from pages.desk.control import control_button, control_for, running_control
from pages.shared.cards import agent_cards
from pages.shared.markup import aside, banner, show, tag
from pages.shared.outcome import outcome_banner
from pages.shared.session import guarded
from pages.shared.widget_keys import set_widget
from refund_desk.desk import progress
from refund_desk.desk.conversation import Desk
from refund_desk.desk.state import DeskState
from refund_desk.desk.suggestions import possible_meanings
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.run import architecture_for
from refund_desk.runs.verdicts import failure_in, judge_turn


def turn_view(
    visitor: Visitor, state: DeskState, name: ArchitectureName, turns: Sequence[TurnEvents]
) -> None:
    """Draws the last of `turns`."""
    desk = visitor.desk
    screen = visitor.screening_service(state.safeguards)
    architecture = architecture_for(state.original, name, state.safeguards, screen)
    if not turns:
        hint = "Send a message on the left, then switch the architecture."
        lesson = banner("plain", state.original.lesson or state.original.title, hint)
        show(tag("div", lesson, cls="rd-headline"))
        st.container()
        show(agent_cards(architecture, (), "desk"))
        return

    *earlier, events = turns
    meant = state.script[len(earlier)].meant
    finished = not progress.is_open(events)
    verdict = judge_turn(state.original, meant, events, earlier) if meant and finished else None
    running = running_control(visitor)  # before its results, so that its end can't be missed
    control = control_for(visitor, name, turns, verdict) if finished else None
    shift = desk.shifts.get(name)
    notice = shift.notice if shift else desk.fault
    show(outcome_banner(turns, verdict, control), banner("warn", notice) if notice else None)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="next-steps"):
        if finished and failure_in(events) and len(turns) == len(desk.turns[name]):
            _ways_on(visitor, name)
        elif finished:
            _ask_what_was_meant(desk, state, turns)
            control_button(visitor, name, turns, running)
        elif shift:
            st.button("Stop", on_click=desk.stop)

    step = None if finished else Turn(architecture, earlier, events).next_step
    show(agent_cards(architecture, events, "desk", step if isinstance(step, AskModel) else None))


def _ways_on(visitor: Visitor, name: ArchitectureName) -> None:
    def switch() -> None:
        visitor.desk.choose_model("simulated")
        visitor.desk.retry(name)
        st.rerun()  # the toolbar names the model

    st.button("Retry", type="primary", on_click=guarded(visitor.desk.retry, name))
    if not visitor.on_simulated_model:
        st.button("Switch to the simulated model", on_click=guarded(switch))


def _ask_what_was_meant(desk: Desk, state: DeskState, turns: Sequence[TurnEvents]) -> None:
    index = len(turns) - 1
    line = state.script[index]
    if line.suggested:
        return
    meanings = possible_meanings([each.says for each in state.script[: index + 1]], turns[-1])
    stated = next((label for label, meaning in meanings.items() if meaning == line.meant), None)
    key = set_widget(f"meant-{desk.edition}-{index}", stated)

    def state_meaning() -> None:
        if chosen := meanings.get(st.session_state[key]):
            desk.state_meaning(index, chosen)

    with st.container(width="content"):
        show(aside("You meant:" if line.meant else "No verdict yet. What did you mean?"))
    st.pills(
        "What did you mean?",
        meanings,
        key=key,
        on_change=guarded(state_meaning),
        label_visibility="collapsed",
    )
