"""Shows a long list of rows a few at a time, so that 500 orders draw as fast as five."""

from collections.abc import Callable, Sequence

import streamlit as st

from pages.scenarios.inputs import Inputs
from pages.shared.actions import queued
from pages.shared.markup import show, tag
from refund_desk.base.translation import _
from refund_desk.editor.draft import Row

ROWS_PER_PAGE = 5


def rows_in_view(
    inputs: Inputs, table: str, rows: Sequence[Row], add: Callable[[], None]
) -> list[int]:
    """Draws the heading of `orders` or `turns` with its controls, and gives the rows to draw."""
    page_key, find_key = f"{inputs.draft.key}-{table}-page", f"{inputs.draft.key}-{table}-find"

    def go_to(index: int) -> None:
        st.session_state[find_key], st.session_state[page_key] = "", index // ROWS_PER_PAGE + 1

    def add_and_go() -> None:
        add()
        go_to(len(rows) - 1)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show(tag("h3", f"{_(table.capitalize())} ({len(rows)})"))
        noun = _(table.removesuffix("s"))
        st.button(_("Add {noun}", noun=noun), key=f"add-{table}", on_click=queued(add_and_go))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        found = list(range(len(rows)))
        if len(rows) > ROWS_PER_PAGE:
            found = _page_of(
                _matching(
                    rows, _("Find in {table}", table=_(table.capitalize()).lower()), find_key
                ),
                page_key,
            )
        if unseen := [index for index in inputs.rows_with_problems(table) if index not in found]:
            label = _("✕ Go to {noun} {n}, which needs attention", noun=noun, n=unseen[0] + 1)
            st.button(label, key=f"mend-{table}", on_click=queued(go_to, unseen[0]))
        inputs.show_problems((table,))
    return found


def _matching(rows: Sequence[Row], label: str, key: str) -> list[int]:
    typed = st.text_input(
        label, key=key, placeholder=label, label_visibility="collapsed", width=200
    )
    if not (wanted := typed.strip().casefold()):
        st.session_state.pop(f"{key}-found", None)
        return list(range(len(rows)))
    # A row that was found stays until the search changes, or it would vanish as it is edited.
    searched, found = st.session_state.get(f"{key}-found", ("", set()))
    found = found if searched == wanted else set()
    found |= {r.key for r in rows if wanted in " ".join(map(str, r.values.values())).casefold()}
    st.session_state[f"{key}-found"] = wanted, found
    return [index for index, row in enumerate(rows) if row.key in found]


def _page_of(found: list[int], key: str) -> list[int]:
    pages = max(1, -(-len(found) // ROWS_PER_PAGE))
    if st.session_state.get(key, 1) > pages:
        st.session_state[key] = pages
    start = (st.pagination(pages, key=key, max_visible_pages=5) - 1) * ROWS_PER_PAGE
    return found[start : start + ROWS_PER_PAGE]
