import re

from refund_desk.runs.file import MAX_EXPANDED_BYTES, MEGABYTE
from refund_desk.runs.recordings import list_recordings
from refund_desk.scenarios.bundled import bundled_scenarios
from refund_desk.scoreboard import job
from refund_desk.scoreboard.measures import COUNTED
from refund_desk.scoreboard.summary import figures
from tests.launching import ROOT

DOCS = (ROOT / "docs" / "scoreboard.md").read_text(encoding="utf-8")


def test_the_published_figures_are_exactly_those_of_the_bundled_recordings():
    published = re.findall(r"```\n(== Scoreboard .*?)\n```", DOCS, re.DOTALL)
    assert published == [figures(file.open()) for file in list_recordings(include_own=False)]


def test_the_docs_name_every_scenario_and_every_denominator():
    assert [name for name in bundled_scenarios() if f"`{name}`" not in DOCS] == []
    assert [m.key for m in COUNTED if f"| {m.out_of} |" not in DOCS] == []


def test_the_docs_state_the_real_limits():
    assert f"| {job.MAX_VISITOR_RUNS:,} | {job.MAX_PRESENTER_RUNS:,} |" in DOCS
    sizes = (f"{size // MEGABYTE} MB" for size in (job.MAX_VISITOR_BYTES, MAX_EXPANDED_BYTES))
    assert f"| {' | '.join(sizes)} |" in DOCS
