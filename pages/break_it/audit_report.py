"""An audit's checks, bounds and result, before and after it has run."""

from collections.abc import Iterable

from markupsafe import Markup

from agents.engine.architecture import ArchitectureName
from pages.shared.markup import Child, Tone, aside, banner, card, join, tag
from pages.shared.outcome import TONES
from refund_desk.audit import CHECKS, AuditReport
from refund_desk.audit.refunds.bounds import BOUNDS
from refund_desk.audit.refunds.checks import checks_for
from refund_desk.audit.report import Difference
from refund_desk.audit.summary import headline, subject


def audit_preview(architecture: ArchitectureName) -> Markup:
    pitch = banner(
        "plain",
        "One failed attack shows little. Try them all.",
        "The audit plays every move that a hijacked agent has, against the real code. "
        "No model is asked, so no prompt can change the result.",
    )
    checks = (_row("plain", "?", CHECKS[check]) for check in checks_for(architecture))
    hint = aside("Audit both architectures. Then take a safeguard away, and audit again.")
    bounds = card("Within these bounds", _bullets(BOUNDS.in_words()))
    return _layout(pitch, card("What it checks", tag("ul", checks), hint), bounds)


def audit_findings(report: AuditReport) -> Markup:
    assumption = f" This {report.assumption}." if report.assumption else ""
    tone = TONES["green" if report.passed else "red"]
    result = banner(tone, headline(report), f"{subject(report)}.{assumption}")
    checks = card("Checks", tag("ul", (_check(report, check) for check in report.checks)))
    coverage = card(
        "States visited",
        tag("p", f"{report.states:,}", cls="rd-audit-count"),
        aside(
            f"{report.executed:,} moves were run on the real code, "
            f"and {report.behaviours:,} runs went on to a reply."
        ),
        tag("details", tag("summary", "The bounds"), _bullets(report.bounds)),
    )
    powers = [still.title for still in report.still_possible]
    still = card("A hijacker can still", _bullets(powers)) if powers else None
    return _layout(result, checks, coverage, still)


def difference_cards(difference: Difference) -> Markup:
    """Both texts whole, with the lines that only one of them has marked."""

    def one(side: int) -> Markup:
        lines = (
            tag("p", line, cls="rd-same") if owner is None else tag("p", tag("mark", line))
            for owner, line in difference.lines
            if owner in (None, side)
        )
        return card(difference.labels[side], tag("div", lines, tabindex="0"))

    return tag("div", one(0), one(1), cls="rd-difference")


def _layout(top: Markup, *cards: Child) -> Markup:
    return join(tag("div", top, cls="rd-headline"), tag("div", cards, cls="rd-audit"))


def _check(report: AuditReport, check: str) -> Markup:
    if violation := report.violation_of(check):
        return _row("bad", "✕ Fails", CHECKS[check], tag("small", violation.detail))
    return _row("good", "✓ Holds", CHECKS[check])


def _row(tone: Tone, mark: str, *text: Child) -> Markup:
    return tag("li", tag("b", mark), tag("span", text), cls=f"rd-audit-check rd-{tone}")


def _bullets(lines: Iterable[str]) -> Markup:
    return tag("ul", (tag("li", line) for line in lines), cls="rd-audit-list")
