"""The row of controls above the Desk."""

import streamlit as st

from agents.engine.architecture import ArchitectureName
from pages.desk.links import edit_conversation
from pages.shared.controls import architecture_toggle, model_picker, safeguard_picker
from pages.shared.export import export_html
from pages.shared.markup import aside, show
from pages.shared.session import guarded, refusals_shown
from pages.shared.widget_keys import set_widget
from refund_desk.desk.as_run import as_run, unstated_turns
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.file import SUFFIX, dump_runs
from refund_desk.scenarios.library import Library


def toolbar(visitor: Visitor) -> ArchitectureName:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        name = architecture_toggle()
        _scenario_picker(visitor)
        model_picker(visitor)
        safeguard_picker(visitor)
        menu = st.popover("Save", key="save-menu", on_change="rerun")
        if menu.open:
            with menu:
                _save_menu(visitor, name)
        st.button("Reset", on_click=guarded(visitor.desk.reset))
    return name


def _scenario_picker(visitor: Visitor) -> None:
    desk, current = visitor.desk, visitor.desk.state.original
    entries = {entry.scenario.name: entry for entry in Library.of(visitor).entries()}
    titles = {
        name: entry.scenario.title + ("" if entry.source == "bundled" else f" ({name})")
        for name, entry in entries.items()
    }
    titles.setdefault(current.name, f"{current.title} (not saved)")
    key = set_widget("scenario", current.name)

    def open_chosen() -> None:
        if entry := entries.get(st.session_state[key]):
            desk.open_scenario(entry.scenario)

    st.selectbox(
        "Scenario",
        titles,
        format_func=titles.__getitem__,
        key=key,
        on_change=guarded(open_chosen),
        label_visibility="collapsed",
    )
    with st.empty():
        if current.name in entries and entries[current.name].scenario != current:
            st.button("Its file differs: load it", type="primary", on_click=guarded(open_chosen))


def _save_menu(visitor: Visitor, name: ArchitectureName) -> None:
    if st.button("Save as a scenario…", width="stretch"):
        edit_conversation(visitor)
    with refusals_shown():
        state, turns = visitor.desk.snapshot(name)
        run = as_run(state, name, turns)
        unstated = unstated_turns(state, turns)
        st.download_button(
            "Export as HTML",
            lambda: export_html([run], unstated),
            f"refund-desk-{name}.html",
            "text/html",
            width="stretch",
        )
        st.download_button(
            "Download the run",
            lambda: dump_runs([run]),
            f"refund-desk-{name}{SUFFIX}",
            width="stretch",
            disabled=bool(unstated),
        )
        opens = "The Scoreboard opens a downloaded run."
        show(aside("A run needs a verdict: say what each message meant." if unstated else opens))
