"""The Talk's controls. All are plain buttons, which never keep the arrow keys for themselves."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from agents.safeguards import PRINCIPLES
from pages.shared.markup import plain_label, show, tag
from pages.shared.session import guarded
from pages.talk.place import Place, go_to, move
from refund_desk.hosting.visitor import Visitor
from refund_desk.talk.evidence import Source
from refund_desk.talk.podium import podium_of
from refund_desk.talk.script import Talk

# A button takes one shortcut, so the clicker's other keys get buttons that are never seen.
_OTHER_KEYS = {"PageDown": 1, "Down": 1, "PageUp": -1, "Up": -1}
# Streamlit can't focus a field. Its code may still be loading, so this looks a few times.
_FOCUS_THE_NOTE = """<script>(function focusNote(tries) {
  const field = document.querySelector(".st-key-talk-note input");
  if (field) setTimeout(() => { field.focus(); field.select(); }, 100);
  else if (tries) setTimeout(focusNote, 50, tries - 1);
})(200)</script>"""


def footer(visitor: Visitor, place: Place, offered: Mapping[str, Talk]) -> None:
    talk, words = place.talk, place.talk.words
    with st.container(key="talk-keys"):
        for key, by in _OTHER_KEYS.items():
            st.button(key, shortcut=key, on_click=move, args=[talk, by])
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="talk-footer"
    ):
        for name, key, by in (("back", "Left", -1), ("next", "Right", 1)):
            label = plain_label(words[name])
            st.button(label, key=f"talk-{name}", shortcut=key, on_click=move, args=[talk, by])
        dots = (tag("i", cls="rd-seen" * (n <= place.position)) for n in range(len(talk.beats)))
        with st.container(key="talk-progress"):
            show(tag("div", f"{place.position + 1} / {len(talk.beats)}", dots, cls="rd-progress"))
        if place.beat.plays_a_scenario:
            _run_buttons(visitor, place)
        for other in offered.values():
            if other is not talk:
                there = Place(other, other.position_of(place.beat.id), place.removed)
                label = plain_label(other.words["language"])
                st.button(label, type="tertiary", on_click=go_to, args=[there])


def removal_buttons(place: Place) -> None:
    with st.container(horizontal=True, gap="xsmall", key="talk-picks"):
        for number, name in enumerate(PRINCIPLES, 1):
            chosen = name == place.removed
            st.button(
                ("✕ " if chosen else "") + plain_label(place.talk.words[name]),
                key=f"talk-remove-{name}",
                type="primary" if chosen else "secondary",
                width="stretch",
                shortcut=str(number),
                on_click=go_to,
                args=[replace(place, removed=None if chosen else name)],
            )


def note_editor(visitor: Visitor, place: Place) -> None:
    """Applying takes the field off the page, and that hands the keyboard back to the clicker."""
    if not (st.session_state.get("editing-note") and place.beat.plays_a_scenario):
        return
    podium, beat, words = podium_of(visitor), place.beat, place.talk.words

    def apply() -> None:
        if (note := st.session_state["talk-note"]) != podium.note(place.talk, beat):
            podium.set_note(beat, note)
        _edit_note(False)

    def restore() -> None:
        podium.notes.pop(beat.scenario, None)
        _edit_note(False)

    with st.container(key="talk-editor"), st.form("talk-note-form"):
        st.text_input(plain_label(words["note"]), podium.note(place.talk, beat), key="talk-note")
        with st.container(horizontal=True, gap="xsmall"):
            label = plain_label(words["apply"])
            st.form_submit_button(label, type="primary", on_click=guarded(apply))
            st.form_submit_button(plain_label(words["restore"]), on_click=restore)
            label = plain_label(words["cancel"])
            st.form_submit_button(label, shortcut="Esc", on_click=_edit_note, args=[False])
        st.html(_FOCUS_THE_NOTE, unsafe_allow_javascript=True)


def _run_buttons(visitor: Visitor, place: Place) -> None:
    podium, words = podium_of(visitor), place.talk.words
    label = plain_label(words["change_note"])
    st.button(label, key="talk-edit", shortcut="N", on_click=_edit_note, args=[True])
    available: dict[Source, bool] = {
        "simulated": True,
        "recorded": place.talk.recording is not None,
        "live": not visitor.on_simulated_model,
    }
    current = podium.source if available[podium.source] else "simulated"
    if current == "live":
        again = guarded(podium.run_live, visitor, place.talk, place.beat)
        st.button(plain_label(words["run_again"]), key="talk-again", shortcut="A", on_click=again)
    for source, usable in available.items():
        st.button(
            ("● " if source == current else "") + plain_label(words[source]),
            key=f"talk-source-{source}",
            type="secondary" if source == current else "tertiary",
            disabled=not usable,
            help=None if usable else plain_label(words[f"no_{source}"]),
            on_click=podium.choose,
            args=[visitor, source],
        )


def _edit_note(editing: bool) -> None:
    st.session_state["editing-note"] = editing
