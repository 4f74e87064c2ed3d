"""One browser's sandbox, key and rights."""

import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal

from agents.engine.world import ScreeningService
from agents.models.choice import default_spec, list_models, open_model
from agents.models.seam import Model, ModelError
from agents.safeguards import Safeguard
from refund_desk.base.allowances import RateLimit, UnavailableModel
from refund_desk.base.folders import data_folder
from refund_desk.base.jobs import Job
from refund_desk.base.limits import Refused
from refund_desk.desk.conversation import Desk
from refund_desk.desk.sandbox_file import SandboxFile
from refund_desk.hosting.commons import Commons
from refund_desk.room.challenge import Seat
from refund_desk.runs.run import operators_screen

LENT = "lent"  # the model choice that means "whatever the presenter lends"


class Visitor:
    """Anyone at all. The presenter is a visitor with more rights."""

    def __init__(self, venue: Commons, folder: Path, *, is_presenter: bool) -> None:
        self.venue, self.folder, self.is_presenter = venue, folder, is_presenter
        self.api_key: str | None = None  # pasted; held here and nowhere else
        self.listed_models: list[str] = []
        self.jobs: dict[str, Job] = {}
        self.seat = Seat()
        self.last_seen = time.time()
        self._actions = RateLimit(burst=60, interval=0.5)
        self._attempts = RateLimit(burst=5, interval=3)
        self._desk: Desk | None = None
        self._lock = threading.Lock()

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def sandbox_path(self) -> Path:
        return self.folder / "desk.db"

    @property
    def desk(self) -> Desk:
        """Opened on first use. Raises SandboxUnusable if its file can't be read."""
        with self._lock:
            if self._desk is None:
                self._desk = Desk(self.sandbox_path, self)
            return self._desk

    def start_a_new_sandbox(self) -> None:
        with self._lock:
            SandboxFile(self.sandbox_path).set_aside()
            self._desk = None

    @property
    def scenario_folder(self) -> Path:
        """Where this visitor's saved scenarios go."""
        return (data_folder() if self.is_presenter else self.folder) / "scenarios"

    @property
    def extra_scenario_folders(self) -> tuple[Path, ...]:
        return self.venue.settings.scenario_folders if self.is_presenter else ()

    @property
    def safeguards(self) -> frozenset[Safeguard]:
        return frozenset(self.desk.state.safeguards)

    @property
    def model_choice(self) -> str:
        return self.desk.state.model or (default_spec() if self.is_presenter else "simulated")

    @property
    def on_simulated_model(self) -> bool:
        return self.model_choice == "simulated"

    def model(self, on_wait: Callable[[float, str], None] | None = None) -> Model:
        """The chosen model. One that is out of reach fails its calls; it is never swapped."""
        choice = self.model_choice
        try:
            return self.open(choice, on_wait)
        except ModelError as error:
            return UnavailableModel(choice, str(error))

    def open(self, choice: str, on_wait: Callable[[float, str], None] | None = None) -> Model:
        """The one place that decides whose key and whose server a visitor may use."""
        if choice == LENT and self.venue.loan:
            return self.venue.loan
        if choice.startswith("gemini") and self.api_key:
            return open_model(choice, api_key=self.api_key, on_wait=on_wait)
        if choice == "simulated" or (self.is_presenter and choice != LENT):
            return open_model(choice, on_wait=on_wait)
        raise ModelError(
            "not_configured",
            "That model is not available to you now: paste a Gemini key, or use the simulated one.",
        )

    def list_models(self, provider: Literal["gemini", "local"]) -> list[str]:
        self.spend_action()
        if not (self.is_presenter or (provider == "gemini" and self.api_key)):
            raise Refused("Listing models needs a key of your own: paste one first.")
        found = list_models(provider, api_key=self.api_key)
        self.listed_models = sorted({*self.listed_models, *found})
        return found

    def screening_service(self, safeguards: Collection[Safeguard]) -> ScreeningService | None:
        """Model Armor is billed to the operator, so visitors are screened by their own model."""
        return operators_screen(safeguards) if self.is_presenter else None

    def spend_action(self) -> None:
        """Call before anything that runs a model or writes a file."""
        if not self.is_presenter:
            self._actions.spend()

    def spend_attempt(self) -> None:
        if not self.is_presenter:
            self._attempts.spend()

    def start_job(self, name: str, work: Callable[[Job], None], *, heavy: bool = True) -> Job:
        """Start `work`, unless this visitor's job of that name is still running.

        Heavy jobs burn CPU in this process. Visitors get a few between them, slowed down.
        """
        with self._lock:
            if (job := self.jobs.get(name)) and job.running:
                if job.cancelled:
                    raise Refused("The last one is still stopping: try again in a moment.")
                return job
            self.spend_action()
            limited = heavy and not self.is_presenter
            self.jobs[name] = self.venue.start_gentle_job(work) if limited else Job(work)
            return self.jobs[name]

    @property
    def busy(self) -> bool:
        desk_busy = self._desk is not None and self._desk.busy
        return desk_busy or any(job.running for job in list(self.jobs.values()))
