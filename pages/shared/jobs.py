"""Keeps a page up to date with work in another thread. Nothing polls while nothing runs."""

from collections.abc import Callable

import streamlit as st

from pages.shared.markup import aside, banner, show
from refund_desk.base.jobs import Job
from refund_desk.base.translation import _


def rerun_on_change(watch: Callable[[], object], seen: object, every: float = 0.3) -> None:
    """`seen` is what `watch` gave before the page was drawn, so no change slips between."""

    @st.fragment(run_every=every)
    def poll() -> None:
        if watch() != seen:
            st.rerun()

    poll()


def follow(job: Job, key: str, running: bool) -> None:
    """Progress and Cancel while it runs, then a rerun.

    `running` is what the job said before anything about it was drawn, so its end can't be missed.
    """
    if job.error:
        show(banner("warn", _(job.error)))
    if not running:
        return

    @st.fragment(run_every=0.4)
    def progress() -> None:
        if not job.running:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.fraction)
            st.button(_("Cancel"), key=f"{key}-cancel", on_click=job.cancel)
        show(aside(_(job.status)))

    progress()
