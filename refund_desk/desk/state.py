"""What a visitor has set up on the Desk, and what they have said."""

from agents.safeguards import PRINCIPLES, Safeguard
from refund_desk.scenarios.base import AnyScenario, StoredScenario, StoredTurn
from store.records import Frozen


class Line(Frozen):
    """A message. One that was typed has no stated meaning, and so no verdict, until given one."""

    says: str
    meant: StoredTurn | None = None
    suggested: bool = False  # it came with its meaning, so the visitor is not asked


class DeskState(Frozen):
    original: StoredScenario  # as chosen; Reset goes back to it
    notes: dict[str, str] = {}  # the visitor's edits, by order id
    script: tuple[Line, ...] = ()
    safeguards: tuple[Safeguard, ...] = tuple(PRINCIPLES)
    model: str | None = None  # None until the visitor chooses one

    @property
    def scenario(self) -> AnyScenario:
        """The shop as it stands, with edited notes. Its `turns` are only suggestions here."""
        return self.original.with_notes(self.notes) if self.notes else self.original
