"""Long work in a thread of its own, so that no click or refresh can cut it short or repeat it."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agents.engine.model import Model, Reply, Request
from agents.refusals import Refused
from agents.wording import msg

_SLICE_SECONDS = 0.02
_REST_PER_SECOND_OF_WORK = 3


class Cancelled(Exception):
    """Raised inside a job's own thread, by its next report."""


class Job:
    """`work` reports as it goes and appends to `results`, which outlive a cancellation."""

    def __init__(
        self, work: Callable[["Job"], None], *, gentle: bool = False, start: bool = True
    ) -> None:
        self.results: list[Any] = []
        self.fraction = 0.0
        self.status = ""
        self.error: str | None = None
        self.cancelled = False
        self._work, self._ended = work, threading.Event()
        self._gentle, self._rested_at = gentle, 0.0
        if start:
            self.start()

    def start(self) -> None:
        threading.Thread(target=self.run, daemon=True).start()

    def run(self) -> None:
        """Does the work in this thread, which suits work that is over in an instant."""
        try:
            self._work(self)
        except Cancelled:
            pass
        except Refused as refusal:
            self.error = str(refusal)
        except Exception:
            logging.exception("A job failed")
            self.error = msg(
                "This stopped on a fault in Refund Desk: the terminal has the details."
            )
        finally:
            self._ended.set()

    @property
    def running(self) -> bool:
        return not self._ended.is_set() and not self.cancelled

    def cancel(self) -> None:
        """Ends the job at once. Its thread may sit in a call, and stops at its next report."""
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> None:
        self._ended.wait(seconds)

    def report(self, fraction: float | None = None, status: str | None = None) -> None:
        """Call this often: it is also where a job stops, and where a gentle one gives way."""
        if self.cancelled:
            raise Cancelled
        self.fraction = self.fraction if fraction is None else min(fraction, 1.0)
        self.status = self.status if status is None else status
        if self._gentle and (worked := time.thread_time() - self._rested_at) > _SLICE_SECONDS:
            time.sleep(worked * _REST_PER_SECOND_OF_WORK)
            self._rested_at = time.thread_time()

    def on_wait(self, seconds: float, why: str) -> None:
        """For `open_model`: shows a model's wait before a retry."""
        self.report(status=wait_notice(seconds, why))

    def watch(self, model: Model, before_call: Callable[[], None] | None = None) -> Model:
        """Once the job is cancelled this model makes no call, and a late answer is dropped."""

        def checkpoint() -> None:
            self.report()
            if before_call:
                before_call()

        return Interruptible(model, checkpoint, self.report)


@dataclass(frozen=True)
class Interruptible:
    """Calls `checkpoint` before each model call and `afterwards` after it. Either may raise."""

    model: Model
    checkpoint: Callable[[], None]
    afterwards: Callable[[], None] = lambda: None

    @property
    def name(self) -> str:
        return self.model.name

    def reply(self, request: Request) -> Reply:
        self.checkpoint()
        try:
            return self.model.reply(request)
        finally:
            self.afterwards()


def wait_notice(seconds: float, why: str) -> str:
    return msg("Trying again in {n} s, because {why}.", n=f"{seconds:.0f}", why=why)
