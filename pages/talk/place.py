"""Where the talk stands. The URL holds it, so a refresh or a link opens the same screen."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from agents.safeguards import PRINCIPLES, Safeguard
from refund_desk.talk.script import Beat, Talk

_KEYS = ("lang", "beat", "without")
_SECONDS_FOR_THE_URL_TO_FOLLOW = 1.5


@dataclass(frozen=True)
class Place:
    talk: Talk
    position: int
    removed: Safeguard | None  # the audience's pick, on the beat that asks for one

    @property
    def beat(self) -> Beat:
        return self.talk.beats[self.position]


def current_place(offered: Mapping[str, Talk]) -> Place:
    """Another page clears the URL, so the session remembers where to come back to."""
    asked = {key: st.query_params[key] for key in _KEYS if key in st.query_params}
    # Just after a press, the browser may still send the address of the beat that was left.
    since_press = time.time() - st.session_state.get("talk-pressed-at", 0)
    if not asked or since_press < _SECONDS_FOR_THE_URL_TO_FOLLOW:
        asked = st.session_state.get("talk-place", {})
    talk = offered.get(asked.get("lang", "")) or next(iter(offered.values()))
    position = talk.position_of(asked.get("beat"))
    picks = PRINCIPLES if talk.beats[position].show == "remove" else {}
    place = Place(talk, position, next((p for p in picks if p == asked.get("without")), None))
    _publish(place)
    return place


def go_to(place: Place) -> None:
    st.session_state["talk-pressed-at"] = time.time()
    st.session_state["editing-note"] = False
    _publish(place)


def move(talk: Talk, by: int) -> None:
    """Counts from the session's place, which a quick first press may already have changed."""
    position = talk.position_of(st.session_state["talk-place"]["beat"]) + by
    go_to(Place(talk, max(0, min(position, len(talk.beats) - 1)), None))


def _publish(place: Place) -> None:
    values = place.talk.language, place.beat.id, place.removed
    wanted = {key: value for key, value in zip(_KEYS, values, strict=True) if value}
    st.session_state["talk-place"] = wanted
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
