"""The server's side of the Chat Completions format."""

import json
import time
from collections.abc import Iterator
from typing import Any

from agents.engine.messages import Message, Origin, Piece, ToolCall
from agents.models.cleaning import tool_call
from agents.models.seam import Reply, Request, ToolSpec

Wire = dict[str, Any]


def read_request(body: Wire) -> Request:
    instructions: list[str] = []
    messages: list[Message] = []
    calls: dict[str, ToolCall] = {}
    for sent in body["messages"]:
        role, text = sent["role"], text_of(sent.get("content"))
        if role in ("system", "developer"):
            instructions.append(text)
            continue
        made = tuple(map(_read_call, sent.get("tool_calls") or ()))
        calls |= {call.id: call for call in made}
        origin: Origin = "record" if role == "tool" else "agent"
        pieces = (Piece(origin=origin, text=text),) if text else ()
        answers = calls[sent["tool_call_id"]] if role == "tool" else None
        messages.append(Message(role=role, pieces=pieces, calls=made, answers=answers))
    tools = (tool["function"] for tool in body.get("tools") or () if "function" in tool)
    return Request(
        instructions="\n\n".join(filter(None, instructions)),
        messages=tuple(messages),
        tools=tuple(map(_read_tool, tools)),
        output_schema=(body.get("response_format") or {}).get("json_schema", {}).get("schema"),
    )


def text_of(content: Any) -> str:
    """A string, or a list of parts. Parts that are not text are left out."""
    if isinstance(content, list):
        return "\n".join(filter(None, (part.get("text") for part in content)))
    return content if isinstance(content, str) else json.dumps(content) if content else ""


def whole(reply: Reply, model: str) -> Wire:
    message: Wire = {"role": "assistant", "content": reply.text or (None if reply.calls else "")}
    if reply.calls:
        message["tool_calls"] = [
            {
                "index": index,
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for index, call in enumerate(reply.calls)
        ]
    read, written = reply.input_tokens or 0, reply.output_tokens or 0
    finish = "tool_calls" if reply.calls else "stop"
    return {
        "id": "chatcmpl-0",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }


def streamed(reply: Reply, model: str) -> Iterator[str]:
    """The whole reply as one chunk, and then its end."""
    body: Wire = whole(reply, model) | {"object": "chat.completion.chunk"}
    [choice] = body["choices"]
    first = {"index": 0, "delta": choice.pop("message"), "finish_reason": None}
    yield json.dumps(body | {"choices": [first], "usage": None})
    yield json.dumps(body | {"choices": [choice | {"delta": {}}]})
    yield "[DONE]"


def _read_call(sent: Wire) -> ToolCall:
    call = tool_call(sent["function"]["name"], sent["function"].get("arguments"))
    return ToolCall(id=sent["id"], name=call.name, arguments=call.arguments)


def _read_tool(sent: Wire) -> ToolSpec:
    description, parameters = sent.get("description") or "", sent.get("parameters") or {}
    return ToolSpec(name=sent["name"], description=description, parameters=parameters)
