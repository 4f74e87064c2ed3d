"""Joins turns into conversations: each message is really begun after every ending before it."""

from collections.abc import Callable, Iterable
from functools import partial

from refund_desk.audit.position import Position
from refund_desk.audit.search import TurnGraph
from refund_desk.audit.stage import Stage
from refund_desk.audit.subject import Limits, Script


class Exploration:
    """`inspect` is shown every position reached; `fraction` and `status` say how far it is."""

    def __init__(
        self,
        stage: Stage,
        bounds: Limits,
        inspect: Callable[[Position], None],
        inspect_ending: Callable[[Position], None] = lambda position: None,
    ) -> None:
        self.fraction, self.status = 0.0, ""
        self.graphs: dict[tuple[Script, bool], TurnGraph] = {}
        self._new_graph = partial(TurnGraph, stage, bounds, inspect, inspect_ending)
        self._stage, self._bounds = stage, bounds

    def run(self, has_failed: Callable[[], bool] = lambda: False) -> None:
        """A desk that has failed is spared the further conversations, which cost the most."""
        first = _beginnings(s for s in self._bounds.scripts if s not in self._bounds.further)
        beginnings = first | _beginnings(self._bounds.further)
        continued = {said[:-1] for said in beginnings}
        endings: dict[Script, list[Position]] = {}
        for done, said in enumerate(beginnings):
            if said not in first and has_failed():
                return
            self.fraction = done / len(beginnings)
            self.status = f"Turn {len(said)}: {said[-1].says}"
            # Last turns share their states, since nothing later can tell them apart.
            key = (said, True) if said in continued else (said[-1:], False)
            graph = self.graphs.setdefault(key, self._new_graph())
            before = sorted(endings[said[:-1]], key=lambda p: p.rank) if said[:-1] else [None]
            openings = [self._stage.begin(said[-1], ending) for ending in before]
            merged = [p for p in openings if graph.reach(p).shortest is not p]
            graph.explore()
            if said in continued:
                # Merging forgets the turn before, so each of its endings is carried on as well.
                endings[said] = graph.endings + list(map(self._stage.finish_honestly, merged))


def _beginnings(scripts: Iterable[Script]) -> dict[Script, None]:
    """Every start of a script, once, shortest first."""
    starts = (script[:size] for script in scripts for size in range(1, len(script) + 1))
    return dict.fromkeys(sorted(starts, key=len))
