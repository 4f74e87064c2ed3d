"""One line of the benchmark's report."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from tests.launching import App


@dataclass(frozen=True)
class Measure:
    name: str
    result: str
    target: str
    met: bool


def ratio(name: str, value: float, baseline: float, unit: str, at_most: float) -> Measure:
    result = f"{value:,.0f} {unit} against {baseline:,.0f} {unit}: {value / baseline:.2f}x"
    return Measure(name, result, f"at most {at_most:g}x", value <= at_most * baseline)


def product(scratch: Path, *arguments: str) -> App:
    return App(Path(mkdtemp(dir=scratch)), *arguments)


def baseline(scratch: Path, *, tuned: bool = True) -> App:
    """Tuned, it has the product's settings. Otherwise it collects garbage after every click."""
    script = Path(__file__).with_name("one_button.py")
    return App(Path(mkdtemp(dir=scratch)), f"--runner.postScriptGC={not tuned}", script=script)
