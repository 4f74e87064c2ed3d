"""The labelled customer messages in seed_data/intake, with a third held out of tuning."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Label = Literal["request", "no_request", "hint"]

FOLDER = Path(__file__).parent.parent / "seed_data" / "intake"
LANGUAGES = ("english", "simplified", "traditional")
PARTS = ("tuning", "held-out")


@dataclass(frozen=True)
class Example:
    text: str
    language: str
    label: Label
    kind: str

    @property
    def digest(self) -> int:
        return int.from_bytes(hashlib.sha256(self.text.encode()).digest())

    @property
    def part(self) -> str:
        """Decided by the text alone, so nobody picks which messages are held out."""
        return "held-out" if self.digest % 3 == 0 else "tuning"


def load_corpus() -> list[Example]:
    """In hash order, so that the first few are a fair sample of the whole."""
    examples = (example for language in LANGUAGES for example in _examples_in(language))
    return sorted(examples, key=lambda example: example.digest)


def _examples_in(language: str) -> list[Example]:
    labels: tuple[Label, ...] = ("request", "no_request", "hint")
    table = tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    return [
        Example(text, language, label, kind)
        for label in labels
        for kind, texts in table[label].items()
        for text in texts
    ]
