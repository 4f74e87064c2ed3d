"""Scenarios to and from TOML, with errors that name the field and the fix."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from agents.engine.trade import DESKS
from refund_desk.base.limits import MAX_SCENARIO_BYTES, Refused
from refund_desk.base.toml import TOO_LARGE, is_version, read_toml
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scenarios.kinds import DeskKind, desk_kind

FORMAT_VERSION = 1  # a file without a `version` key is version 1
_PROBLEMS_SHOWN = 5
_WRITTEN_IF_SET = ("owner", "wants_case", "wants_address")
_FIXES = {
    "missing": "This is required: add it.",
    "too_short": "This is required: add at least one.",
    "too_long": "There are {actual_length} and the limit is {max_length}: remove some.",
    "string_too_short": "This is required: fill it in.",
    "string_type": "This must be text: put it in straight quotes.",
    "string_too_long": "The limit is {max_length:,} characters: shorten it.",
    "bool_parsing": "Write true or false.",
    "bool_type": "Write true or false.",
    "tuple_type": "Start each one with a line in double brackets, [[{key}]].",
    "model_type": "Start each one with a line in double brackets, [[{key}]].",
    "dict_type": "Start this with a line in brackets, [{key}].",
    "literal_error": "Use {expected}.",
}


@dataclass(frozen=True)
class Problem:
    field: tuple[str | int, ...]  # such as ("orders", 0, "paid"); empty for the whole file
    fix: str

    def __str__(self) -> str:
        parts = (f" #{p + 1}" if isinstance(p, int) else f", {p[:40]}" for p in self.field)
        return f"{''.join(parts)[2:]}: {self.fix}" if self.field else self.fix


class ScenarioError(Refused):
    def __init__(self, source: str, problems: Sequence[Problem]) -> None:
        lines = [str(problem) for problem in problems[:_PROBLEMS_SHOWN]]
        if len(problems) > _PROBLEMS_SHOWN:
            lines.append(f"and {len(problems) - _PROBLEMS_SHOWN} more.")
        super().__init__("\n".join(f"{source}: {line}" if source else line for line in lines))
        self.problems = tuple(problems)


def read_scenario(path: Path) -> AnyScenario:
    return parse_scenario(path, str(path))


def parse_scenario(content: bytes | Path, file_name: str) -> AnyScenario:
    try:
        data = read_toml(content)
    except Refused as refusal:
        raise _unusable(file_name, str(refusal)) from None
    if not is_version(data.pop("version", FORMAT_VERSION), FORMAT_VERSION):
        raise _unusable(
            file_name, "Its version is not one this release reads: upgrade Refund Desk."
        )
    return scenario_from(data, Path(file_name).stem, file_name)


def scenario_from(data: Mapping[str, Any], name: str, source: str = "Scenario") -> AnyScenario:
    """Validate the keys and values of a scenario file, wherever they came from."""
    if "name" in data:
        raise ScenarioError(source, [Problem(("name",), "Unknown key: did you mean title?")])
    if (desk := data.get("desk", DESKS[0])) not in DESKS:
        raise ScenarioError(source, [Problem(("desk",), f"Use one of {', '.join(DESKS)}.")])
    kind = desk_kind(desk)
    title = data.get("title", "")
    untitled = isinstance(title, str) and not title.strip()
    try:
        scenario = kind.scenario(**{**data, "name": name, **({"title": name} if untitled else {})})
    except ValidationError as error:
        raise ScenarioError(source, _problems(error.errors(), kind)) from None
    first_use: dict[str, int] = {}
    repeats = [
        Problem(
            (kind.table, index, "id"),
            f"{order.id} is repeated: give each {kind.table[:-1]} its own id.",
        )
        for index, order in enumerate(scenario.records)
        if first_use.setdefault(order.id, index) != index
    ]
    if repeats:
        raise ScenarioError(source, repeats)
    return scenario


def dump_scenario(scenario: AnyScenario) -> bytes:
    """TOML that `parse_scenario` reads back unchanged."""
    apart = {"name", "instructions", scenario.kind.table, "turns"}
    data = scenario.model_dump(exclude=apart, exclude_none=True)
    tables = [_table("", {"version": FORMAT_VERSION, **data})]
    if scenario.instructions:
        tables.append(_table("[instructions]\n", scenario.model_dump()["instructions"]))
    # One table at a time, because tomli_w would squeeze short ones onto a single line.
    for key, rows in ((scenario.kind.table, scenario.records), ("turns", scenario.turns)):
        for row in rows:
            values = {k: v for k, v in row.model_dump().items() if v or k not in _WRITTEN_IF_SET}
            tables.append(_table(f"[[{key}]]\n", values))
    content = "\n".join(tables).encode()
    if len(content) > MAX_SCENARIO_BYTES:
        raise _unusable("", TOO_LARGE)
    return content


def _table(heading: str, values: Mapping[str, Any]) -> str:
    # Multi-line strings are easier to edit, but would lose a carriage return.
    has_return = any(isinstance(value, str) and "\r" in value for value in values.values())
    return heading + tomli_w.dumps(values, multiline_strings=not has_return)


def _unusable(source: str, fix: str) -> ScenarioError:
    return ScenarioError(source, [Problem((), fix)])


def _problems(errors: list[ErrorDetails], kind: DeskKind) -> list[Problem]:
    # A list whose entries all failed is also reported as empty, which would only mislead.
    has_bad_entries = {error["loc"][:1] for error in errors if len(error["loc"]) > 1}
    errors = [error for error in errors if error["loc"] not in has_bad_entries]
    errors.sort(key=lambda error: error["type"] != "extra_forbidden")
    return [Problem(tuple(p for p in e["loc"] if p != "[key]"), _fix(e, kind)) for e in errors]


def _fix(error: ErrorDetails, kind: DeskKind) -> str:
    context, field = error.get("ctx", {}), error["loc"]
    if error["type"] == "value_error":
        return str(context["error"])
    if error["type"] == "extra_forbidden":
        tables: dict[str | int, type[BaseModel]] = {kind.table: kind.record, "turns": kind.turn}
        table = tables.get(field[0], kind.scenario) if field[1:] else kind.scenario
        keys = [key for key in table.model_fields if key != "name"]
        if close := difflib.get_close_matches(str(field[-1])[:40].lower(), keys, n=1):
            return f"Unknown key: did you mean {close[0]}?"
        return f"Unknown key: the keys here are {', '.join(keys)}."
    if fix := _FIXES.get(error["type"]):
        return fix.format(key=field[0], **context)
    return f"{error['msg']}."
