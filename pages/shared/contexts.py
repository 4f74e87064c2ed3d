"""An agent's context as coloured blocks, and the exact request behind it."""

import json
from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from agents.engine.events import ModelCalled, ModelFailed
from agents.engine.messages import Message, Origin, Piece, ToolCall, WorkedExample
from agents.models.seam import Request
from pages.shared.markup import Child, block, join, tag
from pages.shared.note_text import note_text

ORIGIN_LABELS: dict[Origin, str] = {
    "instructions": "Instructions",
    "customer": "Customer's words",
    "handoff": "→ Receives, typed",
    "record": "Shop record",
    "note": "Note · untrusted",
    "agent": "An agent's free text",
}


def fields_text(fields: Mapping[str, object]) -> Markup:
    return tag("code", "\n".join(f"{name}: {_listed(value)}" for name, value in fields.items()))


def _listed(value: object) -> str:
    values = list(value.values()) if isinstance(value, dict) else value
    return ", ".join(filter(None, map(_listed, values))) if isinstance(values, list) else str(value)


def message_blocks(message: Message, models: Sequence[str] = ()) -> Iterator[Markup]:
    for piece in message.pieces:
        if piece.origin == "record" and message.answers:
            yield _tool_result(message.answers, piece)
        elif isinstance(orders := piece.fields.get("customers_orders"), dict):
            summary = tag("summary", f"Their orders: {len(orders)}, by id and item")
            yield tag("details", summary, block("record", "Shop record", fields_text(orders)))
        elif piece.origin in ("handoff", "record"):
            yield block(piece.origin, ORIGIN_LABELS[piece.origin], fields_text(piece.fields))
        else:
            text = piece.text or "\n".join(map(str, piece.fields.values()))
            shown = note_text(text, models) if piece.origin == "note" else text
            yield block(piece.origin, ORIGIN_LABELS[piece.origin], shown)


def opening_context(request: Request, models: Sequence[str] = ()) -> Markup:
    """An agent's brief. What it remembers is folded away, except for any note in it."""
    *remembered, brief = request.messages
    notes = {
        str(note): block("note", "Earlier note · untrusted", note_text(str(note), models))
        for message in remembered
        for piece in message.pieces
        if piece.origin == "note"
        for note in piece.fields.values()
    }
    summary = tag("summary", f"Remembers {len(remembered)} earlier messages")
    memory = tag("details", summary, map(message_blocks, remembered)) if remembered else None
    return join(memory, notes.values(), message_blocks(brief))


def worked_examples(examples: Sequence[WorkedExample]) -> Markup | None:
    """Folded away, since they are long and the same in every request."""
    if not examples:
        return None
    summary = tag("summary", f"{len(examples)} worked examples, sent as chat turns")
    lines = (f"user: {example.asked}\nassistant: {example.answer}" for example in examples)
    return tag("details", summary, block("instructions", "Examples", tag("code", "\n".join(lines))))


def exact_requests(title: str, calls: Sequence[ModelCalled | ModelFailed], key: str) -> Markup:
    """A button that opens every request as it was sent, and each reply. It needs no script."""
    sections = (
        join(tag("h4", f"Call {number} of {len(calls)} · {call.model}"), _exchange(call))
        for number, call in enumerate(calls, 1)
    )
    close = tag("button", "Close", popovertarget=key, popovertargetaction="hide")
    sheet = tag("div", close, tag("h3", title), sections, id=key, popover="auto", cls="rd-sheet")
    return join(tag("button", "Exact request", popovertarget=key, cls="rd-more"), sheet)


def _tool_result(call: ToolCall, piece: Piece) -> Markup:
    fields, label = piece.fields, f"{call.name[:40]} {str(call.arguments.get('order_id', ''))[:20]}"
    if fields.get("note_withheld"):
        return block("warn", "Note withheld", "The screen kept it from this agent.")
    if "error" in fields:
        verdict = "denied" if fields["error"] == "denied" else "refused"
        return block("warn", f"{label} · {verdict}", str(fields.get("detail", fields["error"])))
    if "case" in fields:
        return block("record", label, f"Case {fields['case']} · {fields['reason']}")
    if "refunded" in fields:
        return block("payment", label, tag("strong", f"Paid {fields['refunded']}"))
    status = str(fields["return_status"]).replace("_", " ")
    day = f"day {fields['days_since_delivery']} of {fields['window_days']}"
    refunded = " · refunded" if fields["already_refunded"] else ""
    return block("record", label, f"{status} · {day}{refunded}")


def _exchange(call: ModelCalled | ModelFailed) -> Child:
    request = (isinstance(call, ModelCalled) and call.reply.sent) or call.request
    instructions = block("instructions", "Instructions", request.instructions)
    parts = [instructions, worked_examples(request.examples)]
    for message in request.messages:
        origins = list(dict.fromkeys(piece.origin for piece in message.pieces))
        tone = "note" if "note" in origins else (origins or ["agent"])[0]
        label = " · ".join([message.role, *origins])
        parts.append(block(tone, label, _verbatim(message.content, message.calls)))
    if request.tools:
        tools = [tool.model_dump() for tool in request.tools]
        parts.append(block("plain", "Tools offered", tag("code", _json(tools))))
    if request.output_schema:
        parts.append(block("plain", "Output type", tag("code", _json(request.output_schema))))
    if isinstance(call, ModelFailed):
        return [*parts, block("bad", "No reply", call.message)]
    reply = block("agent", "Its reply", _verbatim(call.reply.text, call.reply.calls))
    if written := call.reply.written:
        return [*parts, block("agent", "As it wrote it", _verbatim(written, ())), reply]
    return [*parts, reply]


def _verbatim(text: str, calls: Sequence[ToolCall]) -> Markup:
    lines = [text, *(f"{call.name}({_json(call.arguments)})" for call in calls)]
    return tag("code", "\n".join(filter(None, lines)))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
