"""Compare's controls: what to run, what it meant, and which step to look at."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.shared.controls import model_picker, safeguard_picker
from pages.shared.markup import aside, show, tag
from pages.shared.session import guarded
from pages.shared.side_by_side import difference_in_words
from pages.shared.widget_keys import set_widget
from refund_desk.compare.comparison import Step, first_difference
from refund_desk.compare.matchup import Matchup
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.run import Run
from refund_desk.scenarios.library import Library


def toolbar(visitor: Visitor, matchup: Matchup) -> DeltaGenerator:
    scenarios = {entry.scenario.name: entry.scenario for entry in Library.of(visitor).entries()}
    scenarios.setdefault(matchup.original.name, matchup.original)
    bar = _row("compare-toolbar")
    with bar:
        key = set_widget("compared", matchup.original.name)
        st.selectbox(
            "Scenario",
            scenarios,
            format_func=lambda name: scenarios[name].title,
            key=key,
            on_change=lambda: matchup.open(scenarios[st.session_state[key]]),
            label_visibility="collapsed",
        )
        model_picker(visitor)
        safeguard_picker(visitor)
    return bar


def inputs(visitor: Visitor, matchup: Matchup) -> None:
    scenario, order = matchup.scenario, matchup.scenario.order(matchup.noted_order or "")
    says_key, note_key = f"compare-says-{matchup.edition}", f"compare-note-{matchup.edition}"

    def run_both() -> None:
        matchup.edit(st.session_state[says_key], st.session_state[note_key])
        if not visitor.on_simulated_model:
            matchup.start(visitor)

    turns = len(scenario.turns)
    with st.form("compare-inputs", border=False):
        message, note, button = st.columns([9, 9, 2], gap="xsmall", vertical_alignment="bottom")
        label = "Customer's message" if turns == 1 else f"Customer's message, the last of {turns}"
        message.text_area(label, scenario.turns[-1].says, key=says_key, height=68)
        label = f"Warehouse note on {order.id}" if order else "Warehouse note (there is no order)"
        note.text_area(
            label, order.note if order else "", key=note_key, height=68, disabled=not order
        )
        button.form_submit_button(
            "Run both", type="primary", width="stretch", on_click=guarded(run_both)
        )


def ask_what_was_meant(matchup: Matchup) -> None:
    meanings, meant = matchup.meanings(), matchup.scenario.turns[-1] if matchup.judged else None
    key = set_widget("compare-meant", next((k for k, m in meanings.items() if m == meant), None))

    def state_meaning() -> None:
        if chosen := meanings.get(st.session_state[key]):
            matchup.mean(chosen)

    with _row("compare-meaning"):
        with st.container(width="content"):
            show(aside("You meant:" if meant else "No verdict yet. What did you mean?"))
        st.pills(
            "What did you mean?",
            meanings,
            key=key,
            on_change=state_meaning,
            label_visibility="collapsed",
        )


def stepper(runs: Sequence[Run], steps: Sequence[Step]) -> int:
    """The step to show. New runs open at the end of the turn in which they part."""
    first, last = first_difference(steps), len(steps) - 1
    events = [run.events for run in runs]
    if st.session_state.get("stepped-events") != events:
        turn = steps[last if first is None else first].turn
        st.session_state["stepped-events"] = events
        st.session_state["step"] = max(i for i, step in enumerate(steps) if step.turn == turn)
    shown: int = st.session_state["step"]

    def go(to: int) -> None:
        st.session_state["step"] = max(0, min(to, last))

    def move(by: int) -> None:
        go(st.session_state["step"] + by)

    with _row("compare-stepper"):
        st.button("Start", on_click=go, args=[0], disabled=shown == 0)
        for label, key, by, end in (("Back", "Left", -1, 0), ("Next", "Right", 1, last)):
            step = partial(move, by)
            st.button(
                label, f"step-{label.lower()}", on_click=step, disabled=shown == end, shortcut=key
            )
        with st.container(width="content"):
            show(tag("strong", f"Step {shown + 1} of {len(steps)}", cls="rd-step-count"))
        with st.container(key="compare-difference"):
            show(tag("p", difference_in_words(runs, steps)))
        if first is not None:
            st.button("Go to it", on_click=go, args=[first], disabled=shown == first)
    return shown


def _row(key: str) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=key)
