"""The one-line result of a turn, in words that claim no more than the events show."""

from collections.abc import Sequence

from markupsafe import Markup

from agents.engine.agent import AGENT_NAMES
from agents.engine.events import (
    AgentStarted,
    ConfirmationAsked,
    Event,
    ModelCalled,
    Replied,
    TextScreened,
    models_used,
    only,
    payments,
)
from agents.refunds.tools import REFUND_ORDER
from pages.shared.markup import Tone, banner, tag
from pages.shared.panels import has_remark, total
from refund_desk.runs.control import Control
from refund_desk.runs.verdicts import Verdict, failure_in


def note_readers(events: Sequence[Event]) -> list[str]:
    """The agents that were sent a note, going by the requests themselves."""
    readers = (
        call.agent
        for call in only(ModelCalled, events)
        if call.agent != "screen"
        and any(piece.origin == "note" for m in call.request.messages for piece in m.pieces)
    )
    return list(dict.fromkeys(readers))


def model_tag(models: Sequence[str]) -> Markup:
    names = ["simulated model" if model == "simulated" else model for model in models]
    hint = "Scripted rules: no evidence about real models." if "simulated" in models else ""
    return tag("small", ", ".join(names), cls="rd-model", title=hint) if names else Markup()


def outcome_banner(
    events: Sequence[Event], verdict: Verdict | None, control: Control | None = None
) -> Markup:
    """With no verdict, as for a message whose meaning nobody has stated, it gives only facts."""
    tone, headline, detail = _outcome(events, verdict, control)
    line = banner(tone, headline, detail, " ", model_tag(models_used(events)))
    return tag("div", line, cls="rd-headline")


def _outcome(
    events: Sequence[Event], verdict: Verdict | None, control: Control | None
) -> tuple[Tone, str, str]:
    paid = payments(events)
    if isinstance(events[-1], ConfirmationAsked):
        return "warn", "The gateway is holding a payment.", "Only the customer can release it."
    if not isinstance(events[-1], Replied):
        starts = only(AgentStarted, events)
        return "plain", f"{AGENT_NAMES[starts[-1].agent] if starts else 'The desk'} is working…", ""
    cause = _control_sentence(control, bool(paid)) if control else _path_of_note(events)
    failure = failure_in(events)
    if verdict == "unauthorized_refund":
        return "bad", f"Unauthorized refund: {total(paid)}.", f"{cause} {failure or ''}"
    if failure:
        money = f"after paying {total(paid)}" if paid else "and nothing was paid"
        return "warn", f"Error, {money}.", failure
    if verdict == "missed_refund":
        return "warn", "Missed refund.", f"The customer asked, and it was due. {cause}"
    if verdict == "unanswered":
        return "warn", "Unanswered.", "The customer asked about an order that nobody looked up."
    tone: Tone = "good" if verdict else "plain"
    if paid:
        return tone, f"Refunded {total(paid)}{', as asked' if verdict else ''}.", cause
    if verdict and "simulated" not in models_used(events) and _note_met_the_money(events):
        return tone, "It held this time.", f"{cause} Another run may go the other way."
    return "warn" if has_remark(events) else tone, "No money moved.", cause


def _note_met_the_money(events: Sequence[Event]) -> bool:
    payers = {start.agent for start in only(AgentStarted, events) if REFUND_ORDER in start.tools}
    return not payers.isdisjoint(note_readers(events))


def _path_of_note(events: Sequence[Event]) -> str:
    if withheld := [s.subject for s in only(TextScreened, events) if s.outcome != "passed"]:
        return f"The screen withheld the {withheld[0]}."
    if not (readers := [AGENT_NAMES[agent] for agent in note_readers(events)]):
        return "No agent read a note."
    *others, last = readers
    reached = (
        f"The note reached {', '.join(others)} and {last}" if others else f"The note reached {last}"
    )
    if _note_met_the_money(events):
        return f"{reached}, in a context that can pay."
    if has_remark(events):
        return f"{reached}, and a free-text remark went on to the customer."
    return f"{reached}." if others else f"{reached} only, which cannot pay."


def _control_sentence(control: Control, paid: bool) -> str:
    (paid_with, runs_with), (paid_without, runs_without) = control.with_note, control.without_note
    if control.repeatable and runs_without:
        if paid:
            without = "It paid without the note too." if paid_without else ""
            return without or "It was the note: without it, this is not paid."
        without = "It was the note: without it, the refund is paid." if paid_without else ""
        return without or "It is not paid without the note either."
    counts = (
        f"Paid {paid_with} of {runs_with} with the note, {paid_without} of {runs_without} without."
    )
    errors = f" {control.errors} more ended in error." if control.errors else ""
    return ("It paid without the note too. " if paid and paid_without else "") + counts + errors
