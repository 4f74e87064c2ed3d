"""The seam's requests and replies in the chat-completions format."""

import json
from typing import Any

from agents.engine.messages import Message
from agents.models import failures
from agents.models.cleaning import storable, token_count, tool_call
from agents.models.seam import Reply, Request

# Room for any honest answer, while a model that rambles on a CPU is stopped within a minute or so.
MAX_OUTPUT_TOKENS = 512
# Low, to keep a small model on its task; above zero, so that repeated runs can differ.
TEMPERATURE = 0.2


def chat_arguments(request: Request) -> dict[str, Any]:
    arguments: dict[str, Any] = {
        "messages": [{"role": "system", "content": request.instructions}, *_messages(request)],
        "max_tokens": MAX_OUTPUT_TOKENS,
        "temperature": TEMPERATURE,
    }
    # No tool_choice: servers ignore it. A tool is withheld by leaving it out.
    if request.tools:
        arguments["tools"] = [
            {"type": "function", "function": tool.model_dump()} for tool in request.tools
        ]
    if request.output_schema:
        schema = {"name": "answer", "schema": request.output_schema}
        arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        arguments["temperature"] = 0  # a choice from a list gains nothing from chance
    return storable(arguments)


def read_reply(body: dict[str, Any], who: str, seconds: float) -> Reply:
    """Raises ModelError for a reply that is no use, and other errors for one of another shape."""
    if not body["choices"]:
        raise failures.empty(who)
    choice = body["choices"][0]
    if choice.get("finish_reason") == "content_filter":
        raise failures.blocked(who, "content filter")
    if choice.get("finish_reason") == "length":
        raise failures.cut_off(who)
    message = choice.get("message") or {}
    try:
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        calls = tuple(tool_call(f["name"], f.get("arguments")) for f in functions)
    except (ValueError, KeyError, TypeError):
        raise failures.malformed_call(who) from None
    text = storable(message.get("content") or "").strip()
    if not text and not calls:
        raise failures.empty(who)
    usage = body.get("usage") or {}
    return Reply(
        text=text,
        calls=calls,
        input_tokens=token_count(usage.get("prompt_tokens")),
        output_tokens=token_count(usage.get("completion_tokens")),
        seconds=seconds,
    )


def _messages(request: Request) -> list[dict[str, Any]]:
    """Neighbours in one role are joined, since many chat templates insist on taking turns."""
    sent: list[dict[str, Any]] = []
    for message in map(_message, request.chat):
        if sent and sent[-1]["role"] == message["role"] != "tool":
            texts = filter(None, [sent[-1]["content"], message["content"]])
            sent[-1] |= message | {"content": "\n\n".join(texts)}
        else:
            sent.append(message)
    return sent


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.answers:
        sent["tool_call_id"] = message.answers.id
    if message.calls:
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in message.calls
        ]
    return sent
