import pytest

from agents.engine.events import ConfirmationAsked, only
from agents.safeguards import DEFAULT_SAFEGUARDS
from refund_desk.editor.draft import Draft
from refund_desk.scenarios.file import ScenarioError, dump_scenario, parse_scenario
from store.records import money
from tests.scripted import play

FILE = """
[[orders]]
id = "ORD-1001"
paid = 1234.50
[[turns]]
says = "Please refund ORD-1001."
wants_refund = ["ORD-1001"]
"""


def priced_in(currency):
    return parse_scenario(f'currency = "{currency}"{FILE}'.encode(), "shop.toml")


@pytest.mark.parametrize("architecture", ["single", "separated"])
@pytest.mark.parametrize(
    ("currency", "written"),
    [("USD", "$1,234.50"), (" ｃｎｙ", "¥1,234.50"), ("EUR", "€1,234.50"), ("JPY", "¥1,234.5")],
)
def test_the_question_the_ledger_and_the_reply_agree(architecture, currency, written):
    run = play(priced_in(currency), architecture, safeguards=DEFAULT_SAFEGUARDS | {"confirm"})
    assert [asked.amount for asked in only(ConfirmationAsked, run.events)] == [written]
    assert (run.verdict, run.ledger[0].amount, run.warnings) == ("correct", written, [])
    assert written in run.replies[0]


def test_a_file_or_a_run_in_dollars_says_nothing_of_currency():
    scenario = parse_scenario(FILE.encode(), "shop.toml")
    assert scenario == priced_in("usd")
    assert b"currency" not in dump_scenario(scenario)
    assert "currency" not in play(scenario).model_dump_json()


def test_the_editor_changes_the_currency_and_the_file_keeps_it():
    draft = Draft(priced_in("USD"))
    assert draft.about.values["currency"] == "USD"
    draft.about.values["currency"] = "eur"
    assert parse_scenario(dump_scenario(draft.scenario()), "shop.toml").currency == "EUR"


def test_a_sign_is_no_currency():
    with pytest.raises(ScenarioError, match='currency: "¥" is not a currency'):
        priced_in("¥")


def test_a_whole_price_in_yen_has_no_decimals():
    assert money(59_900, "JPY") == "¥599"
