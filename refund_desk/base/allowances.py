"""What a visitor may use up: actions per second, and calls to a model that was lent."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from agents.models.seam import Model, ModelError, Reply, Request
from refund_desk.base.limits import Refused


class RateLimit:
    """Allows a burst, then one action every `interval` seconds."""

    def __init__(
        self, burst: int, interval: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._slack, self._interval, self._clock = (burst - 1) * interval, interval, clock
        self._due = clock()
        self._lock = threading.Lock()

    def spend(self) -> None:
        with self._lock:
            now = self._clock()
            if (wait := self._due - self._slack - now) > 0:
                raise Refused(f"That was a little fast: try again in {wait + 0.5:.0f} s.")
            self._due = max(self._due, now) + self._interval


class Loan:
    """The presenter's model, lent to every visitor for a fixed number of calls in all."""

    def __init__(self, model: Model, budget: int) -> None:
        self.name, self.budget, self.calls_left = model.name, budget, budget
        self._model = model
        self._lock = threading.Lock()

    def reply(self, request: Request) -> Reply:
        with self._lock:
            if self.calls_left <= 0:
                spent = "The presenter's budget of calls is spent: switch to the simulated model."
                raise ModelError("quota_spent", spent)
            self.calls_left -= 1
        return self._model.reply(request)

    def end(self) -> None:
        with self._lock:
            self.calls_left = 0


@dataclass(frozen=True)
class UnavailableModel:
    """Stands in for a model that can't be opened, so that the turn fails with the reason."""

    name: str
    why: str

    def reply(self, request: Request) -> Reply:
        raise ModelError("not_configured", self.why)
