"""The recordings on this machine: finding them, and making one as its runs finish."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

from refund_desk.base.folders import SEED_DATA, data_folder, write_atomically
from refund_desk.base.limits import Refused
from refund_desk.runs.file import MAX_EXPANDED_BYTES, SUFFIX, RunFileWriter, read_run_file
from refund_desk.runs.recording import Recording, Trial

CURRENT_SUITES = ("granite-suite", "smollm3-suite")  # made with today's prompts
BUNDLED_SUITE = CURRENT_SUITES[0]
_BUNDLED = SEED_DATA / "runs"


@dataclass(frozen=True)
class RecordingFile:
    path: Path
    bundled: bool

    @property
    def name(self) -> str:
        return self.path.stem

    def open(self) -> Recording:
        """Raises RunFileError. A file is parsed once for all visitors, until it changes."""
        try:
            stat = self.path.stat()
        except OSError:
            return read_run_file(self.path)  # which explains what is wrong
        return _read_once(self.path, stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=6)
def _read_once(path: Path, *edition: int) -> Recording:
    return read_run_file(path)


def own_folder() -> Path:
    return data_folder() / "runs"


def list_recordings(*, include_own: bool) -> list[RecordingFile]:
    """The bundled ones, current suites first, then the presenter's, if asked for. Opens none."""
    bundled = sorted(_run_files(_BUNDLED), key=lambda path: path.stem not in CURRENT_SUITES)
    own = reversed(_run_files(own_folder())) if include_own else ()
    return [RecordingFile(p, True) for p in bundled] + [RecordingFile(p, False) for p in own]


def _run_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"[!.]*{SUFFIX}") if path.is_file())


def bundled_recording(name: str) -> Recording:
    return RecordingFile(_BUNDLED / f"{name}{SUFFIX}", bundled=True).open()


def find_recording(reference: str) -> Recording:
    """A file, or the name of a bundled or saved recording."""
    if Path(reference).is_file():
        return read_run_file(Path(reference))
    for file in list_recordings(include_own=True):
        if file.name == reference:
            return file.open()
    raise Refused(
        f"There is no file or recording called {reference}: `refund-desk show` lists them."
    )


def new_recording_path(model: str) -> Path:
    """An unused name in the data folder. The time comes first, so that names sort by it."""
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{re.sub(r'[^A-Za-z0-9]+', '-', model)[:60]}"
    path, number = own_folder() / f"{stem}{SUFFIX}", 1
    while path.exists():
        number += 1
        path = own_folder() / f"{stem}-{number}{SUFFIX}"
    return path


class Recorder:
    """Collects trials. With a path, the file there is whole and current after every one."""

    def __init__(
        self, planned: int, path: Path | None = None, limit: int = MAX_EXPANDED_BYTES
    ) -> None:
        if path and path.exists():
            raise Refused(f"{path} already exists: delete it, or choose another name.")
        self.path = path
        self.recording = Recording(date.today(), planned, ())
        self._writer = RunFileWriter(self.recording.recorded, planned, limit)

    @classmethod
    def resuming(cls, planned: int, path: Path, so_far: Recording) -> "Recorder":
        """The file is left as it is until there is a trial to add."""
        recorder = cls(planned)
        recorder.recording = Recording(so_far.recorded, planned, ())
        recorder._writer = RunFileWriter(so_far.recorded, planned)
        for trial in so_far.trials:
            recorder.add(trial)
        recorder.path = path
        return recorder

    def add(self, trial: Trial) -> None:
        self._writer.add(trial)
        so_far = self.recording
        self.recording = Recording(so_far.recorded, so_far.planned, (*so_far.trials, trial))
        if self.path:
            try:
                write_atomically(self.path, self._writer.content())
            except OSError as error:
                raise Refused(
                    f"{self.path} can't be written ({error.strerror}): "
                    "check the folder and the free space."
                ) from None
