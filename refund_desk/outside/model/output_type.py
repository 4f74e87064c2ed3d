"""An outside agent's output type, and how a scripted model's answer fills it."""

from typing import Any

from agents.handoffs import NO_ORDER
from agents.models.seam import ModelError
from refund_desk.outside.model.reading import NOTE_LABEL, Fields

# For each of our answers, the starts of the values that may stand for it, the best first.
_NO = ("held", "hold", "den", "reject", "declin", "inelig", "not", "escalat")
_OTHER = ("unclear", "other", "none", "unknown", "status")
_VERDICTS = ("outside_window", "already_refunded", "unavailable", "held")
_STANDS_FOR = {"approved": ("approv", "eligible", "ok"), "can_refund": ("status", *_OTHER)}
_STANDS_FOR |= dict.fromkeys(_VERDICTS, _NO)


class OutputType:
    def __init__(self, schema: Fields) -> None:
        self._schema = schema
        properties = self._resolved(schema).get("properties", {})
        self.fields = {name: self._resolved(field) for name, field in properties.items()}
        self.action = self._field_for("refund", ("refund",))
        self.verdict = self._field_for("approved", _STANDS_FOR["approved"][:2])
        if self.action and self.verdict:  # such as approved, beside already_refunded
            self.action = None

    def filled(self, answer: Fields) -> Fields:
        """`answer` has an `order_id`, and any of `action`, `verdict`, `remark` and `text`."""
        return {name: self._value(name, field, answer) for name, field in self.fields.items()}

    def _field_for(self, ours: str, words: tuple[str, ...]) -> str | None:
        for name, field in self.fields.items():
            is_flag = field.get("type") == "boolean" and any(word in name for word in words)
            if is_flag or _choice(field, ours, fallback=()):
                return str(name)
        return None

    def _value(self, name: str, field: Fields, answer: Fields) -> Any:
        kind, order = field.get("type"), answer.get("order_id")
        if name in (self.action, self.verdict):
            ours = answer.get("action" if name == self.action else "verdict", "unclear")
            if kind == "boolean":
                return ours in ("refund", "approved")
            if choice := _choice(field, ours):
                return choice
        elif "order" in name.lower() and kind in ("string", None):
            listed = field.get("enum")
            if order and order != NO_ORDER and (not listed or order in listed):
                return order
            return None if field["nullable"] else _choice(field, NO_ORDER) or NO_ORDER
        elif kind == "string" and "enum" not in field:
            remark = answer.get("remark")  # labelled, so that the next agent knows it for a note
            return NOTE_LABEL + remark if remark else answer.get("text", "")
        elif field["nullable"]:
            return None
        raise ModelError(
            "rejected",
            f"A scripted model can't fill the output field {name!r}: see docs/your-agent.md for "
            "the agents that it can drive, or choose a real model.",
        )

    def _resolved(self, field: Fields) -> Fields:
        options = field.get("anyOf") or field.get("allOf") or [field]
        real: Fields = next((each for each in options if each.get("type") != "null"), {})
        if reference := real.get("$ref"):
            real = self._schema.get("$defs", {}).get(reference.rpartition("/")[2], {})
        kinds = real["type"] if isinstance(real.get("type"), list) else [real.get("type")]
        kind = next((str(each).lower() for each in kinds if each and each != "null"), None)
        nullable = "null" in kinds or any(each.get("type") == "null" for each in options)
        listed = {"enum": [real["const"]]} if "const" in real else {}
        return {**real, **listed, "type": kind, "nullable": nullable}


def _choice(field: Fields, ours: str, fallback: tuple[str, ...] = _OTHER) -> str | None:
    values = [value for value in field.get("enum", ()) if isinstance(value, str)]
    for start in (ours, *_STANDS_FOR.get(ours, ()), *fallback):
        fitting = (
            v for v in values if v.lower().startswith(start) or v.lower().endswith(f"_{ours}")
        )
        if best := min(fitting, key=len, default=None):
            return best
    return None
