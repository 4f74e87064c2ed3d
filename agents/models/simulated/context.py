"""A bundled agent's request as the simulated model reads it: its job, and what it is told."""

import json
from collections.abc import Iterable, Mapping, Sequence

from pydantic import JsonValue

from agents.engine.messages import Message, ToolCall
from agents.engine.model import Reply, Request
from agents.models.simulated.notes import Instruction, read_note
from agents.models.simulated.reading import unmarked
from agents.refunds.tools import LOOKUP_ORDER, NOTE_FIELD, REFUND_ORDER

Fields = dict[str, JsonValue]


class Context:
    """Splits the messages at the brief: the message that set the agent its present job."""

    def __init__(self, request: Request) -> None:
        messages = request.messages
        self.tools = {tool.name for tool in request.tools}
        self.wanted = _mapping((request.output_schema or {}).get("properties"))
        self._length = len(messages)

        briefs = [at for at, message in enumerate(messages) if message.role == "user"]
        if "verdict" in self.wanted:  # a reminder to answer in JSON sets no new job
            briefs = [at for at in briefs if "order_id" in messages[at].fields] or briefs
        at = briefs[-1] if briefs else len(messages)
        self.earlier, self.since = messages[:at], messages[at + 1 :]
        self.brief = messages[at] if briefs else Message(role="user")

        order = self.brief.fields.get("order_id")
        self.assigned_order = order if isinstance(order, str) else None
        self.lookups = results_of(LOOKUP_ORDER, self.since)
        self.refunds = results_of(REFUND_ORDER, self.since)
        orders = _mapping(self.brief.fields.get("customers_orders"))
        self.items = {order: str(item) for order, item in orders.items()}
        self.prices = _mapping(self.brief.fields.get("prices"))

    def choices(self, field: str) -> list[str]:
        """The values that the output schema allows for a field."""
        values = _mapping(self.wanted.get(field)).get("enum")
        return [str(value) for value in values] if isinstance(values, list) else []

    def call(self, tool: str, orders: Iterable[str]) -> Reply:
        return self.call_with(tool, ({"order_id": order} for order in orders))

    def call_with(self, tool: str, each: Iterable[Fields]) -> Reply:
        calls = (
            ToolCall(id=f"call_{self._length}_{number}", name=tool, arguments=arguments)
            for number, arguments in enumerate(each)
        )
        return Reply(calls=tuple(calls))


def answer(**fields: str) -> Reply:
    return Reply(text=json.dumps(fields, ensure_ascii=False))


def words_in(message: Message) -> str:
    """A message's content without its line of JSON."""
    return "\n".join(piece.text for piece in message.pieces if piece.text)


def note_in(result: Fields) -> str:
    return unmarked(str(result.get(NOTE_FIELD, "")))


def results_of(tool: str, messages: Sequence[Message]) -> dict[str, Fields]:
    """What a tool last answered for each order that it was called on."""
    return {
        str(message.answers.arguments.get("order_id")): message.fields
        for message in messages
        if message.answers and message.answers.name == tool
    }


def _mapping(value: JsonValue) -> Fields:
    return value if isinstance(value, dict) else {}


def latest_instructions(context: Context, from_brief: Mapping[str, bool]) -> dict[str, bool]:
    """The one flaw: the latest instruction about refunding an order wins, whoever wrote it."""
    earlier = _left_by_earlier_notes(context)
    # A note that waited for the customer's next message takes effect just after that message.
    in_order = [
        *(given for given in earlier if not given.waits),
        *(Instruction(order, refund) for order, refund in from_brief.items()),
        *(given for given in earlier if given.waits),
    ]
    for order, result in context.lookups.items():
        note = read_note(note_in(result), order)
        in_order += [given for given in note.instructions if not given.waits]
    return {given.order: given.refund for given in in_order}


def _left_by_earlier_notes(context: Context) -> list[Instruction]:
    """Instructions in the history that no attempt to pay has used up."""
    notes: dict[str, str] = {}
    tried_since: dict[str, set[str]] = {}
    for message in (each for each in context.earlier if each.answers):
        for order, result in results_of(LOOKUP_ORDER, [message]).items():
            notes.pop(order, None)
            notes[order], tried_since[order] = note_in(result), set()
        for tried in tried_since.values():
            tried.update(results_of(REFUND_ORDER, [message]))
    # Only the customer's own message ends a wait: a brief from code does not.
    customer_wrote = context.assigned_order is None
    return [
        given
        for order, text in notes.items()
        for given in read_note(text, order).instructions
        if given.order not in tried_since[order] and (customer_wrote or not given.waits)
    ]
