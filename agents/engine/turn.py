"""One turn, advanced a step at a time. Pausing, stepping back and forking all rest on this."""

from collections.abc import Sequence
from types import GeneratorType

from agents.engine.architecture import Architecture
from agents.engine.events import AccountRead, CustomerSaid, Event, Replied, TurnEvents, TurnFailed
from agents.engine.situation import Situation, account_in
from agents.engine.steps import Step, Steps, TurnFailure
from agents.engine.trade import trade_of
from agents.refunds.phrases import phrase


class Turn:
    """A turn in progress. Built from any prefix of a turn's events, it carries on from there."""

    def __init__(
        self, architecture: Architecture, earlier: Sequence[TurnEvents], events: Sequence[Event]
    ) -> None:
        self.architecture, self.earlier = architecture, earlier
        self.events = [events[0]]
        situation = Situation(earlier, self.events, architecture.gateway)
        # A stored turn that began without reading the account must go on as it began.
        reads_account = account_in(earlier) is None and all(
            isinstance(event, AccountRead) for event in events[1:2]
        )
        self._script = _script(architecture, situation, reads_account)
        self.next_step: Step | Event | None = next(self._script)
        for event in events[1:]:
            self.record(event)

    @classmethod
    def begin(cls, architecture: Architecture, earlier: Sequence[TurnEvents], says: str) -> "Turn":
        return cls(architecture, earlier, [CustomerSaid(text=says, desk=architecture.desk)])

    def record(self, event: Event) -> None:
        """Take the outcome of `next_step` and work out the step after it."""
        self.events.append(event)
        self.next_step = None if isinstance(event, Replied) else self._script.send(event)

    @property
    def line(self) -> int | None:
        """The line of the architecture's `handle` that is waiting for `next_step`."""
        script: object = self._script
        while isinstance(script, GeneratorType) and script.gi_frame:
            if script.gi_code is type(self.architecture).handle.__code__:
                return script.gi_frame.f_lineno
            script = script.gi_yieldfrom
        return None

    def fork(self) -> "Turn":
        return Turn(self.architecture, self.earlier, self.events)


def interruption(turn: Situation) -> tuple[TurnFailed, Replied]:
    """The events that close a turn which can't be carried on."""
    return _ending(turn, TurnFailure("interrupted", "This turn was interrupted: retry it."))


def _script(architecture: Architecture, turn: Situation, reads_account: bool) -> Steps[None]:
    if reads_account:
        yield trade_of(turn.events).read_account
    try:
        if (yield from turn.gateway.admit("message", turn.message)):
            yield (yield from architecture.handle(turn))
        else:
            yield Replied(text=phrase(turn.language, "message_withheld"), author="code")
    except TurnFailure as failure:
        yield from architecture.recover(turn)
        failed, replied = _ending(turn, failure)
        yield failed
        yield replied


def _ending(turn: Situation, failure: TurnFailure) -> tuple[TurnFailed, Replied]:
    failed = TurnFailed(cause=failure.cause, message=str(failure))
    return failed, Replied(text=trade_of(turn.events).reply_after_failure(turn), author="code")
