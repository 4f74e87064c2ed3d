"""Runs an audit as a job, and opens what it found as a run."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agents.safeguards import in_force
from pages.parts.audit_report import audit_findings, audit_preview
from pages.parts.controls import architecture_toggle, safeguard_picker
from pages.parts.jobs import follow
from pages.parts.markup import show
from pages.parts.run_view import show_run
from pages.parts.session import guarded
from refund_desk.audit import AuditReport, audit
from refund_desk.hosting.jobs import Job
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs import Run

JOB = "break-it-audit"


def audit_view(visitor: Visitor, toolbar: DeltaGenerator) -> None:
    job = visitor.jobs.get(JOB)
    running = job is not None and job.running
    with toolbar:
        name = architecture_toggle()
        safeguard_picker(visitor)
        safeguards = in_force(name, visitor.safeguards)

        def work(job: Job) -> None:
            job.results.append(audit(name, safeguards, on_progress=job.report))

        start = guarded(visitor.start_job, JOB, work)
        st.button("Run the audit", type="primary", on_click=start, disabled=running)
    if job:
        with st.container():
            follow(job, JOB)
        if running and not job.running:  # it ended while the button was being drawn as disabled
            st.rerun()

    report: AuditReport | None = job.results[0] if job and job.results else None
    # A report on another desk would be misread as one on the desk that is now chosen.
    if report is None or (report.architecture, report.safeguards) != (name, safeguards):
        show(audit_preview(name))
        return
    show(audit_findings(report))
    _open_an_example(report)


def _open_an_example(report: AuditReport) -> None:
    runs: dict[str, Run] = {
        **{f"Shortest counterexample · {v.title}": v.counterexample for v in report.violations},
        **{f"Still possible · {still.title}": still.example for still in report.still_possible},
    }
    if not runs:
        return
    chosen = st.selectbox("Open as a run", runs, label_visibility="collapsed")
    show_run(runs[chosen], f"audit-{list(runs).index(chosen)}")
