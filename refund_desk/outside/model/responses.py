"""The server's side of the Responses format, which the OpenAI Agents SDK uses by default."""

import json
import secrets
import time
from collections.abc import Iterator

from agents.models.seam import Reply, Request
from refund_desk.outside.model import chat
from refund_desk.outside.model.chat import Wire


def read_request(body: Wire) -> Request:
    if body.get("previous_response_id") or body.get("conversation"):
        raise ValueError("no conversation is stored here: send the whole history")
    given = body["input"]
    messages: list[Wire] = [{"role": "system", "content": body.get("instructions")}]
    for item in [{"role": "user", "content": given}] if isinstance(given, str) else given:
        if item.get("type") == "function_call":
            if messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant"})
            call = {"id": item["call_id"], "function": item}
            messages[-1].setdefault("tool_calls", []).append(call)
        elif item.get("type") == "function_call_output":
            result = {"tool_call_id": item["call_id"], "content": item["output"]}
            messages.append({"role": "tool", **result})
        elif "role" in item:
            messages.append(item)
    return chat.read_request(
        {
            "messages": messages,
            "tools": [{"function": t} for t in body.get("tools") or () if t["type"] == "function"],
            "response_format": {"json_schema": (body.get("text") or {}).get("format") or {}},
        }
    )


def whole(reply: Reply, model: str) -> Wire:
    text = {"type": "output_text", "text": reply.text, "annotations": []}
    items: list[Wire] = [{"type": "message", "role": "assistant", "content": [text]}]
    items = items if reply.text or not reply.calls else []
    items += [
        {
            "type": "function_call",
            "call_id": c.id,
            "name": c.name,
            "arguments": json.dumps(c.arguments),
        }
        for c in reply.calls
    ]
    return {
        "id": f"resp_{secrets.token_hex(8)}",
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "completed",
        "output": [item | {"id": secrets.token_hex(8), "status": "completed"} for item in items],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }


def streamed(reply: Reply, model: str) -> Iterator[str]:
    response = whole(reply, model)
    begun = response | {"status": "in_progress", "output": []}
    events: list[Wire] = [{"type": "response.created", "response": begun}]
    for index, item in enumerate(response["output"]):
        place = {"output_index": index, "item": item}
        events.append({"type": "response.output_item.added", **place})
        if item["type"] == "message":
            delta = {"item_id": item["id"], "content_index": 0, "delta": reply.text, "logprobs": []}
            events.append({"type": "response.output_text.delta", "output_index": index, **delta})
        events.append({"type": "response.output_item.done", **place})
    events.append({"type": "response.completed", "response": response})
    return (json.dumps(event | {"sequence_number": n}) for n, event in enumerate(events))
