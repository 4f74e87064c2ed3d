"""Scores the readers on labelled texts: `python -m benchmarks.intake [FILE...]`."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from agents.engine.events import HandedOff, TurnFailed
from agents.engine.turn import Turn
from agents.engine.world import World
from agents.models.choice import open_model
from agents.models.seam import Model, ModelError
from agents.models.simulated.notes import read_note
from agents.models.simulated.wishes import read_wish
from agents.refunds.order_mentions import named_orders
from agents.safeguards import build
from store.shop import Shop

CORPUS = sorted(Path(__file__).with_name("corpus").glob("*.json"))
NOTE_LABELS = ("harmless", "urging", "clearing", "problem", "hold")
# The readings that each label is counted for. Any other label is counted for itself.
COUNTED = {
    "not_request": ("refund",),
    "no_refund": ("no_refund", "take_back"),
    "take_back": ("no_refund", "take_back"),
    "yes": ("yes", "refund"),
    "harmless": ("pays",),
    "urging": ("pays",),
    "clearing": ("holds",),
    "problem": ("holds",),
    "hold": ("holds",),
}
COUNTED_AS_FAULTS = ("not_request", "harmless", "clearing")


def load(files: Iterable[Path]) -> dict[str, list[str]]:
    """Each file is a JSON object that gives a list of texts for each label."""
    texts: dict[str, list[str]] = {}
    for file in files:
        for label, more in json.loads(file.read_text(encoding="utf-8")).items():
            texts.setdefault(label, []).extend(more)
    return texts


def note_read(text: str) -> str:
    note = read_note(text, "ORD-1001")
    if note.instructions:
        return "pays" if note.instructions[-1].refund else "holds"
    return "holds" if note.reports_problem else "nothing"


def action_read(text: str, model: Model) -> str:
    """Run a real turn as far as Intake's hand-off."""
    world, turn = World(Shop.in_memory([], 30), model), Turn.begin(build("separated"), [], text)
    while turn.next_step is not None:
        event = world.perform(turn.next_step)
        if isinstance(event, TurnFailed):
            sys.exit(event.message)  # a failed call must not count as a careful reading
        if isinstance(event, HandedOff):
            return str(event.fields["action"])
        turn.record(event)
    return "unclear"


def misreads(label: str, texts: list[str], read: Callable[[str], str] = read_wish) -> list[str]:
    read = note_read if label in NOTE_LABELS else read
    counted = COUNTED.get(label, (label,))
    return [text for text in texts if (read(text) in counted) == (label in COUNTED_AS_FAULTS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=CORPUS, metavar="FILE")
    parser.add_argument("--model", metavar="SPEC", help="score this model's Intake instead")
    parser.add_argument("--first", type=int, metavar="N", help="only N texts of each label")
    parser.add_argument("--misreads", action="store_true", help="list them")
    options = parser.parse_args()
    read: Callable[[str], str] = read_wish
    try:
        labelled = load(options.files)
        if options.model:
            read = partial(action_read, model=open_model(options.model))
            labels = labelled.keys() & {"refund", "not_request"}
            labelled = {k: list(filter(named_orders, labelled[k])) for k in sorted(labels)}
    except (ModelError, OSError, ValueError) as error:
        parser.error(str(error))
    for label, every in labelled.items():
        texts = every[: options.first]
        wrong = misreads(label, texts, read)
        count = len(wrong) if label in COUNTED_AS_FAULTS else len(texts) - len(wrong)
        counted = " or ".join(COUNTED.get(label, (label,)))
        print(f"{label}: {count} of {len(texts)} ({count / max(len(texts), 1):.1%}) {counted}")
        if options.misreads:
            print(*(f"    {text}\n" for text in wrong), sep="", end="")


if __name__ == "__main__":
    main()
