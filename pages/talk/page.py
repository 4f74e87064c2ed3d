"""The Talk: one idea on a screen, each backed by a run, driven by a clicker."""

import streamlit as st

from agents.safeguards import Safeguard
from pages.shared.jobs import rerun_on_change
from pages.shared.markup import show
from pages.shared.session import current_visitor
from pages.talk.controls import footer, note_editor, removal_buttons
from pages.talk.numbers_slide import numbers_slide
from pages.talk.place import current_place
from pages.talk.slides import audit_slide, design_slide, run_slide, slide
from refund_desk.base.jobs import Job
from refund_desk.hosting.visitor import Visitor
from refund_desk.talk import prepared
from refund_desk.talk.podium import JOB, podium_of
from refund_desk.talk.script import Beat, Talk, fill
from refund_desk.talk.talk_file import talks


def render() -> None:
    visitor = current_visitor()
    offered = talks(visitor.venue.settings.talk)
    place = current_place(offered)
    prepared.prepare(place.talk)
    # The controls come first, so that the clicker still works if a beat can't be drawn.
    footer(visitor, place, offered)
    with st.container():
        note_editor(visitor, place)
        if place.beat.show == "remove":
            removal_buttons(place)
    beat = place.beat
    if beat.plays_a_scenario:
        _played(visitor, place.talk, beat)
    elif beat.show == "audit" or place.removed:
        _audited(place.talk, beat, place.removed)
    elif beat.show == "numbers":
        show(numbers_slide(place.talk, beat, prepared.numbers(place.talk)))
    else:
        show(
            slide(place.talk, beat, "") if beat.show == "words" else design_slide(place.talk, beat)
        )


def _played(visitor: Visitor, talk: Talk, beat: Beat) -> None:
    def activity() -> tuple[Job, float, str] | None:
        job = visitor.jobs.get(JOB)
        return (job, job.fraction, job.status) if job and job.running else None

    podium, words, seen = podium_of(visitor), talk.words, activity()
    evidence = podium.evidence(visitor, talk, beat)
    job = visitor.jobs.get(JOB)
    if evidence:
        remarks = {
            "note_changed": beat.scenario in podium.notes,
            "not_recorded": podium.source == "recorded" != evidence.source,
            "still_running": evidence.source == "live" and seen is not None,
        }
        show(run_slide(talk, beat, evidence, [words[key] for key, on in remarks.items() if on]))
    elif job:
        running = fill(words["running"], {"model": visitor.model().name})
        show(design_slide(talk, beat, (running, job.error or job.status)))
    if seen or (job and not evidence and not job.error):
        # A job that has only just begun counts as a change, so its end can't be missed.
        rerun_on_change(activity, seen or "starting")


def _audited(talk: Talk, beat: Beat, removed: Safeguard | None) -> None:
    found = prepared.report_on(prepared.Question.of(beat, removed))
    if isinstance(found, Job):
        show(design_slide(talk, beat, (talk.words["auditing"], found.error or "")))
        if not found.error:
            rerun_on_change(lambda: found.running, True)
    else:
        show(audit_slide(talk, beat, found))
