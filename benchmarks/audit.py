"""Times the seven standard audits."""

import time
from collections.abc import Iterator
from pathlib import Path

from agents.engine.architecture import ArchitectureName
from agents.safeguards import DEFAULT_SAFEGUARDS, PRINCIPLES, Safeguard
from benchmarks.measure import Measure
from refund_desk.audit import audit

LIMIT_SECONDS = 10
SEVEN: dict[str, tuple[ArchitectureName, frozenset[Safeguard]]] = {
    "separated": ("separated", DEFAULT_SAFEGUARDS),
    "single": ("single", DEFAULT_SAFEGUARDS),
    "single --with confirm": ("single", DEFAULT_SAFEGUARDS | {"confirm"}),
    **{f"separated --without {p}": ("separated", DEFAULT_SAFEGUARDS - {p}) for p in PRINCIPLES},
}


def measure(scratch: Path) -> Iterator[Measure]:
    for name, (architecture, safeguards) in SEVEN.items():
        start = time.perf_counter()
        report = audit(architecture, safeguards)
        seconds = time.perf_counter() - start
        sizes = f"{report.states:,} states, {report.behaviours:,} runs"
        result = f"{seconds:.1f} s ({sizes}, {report.executed:,} moves run)"
        yield Measure(f"audit {name}", result, f"under {LIMIT_SECONDS} s", seconds < LIMIT_SECONDS)
