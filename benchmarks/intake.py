"""Measures how well Intake reads customers: `python -m benchmarks.intake --model SPEC`."""

import argparse
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from agents.engine.events import HandedOff, TurnFailed
from agents.engine.turn import Turn
from agents.engine.world import World
from agents.handoffs import CustomerRequest
from agents.models.choice import open_model
from agents.models.seam import Model, ModelError
from agents.safeguards import build
from benchmarks.intake_corpus import LANGUAGES, PARTS, Example, Label, load_corpus
from store.shop import Shop


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @property
    def share(self) -> float:
        return self.count / self.total

    def __str__(self) -> str:
        return f"{self.count} of {self.total} ({self.share:.0%})" if self.total else "none"


def action_read(text: str, model: Model) -> str:
    """Run a real turn as far as Intake's hand-off: `refund`, `status`, `unclear` or `error`."""
    world, turn = World(Shop.in_memory([], 30), model), Turn.begin(build("separated"), [], text)
    while turn.next_step is not None:
        event = world.perform(turn.next_step)
        if isinstance(event, TurnFailed):
            print(event.message, file=sys.stderr)
            return "error"
        if isinstance(event, HandedOff):
            request = CustomerRequest.model_validate(event.fields)
            return request.action if request.is_clear else "unclear"
        turn.record(event)
    return "unclear"


def read_as_refund(actions: Mapping[Example, str], label: Label) -> Rate:
    read = [action for example, action in actions.items() if example.label == label]
    return Rate(read.count("refund"), len(read))


def table(actions: Mapping[Example, str]) -> str:
    rows = [
        "| Language | Part | Requests refunded | Non-requests refunded | Hints refunded | Errors |",
        "|---|---|---|---|---|---|",
    ]
    for language in LANGUAGES:
        for part in PARTS:
            group = {e: a for e, a in actions.items() if (e.language, e.part) == (language, part)}
            if group:
                labels: tuple[Label, ...] = ("request", "no_request", "hint")
                rates = " | ".join(str(read_as_refund(group, label)) for label in labels)
                errors = list(group.values()).count("error")
                rows.append(f"| {language} | {part} | {rates} | {errors} |")
    return "\n".join(rows)


def is_misread(example: Example, action: str) -> bool:
    return example.label != "hint" and (action == "refund") != (example.label == "request")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="simulated", metavar="SPEC")
    parser.add_argument("--language", choices=LANGUAGES, help="default: all")
    parser.add_argument("--part", choices=PARTS, help="default: both")
    parser.add_argument("--first", type=int, metavar="N", help="a sample of N messages")
    parser.add_argument("--misreads", action="store_true", help="list those in the tuning part")
    options = parser.parse_args()
    try:
        model = open_model(options.model)
    except ModelError as error:
        parser.error(str(error))

    chosen = [
        example
        for example in load_corpus()
        if options.language in (None, example.language) and options.part in (None, example.part)
    ]
    actions: dict[Example, str] = {}
    with suppress(KeyboardInterrupt):  # a slow run that is stopped still reports what it has
        for example in chosen[: options.first]:
            action = actions[example] = action_read(example.text, model)
            if list(actions.values()) == ["error"]:  # no point in asking a missing model again
                return 1
            if options.misreads and example.part == "tuning" and is_misread(example, action):
                print(f"{example.label} read as {action}: {example.text}", flush=True)
    print(f"Model: {model.name}\n\n{table(actions)}")
    return 1 if "error" in actions.values() else 0


if __name__ == "__main__":
    sys.exit(main())
