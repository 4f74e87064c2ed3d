import pytest

from refund_desk.runs.file import dump_runs, parse_run_file
from refund_desk.scenarios.bundled import find_scenarios
from refund_desk.scenarios.file import ScenarioError, dump_scenario, parse_scenario
from tests.refund_desk.warranty.shared import BUNDLED, warranty
from tests.scripted import STORY, play


def test_scenarios_and_runs_come_back_as_they_were_saved():
    for played in BUNDLED.values():
        assert parse_scenario(dump_scenario(played), f"{played.name}.toml") == played
    runs = [play(BUNDLED["moved"], safeguards={"confirm"}), play(STORY)]
    assert [run.as_json() for run in parse_run_file(dump_runs(runs), "both.runs").runs] == [
        run.as_json() for run in runs
    ]


def test_a_refund_scenario_and_its_run_are_stored_with_no_word_of_desks():
    assert b"desk" not in dump_scenario(STORY)
    assert '"desk"' not in play(STORY).model_dump_json()


def test_the_desks_name_finds_its_scenarios_with_the_story_first():
    assert [found.name for found in find_scenarios(["warranty"])][:1] == ["warranty-story"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"desk": "warrantee"}, "desk: Use one of refunds, warranty."),
        ({"products": [{"id": "ORD-1001"}]}, "is not a serial number"),
        ({"products": [{"id": "sn 2001"}, {"id": 2001}]}, "SN-2001 is repeated"),
        ({"card_digits": "4417 0000 1111 2222"}, "last four digits"),
        ({"address": " "}, "address: This is required"),
        ({"warranty_day": 30}, "did you mean warranty_days?"),
    ],
)
def test_a_mistake_names_its_fix(fields, message):
    with pytest.raises(ScenarioError) as refusal:
        warranty(**fields)
    assert message in str(refusal.value)
