"""One visitor's drafts. They outlast a change of scenario or page, and a refresh."""

from dataclasses import dataclass, field
from typing import Self

from refund_desk.base.belongings import kept_by
from refund_desk.base.limits import Refused
from refund_desk.editor.draft import Draft, remarked
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scenarios.bundled import STORY, name_in, twin_of
from refund_desk.scenarios.file import scenario_from
from refund_desk.scenarios.library import Library, Owner
from refund_desk.scenarios.translated import reworded

MAX_DRAFTS = 30


@dataclass(frozen=True)
class Removed:
    name: str
    draft: Draft
    file_too: bool


@dataclass
class _Memory:
    chosen: str = STORY
    language: str = "en"  # of the bundled scenarios on offer
    drafts: dict[str, Draft] = field(default_factory=dict)  # by entry name, or else by their key
    removed: Removed | None = None


@dataclass(frozen=True)
class Workbench:
    library: Library
    _memory: _Memory

    @classmethod
    def of(cls, visitor: Owner) -> Self:
        return cls(Library.of(visitor), kept_by(visitor, _Memory()))

    @property
    def chosen(self) -> str:
        return self._memory.chosen

    @property
    def removed(self) -> Removed | None:
        """What `undo` would bring back."""
        return self._memory.removed

    def current(self) -> Draft:
        """The chosen draft. One with nothing unsaved follows its file."""
        draft, entry = self._memory.drafts.get(self.chosen), self.library.entry(self.chosen)
        if draft and (draft.unsaved or draft.origin == entry):
            return draft
        if entry is None:
            self._memory.chosen = name_in(STORY, self._memory.language)
            return self.current()
        return self._put(self.chosen, Draft(entry.scenario, entry))

    def labels(self) -> dict[str, str]:
        """Every choice by name. No two are alike."""
        drafts = {name: draft for name, draft in self._memory.drafts.items() if draft.unsaved}
        entries = {
            entry.scenario.name: entry for entry in self.library.entries(self._memory.language)
        }
        if self.chosen not in drafts and (entry := self.library.entry(self.chosen)):
            entries.setdefault(self.chosen, entry)  # it may be in the other language
        fileless = enumerate((name for name in drafts if name not in entries), start=1)
        labels = {name: f"{drafts[name].title} · draft {n}" for n, name in fileless}
        for name, entry in entries.items():
            edited = " · unsaved changes" if name in drafts and name != self.chosen else ""
            labels[name] = f"{entry.scenario.title} · {name}{edited}"
        return labels

    def choose(self, name: str) -> None:
        if name not in self._memory.drafts:
            self._make_room()
        self._memory.chosen = name

    def offer_in(self, language: str) -> None:
        """An unedited bundled scenario gives way to its twin. An edited one stays as a draft."""
        if language != self._memory.language:
            self._memory.language = language
            if not self.current().unsaved and (twin := twin_of(self.chosen, language)):
                self.choose(twin.name)

    def open(self, draft: Draft) -> None:
        self._make_room()
        self._put(draft.key, draft)

    def new(self) -> None:
        """At the same desk as the draft that is open."""
        desk, kind = self.current().desk, self.current().kind
        first = kind.spare_ids.format(1)
        turn = {
            "says": kind.say("Has my return for {id} arrived?", id=first),
            "wants_status": first,
        }
        data = {"desk": desk, "title": "New scenario", kind.table: [{"id": first}], "turns": [turn]}
        self.open(Draft(reworded(scenario_from(data, "new"), self._memory.language)))

    def scenario(self) -> AnyScenario:
        """The chosen draft, never under the name and title of a file that it differs from."""
        draft = self.current()
        if draft.origin and not draft.unsaved:
            return draft.origin.scenario
        scenario = draft.scenario()
        if draft.origin and draft.origin.source != "saved" and scenario.title == draft.first_title:
            return scenario.model_copy(update={"title": remarked(scenario.title, "edited")})
        return scenario

    def save(self) -> None:
        draft = self.current()
        if draft.origin and draft.origin.source == "saved" and not draft.unsaved:
            return  # writing it again would only lose the file's comments
        entry = self.library.save(self.scenario(), over=draft.origin)
        self._memory.drafts.pop(self.chosen, None)
        draft.about.values["title"] = draft.first_title = entry.scenario.title
        draft.rebase(entry)
        self._put(entry.scenario.name, draft)

    def discard(self, draft: Draft) -> None:
        """Drop what is unsaved, and leave the file alone."""
        if draft is self.current() and draft.unsaved:
            self._remove(draft, file_too=False)

    def delete(self, draft: Draft) -> None:
        """Takes the draft that was on screen, so that a second click finds it gone."""
        if draft is self.current():
            self.library.delete(draft.origin)
            self._remove(draft, file_too=True)

    def undo(self) -> None:
        """Bring back what was last discarded or deleted, with whatever was typed in it."""
        if (removed := self.removed) is None:
            return
        name, draft = removed.name, removed.draft
        if removed.file_too and draft.origin:
            entry = self.library.undo_delete(draft.origin)
            name, draft.origin = entry.scenario.name, entry
        if (newer := self._memory.drafts.get(name)) and newer.unsaved:
            self._put(newer.key, newer).origin = None  # typed since, so it is kept as well
        self._put(name, draft)
        self._memory.removed = None

    def _put(self, name: str, draft: Draft) -> Draft:
        self._memory.drafts[name], self._memory.chosen = draft, name
        return draft

    def _remove(self, draft: Draft, *, file_too: bool) -> None:
        self._memory.removed = Removed(self.chosen, draft, file_too)
        self._memory.drafts.pop(self.chosen, None)

    def _make_room(self) -> None:
        unsaved = {name: draft for name, draft in self._memory.drafts.items() if draft.unsaved}
        if len(unsaved) >= MAX_DRAFTS:
            raise Refused(f"You have {MAX_DRAFTS} unsaved scenarios: save or discard one first.")
        if len(self._memory.drafts) >= MAX_DRAFTS:
            self._memory.drafts = unsaved
