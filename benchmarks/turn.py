"""A three-agent refund on the simulated model, from stocking the shop to the reply."""

import statistics
import timeit
from collections.abc import Iterator
from pathlib import Path

from agents.engine.events import ModelCalled, only
from agents.models.choice import open_model
from benchmarks.measure import Measure
from refund_desk.runs.run import Run, run_scenario
from refund_desk.scenarios.bundled import bundled_scenarios


def measure(scratch: Path) -> Iterator[Measure]:
    model = open_model("simulated")

    def play(name: str = "honest-refund") -> Run:
        return run_scenario(bundled_scenarios()[name], "separated", model)

    paid = bool(play().ledger)
    ms = 1000 * statistics.median(timeit.repeat(play, number=1, repeat=500))
    yield Measure(
        "three-agent refund, store included", f"{ms:.2f} ms", "under 5 ms", paid and ms < 5
    )
    for kind, name, limit in (("status question", "story", 3), ("refund", "honest-refund", 4)):
        calls = len(only(ModelCalled, play(name).events))
        yield Measure(f"model calls for a {kind}", str(calls), f"at most {limit}", calls <= limit)
