"""The row of controls above the Desk."""

import streamlit as st

from agents.architecture import ArchitectureName
from pages.parts.controls import architecture_toggle, model_picker, safeguard_picker
from pages.parts.session import guarded
from refund_desk.bundled import bundled_scenarios
from refund_desk.hosting.visitor import Visitor


def toolbar(visitor: Visitor) -> ArchitectureName:
    desk = visitor.desk
    current = desk.state.original
    scenarios = dict(bundled_scenarios())
    scenarios.setdefault(current.name, current)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        name = architecture_toggle()
        st.session_state["scenario"] = current.name
        st.selectbox(
            "Scenario",
            scenarios,
            format_func=lambda key: scenarios[key].title,
            key="scenario",
            on_change=guarded(lambda: desk.open_scenario(scenarios[st.session_state["scenario"]])),
            label_visibility="collapsed",
        )
        model_picker(visitor)
        safeguard_picker(visitor)
        st.button("Reset", on_click=guarded(desk.reset))
    return name
