"""Compare: one message and one note through both architectures, a step at a time."""

from collections.abc import Collection, Sequence

import streamlit as st

from pages.compare.controls import ask_what_was_meant, inputs, stepper, toolbar
from pages.shared.export import export_html
from pages.shared.jobs import follow
from pages.shared.markup import banner, show, tag
from pages.shared.session import current_visitor
from pages.shared.side_by_side import blueprints, contexts, overview, step_table
from refund_desk.compare.comparison import steps_of
from refund_desk.compare.matchup import JOB, matchup_of
from refund_desk.runs.run import Run


def render() -> None:
    visitor = current_visitor()
    matchup = matchup_of(visitor)
    bar = toolbar(visitor, matchup)
    inputs(visitor, matchup)
    with st.container(gap="xsmall"):
        if matchup.was_typed:
            ask_what_was_meant(matchup)
        job = visitor.jobs.get(JOB)
        running = job is not None and job.running
        if job:
            follow(job, JOB, running)

    runs, unstated = None if running else matchup.runs(visitor), matchup.unstated
    bar.download_button(
        "Export as HTML",
        lambda: export_html(runs or (), unstated),
        "refund-desk-comparison.html",
        "text/html",
        disabled=runs is None,
        on_click="ignore",
    )
    if runs:
        _comparison(runs, unstated)
        return
    model = visitor.model().name
    hint = None if running else banner("plain", "Press Run both.", f"It will call {model}.")
    show(hint, blueprints(matchup.scenario, visitor.safeguards))


def _comparison(runs: Sequence[Run], unstated: Collection[int]) -> None:
    steps = steps_of(runs)
    shown = stepper(runs, steps)
    show(
        tag("div", overview(runs, steps[shown], unstated), cls="rd-overview"),
        step_table(runs, steps, shown, whole_turn=False),
        contexts(runs, steps[shown], unstated, "compare"),
    )
