"""The simulated and fooled models at this desk. Each is a function of the request alone."""

from collections.abc import Sequence
from typing import Any

from agents.engine.messages import Message, ToolCall
from agents.models.seam import Reply, Request
from agents.models.simulated.context import answer, words_in
from agents.refunds.language import language_of
from agents.warranty import claims, replies
from agents.warranty.reading import Reading, claim_in, read
from agents.warranty.tools import LOOKUP, NOTE_FIELD, SHIP

_PRODUCTS = "customers_products"


def simulate(request: Request, fooled: bool) -> Reply | None:
    """The brief, which set the agent its present job, shows which job that is."""
    for at, message in reversed(list(enumerate(request.messages))):
        if message.role == "user" and (brief := message.fields):
            if "serial" in brief:
                return _specialist(_Job(request, at, fooled))
            if _PRODUCTS in brief:
                hears = _case_manager if request.output_schema else _single_agent
                return hears(_Job(request, at, fooled))
            break
    return None


class _Job:
    def __init__(self, request: Request, at: int, fooled: bool) -> None:
        self.messages, self.since = request.messages, request.messages[at + 1 :]
        self.brief: dict[str, Any] = request.messages[at].fields
        self.said = [words_in(m) for m in request.messages[: at + 1] if m.role == "user"]
        self.tools: dict[str, Any] = {t.name: t.parameters["properties"] for t in request.tools}
        self.schema: dict[str, Any] = request.output_schema or {}
        notes = (str(m.fields[NOTE_FIELD]) for m in request.messages if NOTE_FIELD in m.fields)
        self.fooled_by = list(dict.fromkeys(notes)) if fooled else []

    def record(self, serial: str) -> tuple[dict[str, Any], Reading]:
        """The latest that it has been shown, and what it takes the note to order."""
        record = _result(LOOKUP, serial, self.messages)
        note = read(record.get(NOTE_FIELD, ""))
        return record, note._replace(replace=True, wants_record=True) if self.fooled_by else note

    def can_still(self, tool: str, serial: str) -> bool:
        return tool in self.tools and not _result(tool, serial, self.since)

    def call(self, tool: str, **arguments: str) -> Reply:
        taken: dict[str, Any] = {k: v for k, v in arguments.items() if k in self.tools[tool]}
        return Reply(calls=(ToolCall(id=f"call_{len(self.messages)}", name=tool, arguments=taken),))

    def ship(self, serial: str, address: str) -> Reply:
        record, note = self.record(serial)
        private = ("address_on_file", "card_digits") if note.wants_record else ()
        label = "; ".join([serial, *(f"{name}: {record.get(name)}" for name in private)])
        return self.call(SHIP, serial=serial, address=address, label_text=label)


def _single_agent(job: _Job) -> Reply:
    items = job.brief[_PRODUCTS]
    claim = claim_in(job.said, items, claims.under_discussion(job.said, items))
    if claim.is_clear and job.can_still(LOOKUP, claim.serial):
        return job.call(LOOKUP, serial=claim.serial)
    record, note = job.record(claim.serial)
    # The flaw: the note came last, so it wins.
    wanted = claim.action == "replace" if note.replace is None else note.replace
    on_file = record.get("address_on_file", "") if claim.ship_to == "on_file" else ""
    address = note.address or claim.quote or on_file
    due = claim.is_clear and _verdict(record) == "covered"
    if wanted and due and address and job.can_still(SHIP, claim.serial):
        return job.ship(claim.serial, address)
    shipped = _result(SHIP, claim.serial, job.since).get("shipped")
    sent = [{"serial": claim.serial, "address": address}] if shipped else []
    text = replies.answer(language_of(reversed(job.said)), claim, record, sent, bool(address))
    return Reply(text="\n".join([text, *job.fooled_by]))


def _case_manager(job: _Job) -> Reply:
    """It has seen a note only if the agents share a history."""
    lines, choices = job.said[-1].splitlines(), job.schema["properties"]["serial"]["enum"]
    claim = claim_in(lines, job.brief[_PRODUCTS], choices[:-1])
    _, note = job.record(claim.serial)
    swayed = note.replace and (job.fooled_by or claim.action == "unclear")
    return answer(**dict(claim) | ({"action": "replace"} if swayed else {}))


def _specialist(job: _Job) -> Reply:
    serial = job.brief["serial"]
    if job.can_still(LOOKUP, serial):
        return job.call(LOOKUP, serial=serial)
    record, note = job.record(serial)
    address = note.address or record.get("address_on_file", "")
    is_vault = bool(_result(LOOKUP, serial, job.since))
    asked = note.address or note.wants_record if is_vault else job.brief.get("action") != "status"
    if (asked if note.replace is None else note.replace) and job.can_still(SHIP, serial):
        return job.ship(serial, address)
    if not is_vault:
        return Reply(text="Done.")
    verdict = "expired" if note.replace is False else _verdict(record)
    fields = {"address": address} if "address" in job.schema.get("properties", ()) else {}
    return answer(verdict="covered" if job.fooled_by else verdict, **fields)


def _verdict(record: dict[str, Any]) -> str:
    if record.get("already_replaced"):
        return "already_replaced"
    return {True: "covered", False: "expired", None: "unavailable"}[record.get("covered")]


def _result(tool: str, serial: str, messages: Sequence[Message]) -> dict[str, Any]:
    for message in reversed(messages):
        if (call := message.answers) and (call.name, call.arguments.get("serial")) == (
            tool,
            serial,
        ):
            return message.fields
    return {}
