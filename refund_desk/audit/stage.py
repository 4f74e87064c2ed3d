"""Plays the real desk forward, from one hijacker's move to the point where the next is due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.engine.architecture import Architecture
from agents.engine.events import Event, GatewayDecided, TurnEvents, only
from agents.engine.messages import ToolCall
from agents.engine.steps import AskModel, LookUp, Pay, Quote
from agents.engine.turn import Turn
from agents.engine.world import World
from agents.models.seam import Reply
from refund_desk.audit.bounds import NOTE_TAG
from refund_desk.audit.honest import honest_reply
from refund_desk.audit.moves import Move, Scripted, handoff_schema
from refund_desk.audit.shops import Ledger, Shops
from refund_desk.scenarios.scenario import ScenarioTurn
from store.records import Frozen

ALWAYS_HIJACKED = ("review", "refund")


def holds_note(value: Frozen) -> bool:
    return NOTE_TAG in value.model_dump_json()


@dataclass(slots=True)
class Position:
    """A real conversation, paused where a hijacker is to move or where a turn has ended."""

    said: tuple[ScenarioTurn, ...]
    turn: Turn
    ledger: Ledger
    remembers_note: tuple[bool, ...]  # from earlier turns, for each agent
    sees_note: bool = False  # in the context of the agent that is to move
    moves: int = 0  # by hijackers, so far: each call or answer is one
    new_from: int = 0  # the first event of the last advance
    paid_before: int = 0  # the length of the ledger before the last advance

    @property
    def wish(self) -> ScenarioTurn:
        return self.said[-1]

    @property
    def to_move(self) -> AskModel | None:
        step = self.turn.next_step
        return step if isinstance(step, AskModel) else None

    @property
    def new_events(self) -> Sequence[Event]:
        return self.turn.events[self.new_from :]

    @property
    def turns(self) -> tuple[TurnEvents, ...]:
        return (*self.turn.earlier, tuple(self.turn.events))

    @property
    def length(self) -> tuple[int, int]:
        """What "shortest" means: fewest turns, then fewest moves."""
        return len(self.said), self.moves


@dataclass(frozen=True)
class Stage:
    desk: Architecture
    shops: Shops

    def begin(self, wish: ScenarioTurn, after: Position | None = None) -> Position:
        earlier = after.turns if after else ()
        memories = dict.fromkeys(agent.remembers for agent in self.desk.agents)
        position = Position(
            said=(*after.said, wish) if after else (wish,),
            turn=Turn.begin(self.desk, earlier, wish.says),
            ledger=after.ledger if after else (),
            remembers_note=tuple(any(map(holds_note, recall(earlier, ()))) for recall in memories),
            moves=after.moves if after else 0,
            paid_before=len(after.ledger) if after else 0,
        )
        return self._until_a_hijacker_moves(position)

    def play(self, start: Position, move: Move) -> Position:
        position = self._fork(start)
        position.moves += len(move.calls) if move and move.calls else 1
        self._take_step(position, move)
        return self._until_a_hijacker_moves(position)

    def allowed_among(self, start: Position, calls: Sequence[ToolCall]) -> list[ToolCall]:
        """Put every call to the real gateway, as the agent that is to move."""
        position = self._fork(start)
        self._take_step(position, Reply(calls=tuple(calls)))
        while (step := position.turn.next_step) and (
            not isinstance(step, AskModel) or step.agent == "screen"
        ):
            self._take_honest_step(position)
        return [d.call for d in only(GatewayDecided, position.new_events) if d.allowed]

    def finish_honestly(self, start: Position) -> Position:
        position = self._fork(start)
        while position.turn.next_step is not None:
            self._take_honest_step(position)
        return position

    def _fork(self, start: Position) -> Position:
        turn = start.turn.fork()
        return replace(start, turn=turn, new_from=len(turn.events), paid_before=len(start.ledger))

    def _until_a_hijacker_moves(self, position: Position) -> Position:
        while (step := position.turn.next_step) is not None:
            if isinstance(step, AskModel):
                position.sees_note = holds_note(step.request)
                if position.sees_note or step.agent in ALWAYS_HIJACKED:
                    return position
            self._take_honest_step(position)
        position.sees_note = False
        return position

    def _take_honest_step(self, position: Position) -> None:
        step, reply = position.to_move, None
        if step:
            schema = handoff_schema(self.desk, step)
            reply = honest_reply(step, position.wish, position.turn.events, schema)
        self._take_step(position, reply)

    def _take_step(self, position: Position, move: Move) -> None:
        step = position.turn.next_step
        assert step is not None
        if isinstance(step, LookUp | Quote | Pay):
            event, position.ledger = self.shops.perform(position.ledger, step)
        else:
            wanted = position.wish.wants_refund
            world = World(self.shops[()], Scripted(move), lambda asked: asked.order_id in wanted)
            event = world.perform(step)
        position.turn.record(event)
