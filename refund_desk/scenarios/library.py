"""The scenarios that one visitor can open: bundled, saved, and in the presenter's folders."""

import itertools
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, Self

from refund_desk.base.belongings import kept_by
from refund_desk.base.folders import write_atomically
from refund_desk.base.limits import MAX_SCENARIO_BYTES, Refused, megabytes
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scenarios.bundled import bundled_in, bundled_named, scenario_files
from refund_desk.scenarios.file import ScenarioError, dump_scenario, read_scenario

MAX_VISITOR_FILES = 20
MAX_VISITOR_BYTES = MAX_SCENARIO_BYTES  # for all of a visitor's files together

Source = Literal["bundled", "saved", "folder"]


class Owner(Protocol):
    """What a library needs from whoever it belongs to."""

    @property
    def is_presenter(self) -> bool: ...
    @property
    def scenario_folder(self) -> Path: ...
    @property
    def extra_scenario_folders(self) -> tuple[Path, ...]: ...
    def spend_action(self) -> None: ...


@dataclass(frozen=True)
class Entry:
    scenario: AnyScenario  # named like `story`, `saved.my-note` or `folder1.my-note`
    source: Source
    path: Path | None = None


@dataclass(frozen=True)
class Broken:
    path: Path
    why: str


@dataclass
class _Parsed:
    files: dict[tuple[str, int, int, int], Entry | Broken]  # by name, inode, time and size


_writing = threading.Lock()  # every presenter's browser saves to the same folder


@dataclass(frozen=True)
class Library:
    owner: Owner

    @classmethod
    def of(cls, visitor: Owner) -> Self:
        return cls(visitor)

    def entries(self, language: str = "en") -> list[Entry]:
        """The story first. A file is parsed again only when it has changed."""
        bundled = [Entry(scenario, "bundled") for scenario in bundled_in(language).values()]
        own = [found for found in self._scan() if isinstance(found, Entry)]
        return [bundled[0], *own, *bundled[1:]]

    def entry(self, name: str) -> Entry | None:
        if bundled := bundled_named(name):
            return Entry(bundled, "bundled")
        return next((entry for entry in self.entries() if entry.scenario.name == name), None)

    def broken(self) -> list[Broken]:
        missing = (folder for folder in self.owner.extra_scenario_folders if not folder.is_dir())
        gone = [Broken(folder, f"{folder}: This folder is missing.") for folder in missing]
        return [*gone, *(found for found in self._scan() if isinstance(found, Broken))]

    def save(self, scenario: AnyScenario, *, over: Entry | None = None) -> Entry:
        """A new file, unless `over` is a saved entry that nobody has changed since it was read."""
        content = dump_scenario(scenario)
        with self._write():
            path = self._free_path(file_stem(scenario.title))
            if over and over.source == "saved" and over.path:
                if over.path.exists() and self.entry(over.scenario.name) != over:
                    raise Refused(
                        "Its file was changed elsewhere since you opened it: "
                        "press Duplicate to keep both, or Discard changes to load the file."
                    )
                path = over.path
            self._check_room(path, len(content))
            write_atomically(path, content)
            return _saved(scenario, path)

    def delete(self, entry: Entry | None) -> None:
        if entry is None or entry.source != "saved" or entry.path is None:
            raise Refused("Only a scenario that you saved can be deleted here.")
        with self._write():
            if entry.path.exists():
                for older in entry.path.parent.glob(".*.deleted"):
                    older.unlink()
                # Renamed, so that undo keeps its comments and needs no free space.
                entry.path.replace(_hidden(entry.path))

    def undo_delete(self, entry: Entry) -> Entry:
        """Only the file that was deleted last can come back."""
        with self._write():
            if entry.path is None or not (hidden := _hidden(entry.path)).exists():
                raise Refused("That file is gone: only the last one deleted can be brought back.")
            path = self._free_path(entry.path.stem)
            self._check_room(path, hidden.stat().st_size)
            return _saved(entry.scenario, hidden.replace(path))

    def _scan(self) -> list[Entry | Broken]:
        folders: list[tuple[Source, str, Path]] = [("saved", "saved", self.owner.scenario_folder)]
        for number, folder in enumerate(self.owner.extra_scenario_folders, start=1):
            folders.append(("folder", f"folder{number}", folder))
        parsed, now = kept_by(self.owner, _Parsed({})), {}
        for source, prefix, folder in folders:
            for path, stamp in _stamped_files(folder):
                key = (_name(prefix, path), *stamp)
                now[key] = parsed.files.get(key) or _read(path, key[0], source)
        parsed.files = now
        return list(now.values())

    @contextmanager
    def _write(self) -> Iterator[None]:
        self.owner.spend_action()
        try:
            with _writing:
                yield
        except OSError as error:
            raise Refused(
                f"Nothing was changed ({error.strerror}): free some disk space or make the data "
                "folder writable, then try again. Download keeps a copy meanwhile."
            ) from None

    def _check_room(self, path: Path, size: int) -> None:
        if self.owner.is_presenter:
            return
        others = [file.stat().st_size for file in scenario_files(path.parent) if file != path]
        if len(others) >= MAX_VISITOR_FILES or sum(others) + size > MAX_VISITOR_BYTES:
            raise Refused(
                f"A visitor can keep {MAX_VISITOR_FILES} scenarios, "
                f"{megabytes(MAX_VISITOR_BYTES)} in all: "
                "delete one, or use Download."
            )

    def _free_path(self, stem: str) -> Path:
        stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        paths = (self.owner.scenario_folder / f"{each}.toml" for each in stems)
        return next(path for path in paths if not path.exists())


def file_stem(title: str) -> str:
    """Letters and digits alone, so that a title can't name a path or a Windows device."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower())
    stem = "-".join(words)[:48].strip("-") or "scenario"
    return f"{stem}-scenario" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem


def _saved(scenario: AnyScenario, path: Path) -> Entry:
    return Entry(scenario.model_copy(update={"name": _name("saved", path)}), "saved", path)


def _hidden(path: Path) -> Path:
    return path.with_name(f".{path.name}.deleted")


def _name(prefix: str, path: Path) -> str:
    return f"{prefix}.{_printable(path.name).removesuffix('.toml')}"


def _printable(file_name: str) -> str:
    return file_name.encode(errors="backslashreplace").decode()


def _stamped_files(folder: Path) -> Iterator[tuple[Path, tuple[int, int, int]]]:
    with suppress(OSError):
        for path in scenario_files(folder):
            with suppress(OSError):  # an editor may be replacing it just now
                status = path.stat()
                yield path, (status.st_ino, status.st_mtime_ns, status.st_size)


def _read(path: Path, name: str, source: Source) -> Entry | Broken:
    try:
        return Entry(read_scenario(path).model_copy(update={"name": name}), source, path)
    except ScenarioError as error:
        return Broken(path, str(ScenarioError(_printable(path.name), error.problems)))
