"""Scenarios in and out of the page: upload, download and the share link."""

import streamlit as st

from agents.engine.architecture import ARCHITECTURE_TITLES
from pages.shared.actions import queued
from pages.shared.markup import aside, show
from pages.shared.session import refusals_shown
from refund_desk.base.limits import MAX_SCENARIO_BYTES, megabytes
from refund_desk.base.translation import _
from refund_desk.editor.draft import Draft
from refund_desk.editor.workbench import Workbench
from refund_desk.hosting.visitor import Visitor
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scenarios.file import dump_scenario, parse_scenario
from refund_desk.scenarios.library import file_stem
from refund_desk.scenarios.share_link import share_link


def upload_menu(visitor: Visitor, bench: Workbench) -> None:
    uploads = st.session_state.setdefault("uploads", 0)
    key = f"upload-{uploads}"

    def open_file(name: str, content: bytes) -> None:
        visitor.spend_action()
        bench.open(Draft(parse_scenario(content, name)))

    def take() -> None:
        if file := st.session_state.get(key):
            st.session_state["uploads"] += 1  # a new key closes the menu and empties it
            queued(open_file, file.name, file.getvalue())()

    with st.popover(_("Upload"), key=f"{key}-menu"):
        label = _(
            "A scenario file of up to {megabytes}. It opens as a draft.",
            megabytes=megabytes(MAX_SCENARIO_BYTES),
        )
        # The reader checks the size: the widget counts a megabyte as 1,000,000 bytes.
        st.file_uploader(label, "toml", key=key, on_change=take)


def share_menu(visitor: Visitor, bench: Workbench) -> None:
    menu = st.popover(_("Share or download"), key="share-menu", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=420), refusals_shown():
        scenario = bench.scenario()
        name = f"{file_stem(scenario.title)}.toml"
        st.download_button(_("Download"), dump_scenario(scenario), name, "application/toml")
        _link(visitor, scenario)


def _link(visitor: Visitor, scenario: AnyScenario) -> None:
    names = list(ARCHITECTURE_TITLES)
    architecture = st.segmented_control(
        _("The link opens on"),
        names,
        default=st.session_state.get("last_arch", "single"),
        required=True,
        format_func=lambda name: _(ARCHITECTURE_TITLES[name]),
    )
    # The browser's own address is right behind any proxy, but a room's presenter is on loopback.
    here = (st.context.url or "").rstrip("/").removesuffix("/scenarios")
    link = share_link(visitor.venue.settings.room_url or here, scenario, architecture or "single")
    st.code(link, language=None, wrap_lines=True, height=120)
    local = (
        " "
        + _("It opens wherever Refund Desk runs at this address.") * visitor.venue.settings.local
    )
    show(aside(_("It holds the scenario and the architecture, never your sandbox or key."), local))
