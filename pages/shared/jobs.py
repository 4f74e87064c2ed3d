"""Keeps a page up to date with work in another thread. Nothing polls while nothing runs."""

from collections.abc import Callable
from typing import ParamSpec

import streamlit as st

from pages.shared.markup import aside, banner, show
from refund_desk.base.jobs import Job
from refund_desk.base.translation import _

P = ParamSpec("P")


def fragment(every: float | None = None) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """`st.fragment`, in a container of the page's own.

    A busy server drops a fragment from a page when it is about to run it again. Without the
    container its neighbour would move up into its place, and be drawn over.
    """

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        rerunnable = st.fragment(draw, run_every=every)  # noqa: TID251

        def in_place(*args: P.args, **kwargs: P.kwargs) -> None:
            with st.container():
                rerunnable(*args, **kwargs)

        return in_place

    return decorate


def rerun_on_change(watch: Callable[[], object], seen: object, every: float = 0.3) -> None:
    """`seen` is what `watch` gave before the page was drawn, so no change slips between."""

    @fragment(every)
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

    @fragment(every=0.4)
    def progress() -> None:
        if not job.running:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.fraction)
            st.button(_("Cancel"), key=f"{key}-cancel", on_click=job.cancel)
        show(aside(_(job.status)))

    progress()
