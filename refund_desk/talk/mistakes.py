"""What is wrong with beats whose keys are each well formed."""

import re
from collections.abc import Iterator, Sequence

from refund_desk.scenarios.file import Problem
from refund_desk.talk.script import CONTROL_KEYS, Beat, View

_NEEDS: dict[View, str] = {"table": "rows", "code": "file", "image": "file", "closing": "url"}
_HEADED_BY_A_RESULT = ("pause", "run", "guards", "audit")


def mistakes_in(beats: Sequence[Beat]) -> Iterator[Problem]:
    if all(beat.key for beat in beats):
        yield Problem(("beats",), "This is required: add at least one [[beats]] without a key.")
    for index, beat in enumerate(beats):
        for key, fix in _mistakes(beat, beats[:index]):
            yield Problem(("beats", index, key), fix)


def _mistakes(beat: Beat, earlier: Sequence[Beat]) -> Iterator[tuple[str, str]]:
    if any(beat.id == other.id for other in earlier):
        yield "id", f"{beat.id} is repeated: give each its own."
    if beat.show in _HEADED_BY_A_RESULT and (beat.headline or beat.line):
        fix = "A run may end another way: put the headline and line under [beats.when.OUTCOME]."
        yield "headline", fix
    if beat.show not in _HEADED_BY_A_RESULT and not beat.headline:
        yield "headline", "This is required: add it."
    if (needed := _NEEDS.get(beat.show)) and not getattr(beat, needed):
        yield needed, "This is required: add it."
    if beat.show == "remove" and beat.architecture != "separated":
        yield "architecture", 'Only separated duties has safeguards to remove: write "separated".'
    if beat.url and not re.fullmatch(r"(?i)https?://\S+", beat.url):
        yield "url", "Write an address that starts with http:// or https:// and has no spaces."
    taken = CONTROL_KEYS + "".join(other.key for other in earlier)
    if beat.key and (beat.key in taken or not re.fullmatch("[a-z]", beat.key)):
        yield "key", f"Use one letter that is not taken. These are: {', '.join(taken)}."
