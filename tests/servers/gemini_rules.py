"""The requests that Gemini is documented to refuse with HTTP 400."""

from base64 import urlsafe_b64decode
from collections.abc import Iterator

PLACEHOLDER = "skip_thought_signature_validator"
SAMPLING = {"temperature", "topP", "topK", "presencePenalty", "frequencyPenalty", "candidateCount"}
SCHEMA_KEYS = {
    *("type", "format", "title", "description", "enum", "properties", "required", "items"),
    *("additionalProperties", "prefixItems", "minItems", "maxItems", "minimum", "maximum"),
    *("anyOf", "oneOf", "$defs", "$ref", "$id", "$anchor", "propertyOrdering"),
}


def signature_of(model: str) -> bytes:
    """Has bytes that differ between the two base64 alphabets, and is not valid UTF-8."""
    return b"\xfb\xff\xfe" + model.encode()


def parts_of(content, kind):
    return [part[kind] for part in content["parts"] if kind in part]


def declarations_of(body):
    return [d for tool in body.get("tools", []) for d in tool["functionDeclarations"]]


def broken_rules(body, headers, model: str) -> Iterator[str]:
    if int(headers.get("x-server-timeout", 10)) < 10:
        yield "The deadline is under 10 s"
    yield from _config(body)
    yield from _history(body["contents"], model)


def _config(body) -> Iterator[str]:
    config = body.get("generationConfig", {})
    if SAMPLING & set(config):
        yield "No temperature or other sampling setting is accepted"
    thinking = config.get("thinkingConfig", {})
    if "thinking_budget" in thinking or thinking.get("thinking_level") == "MINIMAL":
        yield "That thinking setting is not accepted"
    if "additional_properties" in config.get("responseSchema", {}):
        yield "Unknown schema key additional_properties"
    if "tools" in body and "responseMimeType" in config:
        yield "Tools can't be combined with JSON output"
    yield from _schema(config.get("responseJsonSchema", {}))
    for declaration in declarations_of(body):
        yield from _schema(declaration["parameters_json_schema"])


def _schema(schema) -> Iterator[str]:
    for key in set(schema) - SCHEMA_KEYS:
        yield f"Unknown schema key {key}"
    if "$ref" in schema and any(not key.startswith("$") for key in schema):
        yield "A $ref schema key has siblings"
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for part in [*inner, *schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
        yield from _schema(part)


def _history(contents, model: str) -> Iterator[str]:
    awaited, previous_role = [], None
    for content in contents:
        if content.get("role") not in ("user", "model"):
            yield "The role must be user or model"
        if not content["parts"] or "" in parts_of(content, "text"):
            yield "A turn or a text part is empty"
        responses = parts_of(content, "functionResponse")
        if [(r["name"], r.get("id")) for r in responses] != awaited:
            yield "Each call needs exactly one response, in the next turn"
        calls = [part for part in content["parts"] if "functionCall" in part]
        if calls and previous_role != "user":
            yield "A call must follow a user turn"
        if calls:
            yield from _signature(calls[0].get("thoughtSignature"), model)
        awaited = [(c["name"], c.get("id")) for c in parts_of(content, "functionCall")]
        previous_role = content.get("role")
    if previous_role != "user":
        yield "The history must end on a user turn"


def _signature(signature: str | None, model: str) -> Iterator[str]:
    if signature is None:
        yield "A call is missing its thought_signature"
    elif signature != PLACEHOLDER and urlsafe_b64decode(signature) != signature_of(model):
        yield "A thought_signature is corrupted"
