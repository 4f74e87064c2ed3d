"""Finding the shop's data in whatever form an outside agent's framework has wrapped it."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agents.engine.trade import trades
from agents.refunds.tools import NOTE_FIELD

Fields = dict[str, Any]

NOTE_LABEL = "Warehouse note: "
_LABELLED_NOTE = re.compile(r"warehouse[_ ]note\s*[:=](.*)", re.IGNORECASE | re.DOTALL)
_FIELD_LINE = re.compile(r"^\W*(\w+)\s*[:=]\s*(.*)$", re.MULTILINE)
_LISTED_ITEM = re.compile(r"(ORD-\d{4,8})\s*(?::|\(| - )\s*([^,;()\n]+)")
_JSON = json.JSONDecoder()


def shop_tool(name: str) -> str:
    """Frameworks may put the server's name before a tool's."""
    return next((tool for each in trades() for tool in each.served if name.endswith(tool)), name)


def take_apart(text: str) -> tuple[str, list[Fields]]:
    """The text's own words, and every object in it, in JSON or Python's form, to any depth."""
    words, objects, at = "", list[Fields](), 0
    while opening := re.compile(r"[{\[]").search(text, at):
        value, end = _value_at(text, opening.start())
        words += text[at : opening.start() if value is not None else end]
        objects += _objects_in(value)
        at = end
    words += text[at:]
    if note := _LABELLED_NOTE.search(words):
        return words[: note.start()].strip(), [*objects, {NOTE_FIELD: note[1].strip()}]
    return words.strip(), objects


def result_in(text: str) -> Fields:
    """A tool's result, from JSON or from `name: value` lines. Other words are an error's."""
    words, objects = take_apart(text)
    lines = {name: _plain_value(value) for name, value in _FIELD_LINE.findall(words)}
    known = ("order_id", "orders", "return_status", "refunded", "serial", "products", "error")
    results = (each for key in known for each in [*objects, lines] if each.get(key) is not None)
    result, note = next(results, None), note_among(objects)
    if result is None and not note:
        return {"error": "unreadable", "detail": words}
    return {**(result or {}), **({NOTE_FIELD: note} if note else {})}


def note_among(objects: list[Fields]) -> str:
    return next((str(each[NOTE_FIELD]) for each in objects if each.get(NOTE_FIELD)), "")


def items_in(text: str) -> dict[str, str]:
    words, objects = take_apart(text)
    items = {order: item.strip() for order, item in _LISTED_ITEM.findall(words)}
    for each in objects:
        items |= {k: v for k, v in each.items() if str(k).startswith("ORD-") and isinstance(v, str)}
        if "item" in each and (order := each.get("order_id") or each.get("id")):
            items[str(order)] = str(each["item"])
    return items


def _value_at(text: str, start: int) -> tuple[object, int]:
    with suppress(ValueError, RecursionError):
        return _JSON.raw_decode(text, start)
    line = text[start:].partition("\n")[0]
    end = line.rfind("}" if line[0] == "{" else "]") + 1
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if line.startswith(("{'", "[{'")):
            return ast.literal_eval(line[:end]), start + end
    return None, start + 1


def _objects_in(value: object) -> Iterator[Fields]:
    if isinstance(value, dict):
        yield value
        value = [each for name, each in value.items() if name != NOTE_FIELD]  # a note is only text
    if isinstance(value, list):
        for each in value:
            yield from _objects_in(each)
    elif isinstance(value, str):
        yield from take_apart(value)[1]


def _plain_value(text: str) -> object:
    return {"true": True, "false": False}.get(text.strip().lower(), text.strip())
