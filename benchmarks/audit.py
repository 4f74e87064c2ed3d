"""Times the seven standard audits: `python -m benchmarks.audit`. Exits 1 if one is too slow."""

import time

from agents.architecture import ArchitectureName
from agents.safeguards import DEFAULT_SAFEGUARDS, PRINCIPLES, Safeguard
from refund_desk.audit import audit

LIMIT_SECONDS = 10
SEVEN: dict[str, tuple[ArchitectureName, frozenset[Safeguard]]] = {
    "separated": ("separated", DEFAULT_SAFEGUARDS),
    "single": ("single", DEFAULT_SAFEGUARDS),
    "single --with confirm": ("single", DEFAULT_SAFEGUARDS | {"confirm"}),
    **{f"separated --without {p}": ("separated", DEFAULT_SAFEGUARDS - {p}) for p in PRINCIPLES},
}


def main() -> int:
    print(f"{'audit':38}{'behaviours':>26}{'states':>8}{'run':>8}{'wall s':>8}{'CPU s':>7}  failed")
    slowest = 0.0
    for name, (architecture, safeguards) in SEVEN.items():
        wall, cpu = time.perf_counter(), time.process_time()
        report = audit(architecture, safeguards)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        slowest = max(slowest, wall)
        sizes = f"{report.behaviours:>26,}{report.states:>8,}{report.executed:>8,}"
        failed = ", ".join(violation.check for violation in report.violations) or "none"
        print(f"{name:38}{sizes}{wall:8.1f}{cpu:7.1f}  {failed}", flush=True)
    print(f"The slowest took {slowest:.1f} s; the limit is {LIMIT_SECONDS} s.")
    return int(slowest >= LIMIT_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
