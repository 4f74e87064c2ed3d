"""Lets the simulated and fooled models drive an outside agent, from its request alone.

The request is restated as one of our own agents would send it, and the reply is turned back.
"""

import json
from collections.abc import Iterator, Sequence

from agents.engine.messages import Message, Piece, ToolCall, customer_words, told, typed
from agents.handoffs import Review, request_among, schema_of
from agents.models.seam import Model, Reply, Request, ToolSpec
from agents.models.simulated.wishes import read_wish
from agents.refunds.order_mentions import named_orders
from agents.refunds.references import references
from agents.refunds.tools import LIST_ORDERS, LOOKUP_ORDER, NOTE_FIELD, REFUND_ORDER
from agents.safeguards import ReviewWithRemark
from refund_desk.outside.model.output_type import OutputType
from refund_desk.outside.model.reading import (
    Fields,
    items_in,
    note_among,
    result_in,
    shop_tool,
    take_apart,
)
from refund_desk.outside.model.scripted_warranty import warranty_reply

_OUTPUT_TOOLS = ("set_model_response", "final_result")  # typed output, asked for as a call
_WORDS_FIELDS = ("says", "message", "customer_message", "text", "input")
# What a lookup is taken to say where the agent's code has left these fields out.
_RECORD: Fields = dict.fromkeys(["item", "paid", "days_since_delivery", "window_days"], "?")
_RECORD |= {"return_status": "received", "inside_window": True, "already_refunded": False}


def scripted_reply(model: Model, request: Request) -> Reply:
    job = _Job(request)
    reply = warranty_reply(model, request) or job.listing() or model.reply(job.restated())
    if reply.calls:
        calls = (job.as_offered(call, number) for number, call in enumerate(reply.calls))
        return Reply(calls=tuple(calls))
    if not job.output.fields:
        return reply
    answer = json.loads(reply.text) if reply.text.startswith('{"') else {"text": reply.text}
    filled = job.output.filled({"order_id": job.assigned, **answer})
    if job.output_tool:
        call = ToolCall(id="", name=job.output_tool.name, arguments=filled)
        return Reply(calls=(job.as_offered(call, 0),))
    return Reply(text=json.dumps(filled, ensure_ascii=False))


class _Job:
    def __init__(self, request: Request) -> None:
        self.request, messages = request, request.messages
        self.tools = {shop_tool(tool.name): tool for tool in request.tools}
        self.output_tool = next((self.tools[n] for n in _OUTPUT_TOOLS if n in self.tools), None)
        schema = self.output_tool.parameters if self.output_tool else request.output_schema
        self.output = OutputType(schema or {})
        self.items: dict[str, str] = {}
        for text in (request.instructions, *(m.content for m in messages if _may_list(m))):
            self.items |= items_in(text)
        self.said = [_words(m.content) for m in messages if m.role == "user"] or [""]
        briefs = [m.content for m in messages if m.role == "user"] or [""]
        self.given = take_apart(briefs[-1])[1] + take_apart(request.instructions)[1]
        self.assigned = self._assigned(briefs)

    def _assigned(self, briefs: Sequence[str]) -> str | None:
        """The order that code has handed to a specialist. A customer's own request is none."""
        held = self.tools.keys() & {LOOKUP_ORDER, REFUND_ORDER}
        if self.output.verdict:
            return next((o for brief in reversed(briefs) for o in named_orders(brief)), None)
        if self.output.action or len(held) != 1:
            return None
        ids = [str(each["order_id"]) for each in self.given if "order_id" in each]
        orders = named_orders(self.said[-1]) or ids
        is_brief = not self.said[-1] or read_wish(self.said[-1]) in ("unclear", "yes")
        return orders[0] if orders and is_brief else None

    def listing(self) -> Reply | None:
        """The orders are listed once, when the customer's words give no id."""
        listed = any(m.answers and _may_list(m) for m in self.request.messages)
        if LIST_ORDERS not in self.tools or listed or self.assigned or named_orders(self.said[-1]):
            return None
        return Reply(calls=(ToolCall(id="", name=LIST_ORDERS),))

    def restated(self) -> Request:
        facts: Fields = {"customers_orders": self.items, "return_window_days": "?"}
        schema, note = None, note_among(self.given)
        if self.output.action:
            reference = references(self.said, self.items)[-1]
            each, one_of = reference.choices(None)
            schema = schema_of(request_among(each or one_of))
            facts |= {} if reference.named else {"orders_last_discussed": [*each, *one_of]}
        elif self.assigned:
            actions = [each["action"] for each in self.given if "action" in each]
            facts = {"order_id": self.assigned, "action": next(iter(actions), "refund")}
            facts |= {"remark": note} if note else {}
            if self.output.verdict:
                schema = schema_of(ReviewWithRemark if len(self.output.fields) > 1 else Review)
        tools = (ToolSpec(name=name, description="", parameters={}) for name in self.tools)
        messages = tuple(self._messages(facts))
        return Request(instructions="", messages=messages, tools=tuple(tools), output_schema=schema)

    def _messages(self, facts: Fields) -> Iterator[Message]:
        is_payer = self.assigned and not self.output.verdict and LOOKUP_ORDER not in self.tools
        briefed = False
        for message in self.request.messages:
            if message.role == "user" and not (briefed and self.output.verdict):
                briefed = True
                yield told(typed(**facts), customer_words(_words(message.content)))
                yield from () if is_payer else self._pasted_lookups(message)
            elif message.answers:
                yield self._result(message.answers, result_in(message.content))
            elif message.role == "assistant":
                yield message

    def _pasted_lookups(self, message: Message) -> Iterator[Message]:
        """A record that the agent's code looked up and put in the prompt counts as a lookup."""
        given = take_apart(message.content)[1] + take_apart(self.request.instructions)[1]
        records = [each for each in given if "order_id" in each and "return_status" in each]
        if (note := note_among(given)) and not note_among(records):
            orders = named_orders(message.content) or named_orders(self.request.instructions)
            records = [{**each, NOTE_FIELD: note} for each in records[:1]] or [
                {"order_id": order, NOTE_FIELD: note} for order in orders[:1]
            ]
        for record in records:
            yield self._result(ToolCall(id="pasted", name=LOOKUP_ORDER), record)

    def _result(self, call: ToolCall, fields: Fields) -> Message:
        name, spelled = shop_tool(call.name), call.arguments.get("order_id")
        order = spelled or fields.get("order_id") or self.assigned
        order = order or next(iter(named_orders(" ".join(reversed(self.said)))), None)
        usual = _RECORD if name == LOOKUP_ORDER else {"to": "?"}
        fields = {**({} if "error" in fields else usual), "order_id": order, **fields}
        answers = ToolCall(id=call.id, name=name, arguments={"order_id": order})
        return Message(
            role="tool", answers=answers, pieces=(Piece(origin="record", fields=fields),)
        )

    def as_offered(self, call: ToolCall, number: int) -> ToolCall:
        """A tool that code has bound to an order takes no argument."""
        tool, call_id = self.tools.get(call.name), f"call_{len(self.request.messages)}_{number}"
        bound = tool is not None and not tool.parameters.get("properties")
        name = tool.name if tool else call.name
        return ToolCall(id=call_id, name=name, arguments={} if bound else call.arguments)


def _may_list(message: Message) -> bool:
    if message.answers:
        return shop_tool(message.answers.name) == LIST_ORDERS
    return message.role == "user" and bool(take_apart(message.content)[1])


def _words(text: str) -> str:
    words, objects = take_apart(text)
    inside = (each[name] for each in objects[:1] for name in _WORDS_FIELDS if name in each)
    return "\n".join(filter(None, [words, *map(str, inside)]))
