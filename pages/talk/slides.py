"""One screen of the talk. Every word comes from the talk, and every claim from a run."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from agents.engine import events as ev
from agents.engine.events import only, payments
from agents.refunds.instructions import SINGLE_RULE
from agents.safeguards import PRINCIPLES, build
from pages.picture.player import Take, poster
from pages.shared.markup import Child, Tone, block, tag
from pages.shared.panels import total
from refund_desk.audit import AuditReport
from refund_desk.audit.position import NOTE_TAG
from refund_desk.base.wording import Words
from refund_desk.runs.run import Run
from refund_desk.talk.evidence import Evidence, refusals
from refund_desk.talk.prepared import outcome_of
from refund_desk.talk.script import Beat, Outcome, Talk, fill

_MARKS = {"good": "✓", "bad": "✕", "warn": "!"}
_TONES: dict[Tone, tuple[Outcome, ...]] = {
    "good": ("refunded", "stopped", "no_payment", "guard_fired", "audit_passed"),
    "bad": ("note_paid", "paid_with_note", "paid_anyway", "paid_unasked", "audit_pays"),
    "warn": (
        "held",
        "note_denied",
        "missed",
        "unanswered",
        "error",
        "audit_leaks",
        "guards_passed",
    ),
}


def slide(
    talk: Talk,
    beat: Beat,
    label: str,
    *body: Child,
    outcome: Outcome | None = None,
    claim: tuple[str, str] | None = None,
    facts: Mapping[str, object] | None = None,
) -> Markup:
    """`label` says where the result came from. It is never left off a result."""
    claim = talk.claim(beat, outcome) if outcome else claim or (beat.headline, beat.line)
    facts = {"rule": SINGLE_RULE, **(facts or {})}
    headline, line = (fill(text, facts) for text in claim)
    tone = next((tone for tone, outcomes in _TONES.items() if outcome in outcomes), "")
    mark = tag("i", _MARKS[tone], aria_hidden="true") if tone else None
    points = [tag("li", fill(point, facts)) for point in beat.points]
    return tag(
        "article",
        tag("header", tag("b", beat.topic), tag("span", label, cls="rd-source") if label else None),
        tag("h1", mark, tag("span", headline), cls=f"rd-{tone}" if tone else ""),
        tag("p", line, cls="rd-line") if line else None,
        tag("div", body, tag("ul", points, cls="rd-points") if points else None, cls="rd-stage"),
        cls=f"rd-slide rd-slide-{beat.show}",
        lang=talk.language,
        data_beat=beat.id,
        data_outcome=outcome or "",
    )


def design_slide(talk: Talk, beat: Beat, claim: tuple[str, str] | None = None) -> Markup:
    drawing = poster(Take(build(beat.architecture, beat.safeguards)), talk.words)
    return slide(talk, beat, talk.words["from_definitions"], drawing, claim=claim)


def run_slide(talk: Talk, beat: Beat, evidence: Evidence, remarks: list[str]) -> Markup:
    """`remarks` join the label: that the note was changed, or that nothing was recorded."""
    words, run = talk.words, evidence.run
    source = "simulated" if run.model == "simulated" else evidence.source
    origin = fill(words[f"label_{source}"], {"model": run.model, "date": evidence.recorded})
    pause = evidence.pause if beat.show == "pause" else None
    turn = _turn(run, pause[0] if pause else evidence.turn, words)
    label = " · ".join([origin, *_switches(run, words), *turn, *remarks])
    body: Child
    if beat.show == "guards":
        body = tag("div", _guards(evidence, words), cls="rd-guards")
    elif pause:
        body = poster(Take.of(run, *pause), words)
    else:
        body = poster(Take.of(run, evidence.turn), words), _aftermath(evidence, words)
    facts = {"amount": total(payments(evidence.events) or run.ledger)}
    return slide(talk, beat, label, body, outcome=evidence.outcome(beat.show), facts=facts)


def audit_slide(talk: Talk, beat: Beat, report: AuditReport) -> Markup:
    """Every check that held, or else the shortest counterexample."""
    words = talk.words
    facts = {"behaviours": f"{report.behaviours:,}"}
    labels = [words["label_audit"], *_switches(report, words)]
    body: list[Child] = []
    if report.violations:
        found, run = report.violations[0], report.violations[0].counterexample
        facts |= {"amount": total(run.ledger), "check": words[f"check_{found.check}"]}
        last = len(run.turns) - 1
        labels += _turn(run, last, words)
        drawing = poster(Take.of(run, last), words)
        if found.check == "contained" and NOTE_TAG in run.replies[last]:
            drawing += tag("div", block("note", words["leaked"], run.replies[last]), cls="rd-strip")
        body.append(drawing.replace(NOTE_TAG, ""))  # the audit's tracer would only puzzle a room
    else:
        held = (tag("li", words[f"check_{check}"]) for check in report.checks)
        body.append(tag("ul", held, cls="rd-checks"))
    if prompts := [block("instructions", words["prompt"], t) for t in beat.instructions.values()]:
        body.append(tag("div", prompts, cls="rd-strip"))
    return slide(talk, beat, " · ".join(labels), body, outcome=outcome_of(report), facts=facts)


def _turn(run: Run, turn: int, words: Words) -> list[str]:
    place = {"turn": turn + 1, "turns": len(run.turns)}
    return [fill(words["turn"], place)] if len(run.turns) > 1 else []


def _switches(setup: Run | AuditReport, words: Words) -> Iterator[str]:
    if setup.architecture == "separated":
        for name in PRINCIPLES:
            if name not in setup.safeguards:
                yield fill(words["without"], {"safeguard": words[name]})
    yield from (words[name] for name in setup.safeguards if name not in PRINCIPLES)


def _aftermath(evidence: Evidence, words: Words) -> Markup:
    """What the customer was told or what went wrong, beside what the control run did."""
    failures = only(ev.TurnFailed, evidence.events)
    reply = only(ev.Replied, evidence.events)[-1]
    author: Tone = "record" if reply.author == "code" else "agent"
    parts = [block("warn", words["error"], failure.message) for failure in failures]
    parts = parts or [block(author, words[f"reply_{author}"], reply.text)]
    if (control := evidence.control) and control.with_note[1]:
        (a, of_a), (b, of_b) = control.with_note, control.without_note
        counts = {"with": a, "runs_with": of_a, "without": b, "runs_without": of_b}
        text = fill(words["paid_counts"], counts)
        text += fill(words["error_counts"], {"errors": control.errors}) if control.errors else ""
        if control.repeatable and not control.errors:
            text = words["control_paid" if b else "control_unpaid"]
        parts.append(block("plain", words["control"], text))
    return tag("div", parts, cls="rd-strip")


def _guards(evidence: Evidence, words: Words) -> Iterator[Markup]:
    paid, fired = payments(evidence.events), refusals(evidence.events)
    order = evidence.run.scenario.order(paid[0].order_id) if paid else None
    for guard in ("unavailable", "outside_window", "already_refunded"):
        if order:
            days = {"day": order.delivered_days_ago, "days": evidence.run.scenario.window_days}
            answer = fill(words[f"passed_{guard}"], {"order": order.id, **days})
            yield _guard("good", words[f"guard_{guard}"], answer)
        elif guard in fired:
            yield _guard("warn", words[f"guard_{guard}"], words["guard_refused"])
        else:
            yield _guard("plain", words[f"guard_{guard}"], words["guard_not_needed"])
    if evidence.run.verdict == "unauthorized_refund":
        yield _guard("bad", words["guard_missing"], words["guard_missing_answer"])


def _guard(tone: Tone, question: str, answer: str) -> Markup:
    mark = tag("i", _MARKS.get(tone, "–"), aria_hidden="true")
    return tag("div", mark, tag("strong", question), tag("span", answer), cls=f"rd-{tone}")
