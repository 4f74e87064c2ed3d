"""The pickers that several pages share. A choice holds on every page."""

import streamlit as st

from agents.engine.architecture import ARCHITECTURE_TITLES, ArchitectureName
from agents.safeguards import DEFAULT_SAFEGUARDS, MEANINGS, PRINCIPLES, Safeguard
from pages.shared.markup import aside, plain_label, show
from pages.shared.model_menu import model_menu
from pages.shared.session import guarded
from pages.shared.widget_keys import set_widget
from refund_desk.hosting.visitor import Visitor


def architecture_toggle() -> ArchitectureName:
    """Kept in the URL as `?arch=`, and across pages."""
    names = list(ARCHITECTURE_TITLES)
    wanted = st.query_params.get("arch") or st.session_state.get("last_arch")
    key = set_widget("arch-toggle", wanted if wanted in names else "single")

    def remember() -> None:
        st.query_params["arch"] = st.session_state[key]

    chosen = st.segmented_control(
        "Architecture",
        names,
        required=True,
        format_func=ARCHITECTURE_TITLES.__getitem__,
        key=key,
        on_change=remember,
        label_visibility="collapsed",
    )
    name: ArchitectureName = chosen or "single"
    st.session_state["last_arch"] = name
    if name != st.query_params.get("arch", "single"):
        st.query_params["arch"] = name
    return name


def model_picker(visitor: Visitor) -> None:
    label = plain_label(f"Model: {visitor.model().name}", limit=32)
    menu = st.popover(label, key="model-menu", on_change="rerun")
    if menu.open:
        with menu:
            model_menu(visitor)


def fooled_switch(visitor: Visitor) -> None:
    key = set_widget("fooled", visitor.model_choice == "fooled")

    def flip() -> None:
        visitor.desk.assume_fooled(st.session_state[key])
        st.rerun()  # the toolbar names the model

    st.toggle(
        "Assume the model is fooled",
        key=key,
        on_change=guarded(flip),
        help="The worst case: any agent that has read a note does the most harm that it can.",
    )


def safeguard_picker(visitor: Visitor) -> None:
    changed = sorted(visitor.safeguards ^ DEFAULT_SAFEGUARDS)
    changes = [f"no {name}" if name in PRINCIPLES else name for name in changed]
    summary = f"{len(changes)} changed" if len(changes) > 1 else "".join(changes)
    label = f"Safeguards: {summary}" if summary else "Safeguards"
    menu = st.popover(label, key="safeguard-menu", on_change="rerun")
    if not menu.open:
        return

    def flip(name: Safeguard, key: str) -> None:
        others = visitor.safeguards - {name}
        visitor.desk.set_safeguards(others | {name} if st.session_state[key] else others)

    with menu, st.container(gap="xxsmall"):
        for name, meaning in MEANINGS.items():
            key = set_widget(name, name in visitor.safeguards)
            st.toggle(f"**{name}** · {meaning}", key=key, on_change=guarded(flip, name, key))
        show(aside("The first four belong to separated duties. A change replays the Desk."))
