"""What one browser tab is looking at."""

from dataclasses import dataclass
from typing import Literal

import streamlit as st

from agents.engine.architecture import ARCHITECTURE_TITLES, ArchitectureName

View = ArchitectureName | Literal["both"]
SIDES: tuple[ArchitectureName, ...] = ("single", "separated")
VIEWS: dict[View, str] = {**{name: ARCHITECTURE_TITLES[name] for name in SIDES}, "both": "Both"}


@dataclass
class Place:
    view: View = "single"
    turn: tuple[object, int] | None = None  # an earlier turn, and the conversation that it is of
    noted: str | None = None  # whose note is in the editor
    code: bool = False
    wants_replay: bool = False  # of a real model's recording
    request: str = ""  # whose exact requests were last opened
    shop: int | None = None  # the edition that was last drawn
    handed_back: str = ""  # a refused message, to be mended and not retyped

    @property
    def names(self) -> tuple[ArchitectureName, ...]:
        return SIDES if self.view == "both" else (self.view,)

    def look_at(self, view: View) -> None:
        """Kept in the URL as `?arch=`, and across pages."""
        self.view = st.session_state["last_arch"] = view
        if view != st.query_params.get("arch", "single"):
            st.query_params["arch"] = view


def current_place() -> Place:
    place: Place = st.session_state.setdefault("desk-place", Place())
    wanted = st.query_params.get("arch") or st.session_state.get("last_arch")
    place.look_at(next((view for view in VIEWS if view == wanted), "single"))
    return place
