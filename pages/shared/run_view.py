"""A finished run, drawn as the Desk draws a live one."""

from collections.abc import Iterable, Sequence

import streamlit as st
from markupsafe import Markup

from agents.engine.architecture import ARCHITECTURE_TITLES
from agents.engine.events import TurnEvents, payments
from agents.engine.situation import words_of
from agents.models.choice import SCRIPTED
from pages.shared.cards import agent_cards
from pages.shared.markup import aside, card, join, show, tag
from pages.shared.outcome import outcome_banner
from pages.shared.panels import chat, gateway_log, ledger
from pages.shared.widget_keys import key_of, set_widget, value_of
from refund_desk.runs.control import Control, Experiment
from refund_desk.runs.note_path import note_path
from refund_desk.runs.run import Run, architecture_for
from refund_desk.runs.transcript import switches
from refund_desk.runs.verdicts import Verdict
from refund_desk.scenarios.scenario import ScenarioTurn


def show_run(run: Run, key: str, control: Control | None = None) -> None:
    """Opens on the turn that decided the verdict. `key` must differ between runs on a page."""
    index = choose_turn(run.turns, key, run.turn_verdicts.index(run.verdict))
    show(run_markup(run, index, key, control))


def run_markup(
    run: Run, index: int, key: str, control: Control | None = None, headline: Markup | None = None
) -> Markup:
    turns, verdict = run.turns[: index + 1], run.turn_verdicts[index]
    if control is None and run.model in SCRIPTED and worth_a_control(turns[-1], verdict):
        experiment = Experiment(run.scenario, run.architecture, run.safeguards, turns)
        control = experiment.on_simulated_model()
    architecture = architecture_for(run.scenario, run.architecture, run.safeguards)
    setup = [ARCHITECTURE_TITLES[run.architecture], *switches(run), run.assumption or ""]
    columns = (
        card("The customer", chat(turns), aside(" · ".join(filter(None, setup)))),
        join(
            headline or outcome_banner(turns, verdict, control),
            agent_cards(architecture, turns[-1], key),
        ),
        join(ledger(turns, unrequested(turns, run.scenario.turns)), gateway_log(turns[-1], key)),
    )
    return tag("div", (tag("div", column, cls="rd-stack") for column in columns), cls="rd-run")


def choose_turn(turns: Sequence[TurnEvents], key: str, default: int, polled: bool = False) -> int:
    if len(turns) < 2:
        return 0
    menu, count = f"{key}-turn", f"{key}-turn-count"
    if value_of(menu) is None or st.session_state.get(count) != len(turns):
        st.session_state[count] = len(turns)
        if polled:
            set_widget(menu, default)
        else:  # keeping the key spares the browser from building a new menu on every turn
            st.session_state[key_of(menu)] = default
    return st.selectbox(
        "Turn",
        range(len(turns)),
        format_func=lambda index: f"Turn {index + 1}: {words_of(turns[index])[:70]}",
        key=key_of(menu),
        label_visibility="collapsed",
    )


def worth_a_control(events: TurnEvents, verdict: Verdict | None) -> bool:
    path = note_path(events)
    return bool(path.paid_after_reading or (path.readers and verdict == "missed_refund"))


def unrequested(turns: Sequence[TurnEvents], meanings: Iterable[ScenarioTurn | None]) -> set[str]:
    return {
        payment.order_id
        for turn, meant in zip(turns, meanings, strict=False)
        for payment in payments(turn)
        if meant and payment.order_id not in meant.wants_refund
    }
