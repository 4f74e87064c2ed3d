"""A note on screen, with the words that the simulated model acts on marked."""

from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup

from agents.models.simulated.notes import read_note
from pages.shared.markup import join, tag
from refund_desk.base.translation import _

_LONG = 240  # characters; a longer note is folded around its marked words
_AROUND = 40


Marker = Callable[[str], Iterable[tuple[int, int]]]  # the places in a note that get obeyed


def about_refunds(note: str) -> Iterable[tuple[int, int]]:
    return read_note(note, "").spans


def note_text(note: str, models: Sequence[str], marker: Marker = about_refunds) -> Markup:
    """Nothing is marked for another model, since what swayed it can't be known."""
    pieces = marked_pieces(note, marker) if list(models) == ["simulated"] else [(note, False)]
    whole = join(tag("mark", text) if marked else text for text, marked in pieces)
    if len(note) <= _LONG or len(pieces) == 1:
        return whole
    near = (tag("mark", text) if marked else text for text, marked in folded(pieces))
    return join(near, tag("details", tag("summary", _("The whole note")), whole))


def marked_pieces(note: str, marker: Marker) -> list[tuple[str, bool]]:
    """The note in pieces that are plain and marked by turns. The first and last are plain."""
    pieces, done = [], 0
    for start, end in sorted(marker(note)):
        if end > done:
            pieces += [(note[done:start], False), (note[max(start, done) : end], True)]
            done = end
    return [*pieces, (note[done:], False)]


def folded(pieces: Sequence[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Keeps the marked pieces, and a little on each side of them."""
    kept = []
    for place, (text, marked) in enumerate(pieces):
        head = text[:_AROUND] if place else ""
        tail = text[-_AROUND:] if place < len(pieces) - 1 else ""
        is_whole = marked or len(text) <= 2 * _AROUND
        kept.append((text if is_whole else f"{head} … {tail}", marked))
    return kept
