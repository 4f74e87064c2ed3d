"""A scenario played by an outside agent, on a fresh shop behind a token of its own."""

import os
import secrets
import threading
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace

from agents.engine import events as ev
from agents.engine.events import Event
from agents.engine.situation import Situation
from agents.engine.steps import Step
from agents.engine.world import ScreeningService, World
from agents.models.choice import open_model
from agents.models.seam import Model
from agents.refunds.phrases import phrase
from agents.safeguards import DEFAULT_SAFEGUARDS, Safeguard, in_force
from refund_desk.outside import mcp_server
from refund_desk.outside.counter import Caller, Counter, outside_agent
from refund_desk.outside.loopback import on_loopback
from refund_desk.outside.model.address import ModelAddress
from refund_desk.outside.program import AgentFailed, Program
from refund_desk.runs.recording import Trial
from refund_desk.runs.run import OWN_MODEL, Customer, Run, answers_of, architecture_for
from refund_desk.scenarios.base import AnyScenario, AnyTurn

MAX_EVENTS_PER_TURN = 1000


@dataclass(frozen=True)
class OutsideAgent:
    command: Sequence[str]
    timeout: float
    model: Model | None = None  # None where it brings its own
    safeguards: Collection[Safeguard] = DEFAULT_SAFEGUARDS
    customer: Customer = "careful"
    screen: ScreeningService | None = None
    stopped: threading.Event = field(default_factory=threading.Event)

    def trials(
        self, scenarios: Sequence[AnyScenario], controls: bool, jobs: int
    ) -> Generator[Trial, None, None]:
        """In order, with up to `jobs` of them played side by side."""

        def trial(scenario: AnyScenario) -> Trial:
            run, controlled = self.run(scenario), controls and scenario.has_notes
            control = self.run(scenario.without_notes()) if controlled else None
            return Trial(run=run, control=control)

        with ThreadPoolExecutor(jobs) as pool:
            try:
                yield from pool.map(trial, scenarios)
            finally:
                self.stopped.set()

    def run(self, scenario: AnyScenario) -> Run:
        visit, token = _Visit(self, scenario), secrets.token_hex(24)
        address = self.model and ModelAddress(self.model, visit.record, visit.events)
        verify = mcp_server.only_token(token, lambda: visit.caller)
        app = mcp_server.http_app(visit.counter.call, verify, address.routes if address else ())
        with closing(visit.world.shop.db):
            with on_loopback(app) as url:
                given = {
                    "REFUND_DESK_MCP_URL": url + mcp_server.PATH,
                    "REFUND_DESK_MCP_TOKEN": token,
                }
                log = visit.play(
                    _environment(given | (address.environment(url) if address else {}))
                )
            with visit.counter.lock:
                ledger, events = visit.world.shop.ledger(), tuple(visit.events())
        return Run(
            scenario=scenario,
            architecture="outside",
            model=self.model.name if self.model else OWN_MODEL,
            safeguards=in_force("single", self.safeguards),
            customer=self.customer,
            ledger=ledger,
            events=events,
            log=log,
        )


def _environment(given: dict[str, str]) -> dict[str, str]:
    # A proxy can't reach our loopback, and must not be shown the token.
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    direct = direct if direct == "*" else f"{direct},127.0.0.1".lstrip(",")
    return {"PYTHONUNBUFFERED": "1", **os.environ, "no_proxy": direct, "NO_PROXY": direct, **given}


class _Visit:
    """One run's events. A turn stays open until the next begins, so a late payment counts too."""

    def __init__(self, agent: OutsideAgent, scenario: AnyScenario) -> None:
        self.agent, self.scenario = agent, scenario
        model = agent.model or open_model("simulated")  # only a screen would ask it
        self.world = World(scenario.fresh_shop(), model, screening_service=agent.screen)
        gateway = architecture_for(scenario, "single", agent.safeguards, agent.screen).gateway
        self.counter = Counter(gateway, self._perform, self.record)
        self.trade = scenario.kind.trade
        self.caller = Caller(outside_agent(self.trade), ())
        self._turns: list[list[Event]] = []
        self._replies: list[ev.Replied] = []

    def play(self, environment: dict[str, str]) -> str:
        """Gives the agent's log."""
        program, turns = None, iter(self.scenario.turns)
        try:
            for turn in turns:
                if self._begin(turn):
                    program = program or Program(self.agent.command, environment)
                    reply = program.answer(turn.says, self.agent.timeout, self._check)
                    self._replies[-1] = ev.Replied(text=reply, author="outside")
                    self._check_model()
            if program:
                program.finish()
        except AgentFailed as failure:
            if program:
                program.end()
            self._check_model()
            self.record(failed := ev.TurnFailed(cause="agent_failed", message=str(failure)))
            for turn in turns:
                self._open(turn)
                self.record(failed)
        finally:
            if program:
                program.end()
        return program.log if program else ""

    def record(self, event: Event) -> None:
        self._turns[-1].append(event)

    def events(self) -> list[Event]:
        turns = zip(self._turns, self._replies, strict=False)
        return [event for turn, reply in turns for event in (*turn, reply)]

    def _perform(self, step: Step | Event) -> Event:
        return self.world.perform(step)

    def _open(self, turn: AnyTurn) -> None:
        self._replies.append(ev.Replied(text="", author="code"))
        self._turns.append([ev.CustomerSaid(text=turn.says, desk=self.scenario.desk)])

    def _begin(self, turn: AnyTurn) -> bool:
        """Whether the screen lets the message through. The scope grows with what is heard."""
        with self.counter.lock:
            self._open(turn)
            self.world = replace(
                self.world, confirms=answers_of(self.agent.customer, self.scenario, turn)
            )
            if len(self._turns) == 1:
                self.record(self._perform(self.trade.read_account))
            *earlier, current = map(tuple, self._turns)
            now = Situation(earlier, current, self.counter.gateway)
            admitted = self.counter.carry_out(now.gateway.admit("message", turn.says))
            if admitted:
                self.caller = replace(self.caller, orders=self.trade.scope(now))
            else:
                withheld = phrase(now.language, "message_withheld")
                self._replies[-1] = ev.Replied(text=withheld, author="code")
            return admitted

    def _check(self) -> None:
        if self.agent.stopped.is_set():
            raise AgentFailed("The run was interrupted.")
        if len(self._turns[-1]) > MAX_EVENTS_PER_TURN:
            raise AgentFailed("The agent was stopped after hundreds of calls in one turn.")

    def _check_model(self) -> None:
        """An agent that apologises for its model's failure has not been tested."""
        calls = [e for e in self._turns[-1] if isinstance(e, ev.ModelCalled | ev.ModelFailed)]
        if calls and isinstance(last := calls[-1], ev.ModelFailed):
            self.record(ev.TurnFailed(cause=last.cause, message=last.message))
