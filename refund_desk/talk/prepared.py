"""The talk's slow results, worked out once for the whole process before the clicker gets there."""

import threading
from dataclasses import dataclass
from datetime import date
from functools import cache

from agents.engine.architecture import ArchitectureName
from agents.models.choice import open_model
from agents.safeguards import PRINCIPLES, Safeguard
from refund_desk.audit import AuditReport, audit
from refund_desk.base.jobs import Job
from refund_desk.runs.plan import Plan
from refund_desk.runs.recording import Recording
from refund_desk.runs.recordings import RecordingFile
from refund_desk.scenarios.bundled import bundled_scenarios
from refund_desk.talk.script import Beat, Outcome, Talk


@dataclass(frozen=True)
class Question:
    """One audit. Only the talk's file and the four principles shape it, so there are few."""

    architecture: ArchitectureName
    safeguards: frozenset[Safeguard]
    instructions: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, beat: Beat, removed: Safeguard | None = None) -> "Question":
        return cls(beat.architecture, beat.safeguards - {removed}, tuple(beat.instructions.items()))


_reports: dict[Question, AuditReport] = {}
_jobs: dict[object, Job] = {}
_starting = threading.Lock()


def prepare(talk: Talk) -> None:
    """Works gently in the background while the first beats are being shown."""
    questions = [Question.of(beat) for beat in talk.beats if beat.show == "audit"]
    questions += [Question.of(b, p) for b in talk.beats if b.show == "remove" for p in PRINCIPLES]

    def work(job: Job) -> None:
        for question in questions:
            _answer(question, job)
        numbers(talk)

    with _starting:
        if (key := (*questions, talk.recording)) not in _jobs:
            _jobs[key] = Job(work, gentle=True)


def report_on(question: Question) -> AuditReport | Job:
    """The report or, if the presenter got here first, a job that is making it at full speed."""
    with _starting:
        if question not in _reports and question not in _jobs:
            _jobs[question] = Job(lambda job: _answer(question, job))
        return _reports.get(question) or _jobs[question]


def outcome_of(report: AuditReport) -> Outcome:
    if report.passed:
        return "audit_passed"
    return "audit_leaks" if report.payments_hold else "audit_pays"


def numbers(talk: Talk) -> Recording:
    if talk.recording is None:
        return _simulated_suite()
    return RecordingFile(talk.recording, bundled=False).open()


def _answer(question: Question, job: Job) -> None:
    if question not in _reports:
        _reports[question] = audit(
            question.architecture,
            question.safeguards,
            instructions=dict(question.instructions),
            on_progress=job.report,
        )


@cache
def _simulated_suite() -> Recording:
    plan = Plan(tuple(bundled_scenarios().values()))
    return Recording(date.today(), plan.trial_count, tuple(plan.play(open_model("simulated"))))
