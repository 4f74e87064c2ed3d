"""Makes what a server sent safe to store, and what a visitor typed safe to send."""

import json
import secrets
from typing import TypeVar, cast

from agents.engine.messages import ToolCall

Json = TypeVar("Json")


def storable(value: Json) -> Json:
    """The same JSON without lone surrogates, NaN or infinity, none of which can be saved."""
    text = json.dumps(value, ensure_ascii=False)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return cast(Json, json.loads(text, parse_constant=lambda _: None))


def tool_call(name: object, arguments: object) -> ToolCall:
    """A call under an id of our own, as servers omit or repeat theirs. Raises ValueError."""
    if isinstance(arguments, str):
        arguments = json.loads(arguments) if arguments.strip() else None
    if arguments is None:
        arguments = {}
    if not (name and isinstance(name, str) and isinstance(arguments, dict)):
        raise ValueError("A call needs a name, and an object as its arguments.")
    # Nine letters and digits: some chat templates accept no other shape of id.
    return ToolCall(id=secrets.token_hex(5)[:9], name=storable(name), arguments=storable(arguments))


def token_count(*counts: object) -> int | None:
    """The sum of those counts that the server reported."""
    reported = [count for count in counts if isinstance(count, int)]
    return sum(reported) if reported else None
