"""One browser's sandbox, jobs and choice of model, and what it may use."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from agents.engine.model import Model, ModelError, Reply, Request
from agents.engine.world import ScreeningService
from agents.models.choice import SCRIPTED, default_spec, list_models, open_model
from agents.refusals import Refused
from agents.safeguards import Safeguard
from agents.wording import msg
from refund_desk.base.allowances import RateLimit
from refund_desk.base.folders import data_folder
from refund_desk.base.jobs import Job
from refund_desk.desk.conversation import Conversation
from refund_desk.desk.sandbox_file import SandboxFile
from refund_desk.room.lending import Loan
from refund_desk.runs.run import IsolationKind, operators_screen
from refund_desk.sessions.shared_state import SharedState

LENT = "lent"  # an older sandbox may hold this as its choice of model


@dataclass(frozen=True)
class UnavailableModel:
    """Stands in for a model that can't be opened, so that the turn fails with the reason."""

    name: str
    why: str

    def reply(self, request: Request) -> Reply:
        raise ModelError("not_configured", self.why)


class Visitor:
    """Anyone at all. The presenter is a visitor with more rights.

    Each right is checked when it is used, since a tab outlives the rights that it was drawn with.
    """

    def __init__(self, sessions: SharedState, folder: Path, *, is_presenter: bool) -> None:
        self.sessions, self.folder, self.is_presenter = sessions, folder, is_presenter
        self.api_key: str | None = None  # pasted; held here and nowhere else
        self.barred: str | None = None  # why this visitor may no longer act
        self.listed_models: list[str] = []
        self.jobs: dict[str, Job] = {}
        self.last_seen = time.time()
        self._actions = RateLimit(burst=60, interval=0.5)
        self._desk: Conversation | None = None
        self._lent: Loan | None = None
        self._lock = threading.Lock()

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def sandbox_path(self) -> Path:
        return self.folder / "desk.db"

    @property
    def desk(self) -> Conversation:
        """Opened on first use. Raises SandboxUnusable if its file can't be read."""
        with self._lock:
            if self._desk is None:
                self._desk = Conversation(self.sandbox_path, self, self.sessions.settings.design)
            return self._desk

    def start_a_new_sandbox(self) -> None:
        self.spend_action()
        with self._lock:
            self.close_sandbox()
            SandboxFile(self.sandbox_path).set_aside()
            self._desk = None

    def close_sandbox(self) -> None:
        """Frees its open files. The next click opens them again."""
        if desk := self._desk:
            desk.file.close()

    @property
    def scenario_folder(self) -> Path:
        """Where this visitor's saved scenarios go."""
        return (data_folder() if self.is_presenter else self.folder) / "scenarios"

    @property
    def extra_scenario_folders(self) -> tuple[Path, ...]:
        return self.sessions.settings.scenario_folders if self.is_presenter else ()

    @property
    def safeguards(self) -> frozenset[Safeguard]:
        return frozenset(self.desk.state.safeguards)

    @property
    def model_choice(self) -> str:
        return self.desk.state.model or (default_spec() if self.is_presenter else "simulated")

    @property
    def on_simulated_model(self) -> bool:
        """Or on the fooled one, which is as instant and as free."""
        return self.model_choice in SCRIPTED

    def model(self, on_wait: Callable[[float, str], None] | None = None) -> Model:
        """The chosen model. One that is out of reach fails its calls; it is never swapped."""
        choice = self.model_choice
        try:
            return self.open(choice, on_wait)
        except ModelError as error:
            return UnavailableModel(choice, str(error))

    def open(self, choice: str, on_wait: Callable[[float, str], None] | None = None) -> Model:
        """The one place that decides whose key and whose server a visitor may use."""
        if self.barred:
            raise ModelError("not_configured", self.barred)
        if choice == LENT:
            raise ModelError(
                "not_configured", msg("A lent model is for the room: choose another model.")
            )
        if choice.startswith("gemini") and self.api_key:
            return open_model(choice, api_key=self.api_key, on_wait=on_wait)
        if choice in SCRIPTED or self.is_presenter:
            return open_model(choice, on_wait=on_wait)
        raise ModelError(
            "not_configured",
            msg(
                "That model is not available to you now: paste a Gemini key, "
                "or use the simulated one."
            ),
        )

    def list_models(self, provider: Literal["gemini", "local"]) -> list[str]:
        self.spend_action()
        if not (self.is_presenter or (provider == "gemini" and self.api_key)):
            raise Refused(msg("Listing models needs a key of your own: paste one first."))
        found = list_models(provider, api_key=self.api_key)
        self.listed_models = sorted({*self.listed_models, *found})
        return found

    def screening_service(self, safeguards: Collection[Safeguard]) -> ScreeningService | None:
        """Model Armor is billed to the operator, so visitors are screened by their own model."""
        return operators_screen(safeguards) if self.is_presenter else None

    def spend_action(self) -> None:
        """Call before anything that runs a model or writes a file."""
        if self.barred:
            raise Refused(self.barred)
        if not self.is_presenter:
            self._actions.spend()

    def may_start_processes(self) -> None:
        self.spend_action()
        if not self.is_presenter:
            raise Refused(msg("Only the presenter can start processes."))

    def set_isolation(self, kind: IsolationKind) -> None:
        """Replays the Desk, as a change of safeguard does. It holds until the app restarts."""
        self.may_start_processes()

        from refund_desk.isolation.isolate import on_this_machine

        self.desk.isolate = None if kind == "none" else on_this_machine(kind)
        self.desk.set_safeguards(self.safeguards)

    def lend(self, budget: int) -> None:
        self.spend_action()
        if not self.is_presenter:
            raise Refused(msg("Only the presenter can lend a model."))
        if self.on_simulated_model:
            raise Refused(
                msg("Everyone has the simulated model already: choose a real one to lend.")
            )
        try:
            self._lent = Loan(self.open(self.model_choice), budget)
        except ModelError as error:
            raise Refused(str(error)) from None
        self.sessions.room.lend(self._lent)

    def forget_key(self) -> None:
        """Also ends whatever still holds the key: a loan, a job or a turn."""
        had_key, self.api_key, self.listed_models = self.api_key, None, []
        if had_key:
            self._stop_work(end_loan=bool(self._lent and self._lent.name.startswith("gemini")))

    def bar(self, why: str) -> None:
        self.barred = why
        self.forget_key()
        self._stop_work(end_loan=True)

    def _stop_work(self, *, end_loan: bool) -> None:
        if end_loan and self._lent and self.sessions.room.loan is self._lent:
            self.sessions.room.lend(None)
        for job in list(self.jobs.values()):
            if job.running:
                job.cancel()
        if self._desk:
            self._desk.stop()

    def start_job(self, name: str, work: Callable[[Job], None], *, heavy: bool = True) -> Job:
        """Start `work`, unless this visitor's job of that name is still running.

        Heavy jobs burn CPU in this process. Visitors get a few between them, slowed down.
        """
        with self._lock:
            if (job := self.jobs.get(name)) and job.running:
                return job
            self.spend_action()
            limited = heavy and not self.is_presenter
            self.jobs[name] = self.sessions.start_gentle_job(work) if limited else Job(work)
            return self.jobs[name]

    @property
    def busy(self) -> bool:
        desk_busy = self._desk is not None and self._desk.busy
        return desk_busy or any(job.running for job in list(self.jobs.values()))
