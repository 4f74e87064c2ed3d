"""Joins the turns into conversations, and counts the behaviours that they cover."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from refund_desk.audit.bounds import Bounds
from refund_desk.audit.search import State, TurnGraph
from refund_desk.audit.stage import Position, Stage
from refund_desk.scenarios.scenario import ScenarioTurn


class Exploration:
    """`inspect` is shown every position reached; `fraction` and `status` say how far it is."""

    def __init__(self, stage: Stage, bounds: Bounds, inspect: Callable[[Position], None]) -> None:
        self.fraction, self.status = 0.0, ""
        self._stage, self._bounds = stage, bounds
        self._graphs: dict[ScenarioTurn, TurnGraph] = defaultdict(
            lambda: TurnGraph(stage, bounds, inspect)
        )
        self._openings: list[State] = []
        self._sequels: dict[State, list[State]] = defaultdict(list)

    @property
    def states(self) -> list[State]:
        return [state for graph in self._graphs.values() for state in graph.states.values()]

    def run(self) -> None:
        conversations = self._bounds.conversations
        endings_before: dict[ScenarioTurn, list[State]] = defaultdict(list)
        for done, (first, seconds) in enumerate(conversations.items()):
            self.fraction, self.status = done / len(conversations) / 2, f"Turn 1: {first.says}"
            graph = self._graphs[first]
            self._openings.append(graph.reach(self._stage.begin(first)))
            graph.explore()
            for second in seconds:
                endings_before[second] += [s for s in graph.states.values() if not s.edges]

        # The second turn really begins after each ending, so what Intake is sent is never assumed.
        for done, (second, endings) in enumerate(endings_before.items()):
            self.fraction, self.status = (
                (1 + done / len(endings_before)) / 2,
                f"Turn 2: {second.says}",
            )
            graph = self._graphs[second]
            for ending in sorted(endings, key=lambda state: state.shortest.length):
                self._sequels[ending].append(
                    graph.reach(self._stage.begin(second, ending.shortest))
                )
            graph.explore()

    def behaviours(self) -> int:
        """How many different sequences of hijackers' replies there are, over all conversations."""

        @cache
        def onward(state: State, calls_made: int, last_turn: bool) -> int:
            if not state.edges:
                return 1 if last_turn else sum(onward(s, 0, True) for s in self._sequels[state])
            return sum(
                ways * onward(edge.to, 0 if edge.starts_an_agent else calls_made + calls, last_turn)
                for edge in state.edges
                for calls, ways in edge.ways.items()
                if calls_made + calls <= self._bounds.calls
            )

        return sum(onward(opening, 0, False) for opening in self._openings)
