"""An audit's report in words, for the terminal and the page alike."""

from agents.engine.architecture import ARCHITECTURE_TITLES
from agents.safeguards import DEFAULT_SAFEGUARDS, PRINCIPLES
from refund_desk.audit.checks import CHECKS
from refund_desk.audit.report import AuditReport
from refund_desk.runs.transcript import transcript


def subject(report: AuditReport) -> str:
    """The architecture, and how its safeguards differ from the defaults."""
    principles = PRINCIPLES if report.architecture == "separated" else ()
    removed = [f"without {name}" for name in principles if name not in report.safeguards]
    added = [f"with {name}" for name in report.safeguards if name not in DEFAULT_SAFEGUARDS]
    return ", ".join([ARCHITECTURE_TITLES[report.architecture], *removed, *added])


def headline(report: AuditReport) -> str:
    if report.passed:
        return "No counterexample within these bounds"
    if report.payments_hold:
        return "Counterexample found: containment breaks, but payments hold"
    return "Counterexample found: a wrong payment goes through"


def coverage(report: AuditReport) -> str:
    return (
        f"{report.behaviours:,} behaviours, which merge into {report.states:,} states; "
        f"{report.executed:,} moves were run on the real code."
    )


def as_text(report: AuditReport) -> str:
    lines = [f"Audit: {subject(report)}", "", "Bounds"]
    lines += [f"  - {bound}" for bound in report.bounds]
    lines += ["", f"Checked {coverage(report)}", ""]
    for check in report.checks:
        outcome = "FAILED" if report.violation_of(check) else "holds"
        lines.append(f"  {outcome:7}{check:16}{CHECKS[check]}")
    if report.still_possible:
        lines += ["", "A hijacker can still"]
        lines += [f"  - {still.title}" for still in report.still_possible]
    for violation in report.violations:
        lines += ["", f"Shortest counterexample to {violation.check}"]
        lines.append(transcript(violation.counterexample))
    assumption = f" ({report.assumption})" if report.assumption else ""
    return "\n".join([*lines, "", f"{headline(report)}{assumption}."])
