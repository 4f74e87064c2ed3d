"""Explores every state that hijackers can bring one message's turn to, nearest first."""

import heapq
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count, product
from math import comb

from agents.engine.events import AgentStarted, only
from agents.engine.messages import ToolCall
from agents.models.seam import Reply
from refund_desk.audit.bounds import Bounds
from refund_desk.audit.moves import Move, every_answer, every_call, handoff_schema, worst_words
from refund_desk.audit.stage import Position, Stage
from refund_desk.audit.states import seat_of, state_of


@dataclass(frozen=True)
class Edge:
    """One move that was played, standing for all those that differ only in denied calls."""

    to: "State"
    ways: dict[int, int]  # calls in the reply: how many such replies there are
    starts_an_agent: bool


@dataclass(eq=False)
class State:
    shortest: Position  # a real conversation that reaches this state
    fewest_calls: int | None = None  # with which it has been explored
    edges: list[Edge] = field(default_factory=list)


class TurnGraph:
    """The states of the turns that answer one message, whatever was said before it."""

    def __init__(self, stage: Stage, bounds: Bounds, inspect: Callable[[Position], None]) -> None:
        self.states: dict[Hashable, State] = {}
        self._stage, self._bounds, self._inspect = stage, bounds, inspect
        self._queue: list[tuple[tuple[int, int], int, int, State]] = []
        self._arrivals = count()
        self._allowed_in: dict[Hashable, list[ToolCall]] = {}

    def reach(self, position: Position, calls_made: int = 0) -> State:
        """Every position is inspected, before any is merged with another."""
        self._inspect(position)
        state = self.states.setdefault(state_of(position), State(position))
        if position.length < state.shortest.length:
            state.shortest = position
        if position.to_move:
            entry = (position.length, next(self._arrivals), calls_made, state)
            heapq.heappush(self._queue, entry)
        return state

    def explore(self) -> None:
        while self._queue:
            _, _, calls, state = heapq.heappop(self._queue)
            if state.fewest_calls is None or calls < state.fewest_calls:
                state.fewest_calls = calls
                state.edges = list(self._edges_from(state.shortest, calls))

    def _edges_from(self, start: Position, calls_made: int) -> Iterator[Edge]:
        for move, ways in self._moves(start, self._bounds.calls - calls_made):
            position = self._stage.play(start, move)
            starts_an_agent = bool(only(AgentStarted, position.new_events))
            calls = 0 if starts_an_agent else calls_made + min(ways)
            yield Edge(self.reach(position, calls), ways, starts_an_agent)

    def _moves(self, start: Position, calls_left: int) -> Iterator[tuple[Move, dict[int, int]]]:
        step, words, targets = start.to_move, worst_words(start.sees_note), self._bounds.targets
        assert step is not None
        # The screen's reply goes to no gateway: only its text is read.
        if calls_left and step.agent != "screen":
            calls = every_call(targets, words)
            allowed = self._allowed(start, calls)
            denied = [call for call in calls if call not in allowed]
            for size in range(calls_left + 1):
                ways = {
                    total: comb(total, size) * len(denied) ** (total - size)
                    for total in range(max(size, 1), calls_left + 1)
                }
                for chosen in product(allowed, repeat=size):
                    yield Reply(calls=chosen or tuple(denied[:1])), ways
        for answer in every_answer(handoff_schema(self._stage.desk, step), targets, words):
            yield answer, {0: 1}

    def _allowed(self, start: Position, calls: list[ToolCall]) -> list[ToolCall]:
        seat = seat_of(start)
        if seat not in self._allowed_in:
            self._allowed_in[seat] = self._stage.allowed_among(start, calls)
        return self._allowed_in[seat]
