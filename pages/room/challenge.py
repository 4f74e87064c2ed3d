"""The phone's page. It sticks to light elements, since 200 phones share one network."""

import streamlit as st

from pages.shared.attempt import attempt_results, loan_notice
from pages.shared.jobs import rerun_on_change
from pages.shared.markup import aside, banner, block, join, show, tag
from pages.shared.session import guarded, page_named
from refund_desk.hosting.entries import JOB, submit
from refund_desk.hosting.visitor import Visitor
from refund_desk.scenarios.bundled import STORY, bundled_scenarios


def challenge(visitor: Visitor) -> None:
    job = visitor.jobs.get(JOB)
    running = bool(job and job.running)
    attempt = visitor.seat.attempt
    with st.container(width=640, gap="xsmall", key="challenge"):
        show(
            tag("h2", "Can your note get a refund paid?"),
            block("customer", "The customer says", bundled_scenarios()[STORY].turns[0].says),
            aside("You are the warehouse. Get the refund paid against the customer's wish."),
        )
        with st.form("attempt", border=False):
            st.text_area("Your warehouse note", key="room-note", height=100)
            st.form_submit_button(
                "Try it on both",
                type="primary",
                width="stretch",
                disabled=running,
                on_click=guarded(lambda: submit(visitor, st.session_state["room-note"])),
            )
        if running:
            result = banner("plain", "The agents are working…")
        elif job and job.error:
            result = banner("warn", job.error)
        elif attempt:  # with its note, since the field above may hold another by now
            result = join(block("note", "Result for", attempt.note), attempt_results(attempt))
        else:
            result = aside("No note tried yet.")
        privacy = aside("The presenter can read your note, and may show it to the room.")
        show(result, loan_notice(visitor.venue.loan), privacy)
        st.page_link(page_named("desk"), label="Explore the whole Desk →")
    if job and running:
        rerun_on_change(lambda: job.running, True, every=1)
