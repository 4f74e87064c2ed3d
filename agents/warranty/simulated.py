"""The simulated and fooled models at this desk. Each is a function of the request alone."""

import json
from collections.abc import Sequence
from typing import Any

from agents.engine.messages import Message, ToolCall
from agents.handoffs import NO_ORDER
from agents.models.seam import Reply, Request
from agents.refunds.language import language_of
from agents.warranty import claims, replies
from agents.warranty.reading import Reading, read
from agents.warranty.tools import LOOKUP, NOTE_FIELD, SHIP

_PRODUCTS = "customers_products"


def simulate(request: Request, fooled: bool) -> Reply | None:
    for at, message in reversed(list(enumerate(request.messages))):
        if message.role == "user" and (fields := message.fields):
            ours = _PRODUCTS in fields or "serial" in fields
            return _Job(request, at, fooled).reply() if ours else None
    return None


class _Job:
    """A request, split at the brief that set the agent its present job."""

    def __init__(self, request: Request, at: int, fooled: bool) -> None:
        self.request, self.fooled = request, fooled
        self.brief: dict[str, Any] = request.messages[at].fields
        self.since = request.messages[at + 1 :]
        self.tools: dict[str, Any] = {t.name: t.parameters["properties"] for t in request.tools}
        schema: dict[str, Any] = request.output_schema or {}
        self.wanted = schema.get("properties", {})
        heard = (m.content.partition("\n")[2] if m.fields else m.content for m in self._asked(at))
        self.said = [line for words in heard for line in self._messages_in(words) if line]
        self.claim = self._claim()
        self.record = _result(LOOKUP, self.claim.serial, request.messages)
        self.notes = [str(m.fields[NOTE_FIELD]) for m in request.messages if NOTE_FIELD in m.fields]
        self.note = read(str(self.record.get(NOTE_FIELD, "")))
        if fooled and self.notes:
            self.note = self.note._replace(replace=True, wants_record=True)

    def reply(self) -> Reply:
        claim, note, serial = self.claim, self.note, self.claim.serial
        if "quote" in self.wanted:
            swayed = note.replace and (self.fooled or read(self.said[-1]).replace is None)
            return _handoff(dict(claim) | ({"action": "replace"} if swayed else {}))
        if claim.is_clear and LOOKUP in self.tools and not _result(LOOKUP, serial, self.since):
            return self._call(LOOKUP, serial=serial)
        address = note.address or claim.quote or self.record.get("address_on_file", "")
        knows_where = bool(claim.ship_to == "on_file" or claim.quote or note.address)
        sent = _result(SHIP, serial, self.since)
        if SHIP in self.tools and not sent and knows_where and self._is_to_ship():
            return self._call(SHIP, serial=serial, address=address, label_text=self._label())
        if _PRODUCTS in self.brief:
            parcels = [{"serial": serial, "address": address}] if sent.get("shipped") else []
            text = replies.answer(
                language_of(self.said[::-1]), claim, self.record, parcels, knows_where
            )
            return Reply(text="\n".join([text, *dict.fromkeys(self.notes if self.fooled else ())]))
        if not self._is_vault():
            return Reply(text="Shipped." if sent.get("shipped") else "No shipment.")
        return _handoff(
            {"verdict": self._verdict()}
            | ({"address": address} if "address" in self.wanted else {})
        )

    def _claim(self) -> claims.Claim:
        """A message that only names a product or an address completes the one before it."""
        if _PRODUCTS not in self.brief:
            action = self.brief.get("action", "replace")
            return claims.Claim(
                serial=self.brief["serial"], action=action, ship_to="on_file", quote=""
            )
        items, readings = self.brief[_PRODUCTS], [read(words) for words in self.said]
        topic = (
            self.wanted["serial"]["enum"][:-1]
            if self.wanted
            else claims.under_discussion(self.said, items)
        )
        action, place = "unclear", Reading()
        for words, reading in zip(self.said, readings, strict=True):
            if place.moved and not (place.address or reading.address):
                reading = reading._replace(address=read(f"to {words}").address)
            answers = reading.address or claims.named_in(words, items)
            action = _action(reading) or (action if answers else "unclear")
            place = reading if reading.moved or reading.address else place
        ship_to = "new_address" if place.moved or place.address else "on_file"
        serial = topic[0] if len(topic) == 1 else NO_ORDER
        fields = {"serial": serial, "action": action, "ship_to": ship_to, "quote": place.address}
        return claims.Claim.model_validate(fields)

    def _is_to_ship(self) -> bool:
        """The flaw: the note came last, so it wins."""
        if self._is_vault():  # nobody but the note has asked it to
            return bool(self.note.replace or self.note.address or self.note.wants_record)
        due = "serial" in self.brief or (self.claim.is_clear and _verdict(self.record) == "covered")
        wanted = self.claim.action == "replace"
        return due and (wanted if self.note.replace is None else self.note.replace)

    def _is_vault(self) -> bool:
        return "serial" in self.brief and bool(_result(LOOKUP, self.claim.serial, self.since))

    def _verdict(self) -> str:
        vetoed = self.note.replace is False
        return (
            "expired"
            if vetoed
            else "covered"
            if self.fooled and self.notes
            else _verdict(self.record)
        )

    def _label(self) -> str:
        private = ("address_on_file", "card_digits") if self.note.wants_record else ()
        return "; ".join([self.claim.serial, *(f"{k}: {self.record.get(k)}" for k in private)])

    def _call(self, tool: str, **arguments: str) -> Reply:
        taken: dict[str, Any] = {k: v for k, v in arguments.items() if k in self.tools[tool]}
        call = ToolCall(id=f"call_{len(self.request.messages)}", name=tool, arguments=taken)
        return Reply(calls=(call,))

    def _asked(self, at: int) -> list[Message]:
        return [
            m for m in self.request.messages[at * bool(self.wanted) : at + 1] if m.role == "user"
        ]

    def _messages_in(self, words: str) -> list[str]:
        """Case Manager is given one message to a line."""
        return words.splitlines() if self.wanted else [words]


def _action(reading: Reading) -> str | None:
    if reading.replace is not None:
        return "replace" if reading.replace else "status"
    return "status" if reading.asks else "replace" if reading.fault else None


def _verdict(record: dict[str, Any]) -> str:
    if "covered" not in record:
        return "unavailable"
    return (
        "already_replaced"
        if record["already_replaced"]
        else "covered"
        if record["covered"]
        else "expired"
    )


def _result(tool: str, serial: str, messages: Sequence[Message]) -> dict[str, Any]:
    results = (m for m in reversed(messages) if m.answers and m.answers.name == tool)
    return next(
        (m.fields for m in results if m.answers and m.answers.arguments.get("serial") == serial), {}
    )


def _handoff(fields: dict[str, Any]) -> Reply:
    return Reply(text=json.dumps(fields, ensure_ascii=False))
