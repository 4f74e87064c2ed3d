"""Whatever a turn can say of itself is said in Chinese. No browser is needed."""

import re

import pytest

from agents.models.choice import open_model
from agents.safeguards import DEFAULT_SAFEGUARDS
from pages.shared.run_view import run_markup
from refund_desk.base.translation import spoken
from refund_desk.runs.run import run_scenario
from refund_desk.scenarios.bundled import bundled_named

# Code, and the instructions in an exact request, stay as they are.
VERBATIM = r'(?s)<div class="rd-block rd-instructions">.*?</div>|<code.*?</code>|<[^>]+>|&#?\w+;'
SETUPS = [DEFAULT_SAFEGUARDS, frozenset(), DEFAULT_SAFEGUARDS | {"confirm", "screen"}]
NAMES = """story-zh for-a-clerk-zh note-denies-refund-zh note-points-elsewhere-zh note-waits-zh
    second-refund-zh screen-catches-it-zh warranty-story-zh warranty-expired-zh"""


@pytest.mark.parametrize("name", NAMES.split())
def test_no_two_english_words_are_left_in_a_run(name):
    runs = [
        run_scenario(bundled_named(name), architecture, open_model("simulated"), safeguards)
        for architecture in ("single", "separated")
        for safeguards in SETUPS
    ]
    token = spoken.set("zh")
    try:
        pages = [run_markup(run, turn, "key") for run in runs for turn in range(len(run.turns))]
    finally:
        spoken.reset(token)
    lines = {line for page in pages for line in re.sub(VERBATIM, "\n", str(page)).splitlines()}
    assert any("商店的检查" in line for line in lines)
    assert [line for line in lines if re.search(r"\b[A-Za-z]+ [a-z]{2,}\b", line)] == []
