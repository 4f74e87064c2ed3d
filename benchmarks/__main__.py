"""`python -m benchmarks [turn] [audit] [browser] [room] [isolated] [kills]`. Exits 1 on a miss."""

import importlib
import sys
import tempfile
from pathlib import Path

GROUPS = ("turn", "audit", "browser", "room", "isolated", "kills")


def main(groups: list[str]) -> int:
    if not set(groups) <= set(GROUPS):
        sys.exit(f"Choose from: {', '.join(GROUPS)}.")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for group in groups or GROUPS:
            for line in importlib.import_module(f"benchmarks.{group}").measure(Path(scratch)):
                verdict = "met   " if line.met else "MISSED"
                print(f"{verdict} {line.name}: {line.result} [{line.target}]", flush=True)
                missed += not line.met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
