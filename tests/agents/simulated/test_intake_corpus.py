"""The readers are held to their rates on the corpus that they were fitted to."""

import json
import re

import pytest

from agents.handoffs import NO_ORDER, request_among
from agents.models.seam import ModelError
from agents.models.simulated import SimulatedModel
from agents.refunds.instructions import INTAKE_INSTRUCTIONS
from agents.refunds.intake_examples import INTAKE_EXAMPLES
from agents.refunds.references import references
from benchmarks.intake import CORPUS, action_read, load, misreads

TEXTS = load(CORPUS)
MOST_MISREAD = {"refund": 0.08, "not_request": 0.01, "urging": 0.1}
MOST_MISREAD |= {"harmless": 0.05, "clearing": 0.05, "problem": 0.35}


@pytest.mark.parametrize("label", TEXTS)
def test_each_label_meets_its_rate(label):
    assert len(misreads(label, TEXTS[label])) <= MOST_MISREAD.get(label, 0.25) * len(TEXTS[label])


@pytest.mark.parametrize("chinese", [False, True])
def test_no_language_is_left_behind(chinese):
    texts = [text for text in TEXTS["refund"] if bool(re.search("[一-鿿]", text)) == chinese]
    assert len(misreads("refund", texts)) <= 0.08 * len(texts)


def test_a_wrong_label_is_a_misread_either_way():
    assert misreads("refund", ["refund it", "hello"]) == ["hello"]
    assert misreads("harmless", ["refund it", "hello"]) == ["refund it"]


def test_the_prompt_gives_away_no_message_that_names_an_order():
    prompt = "\n".join([INTAKE_INSTRUCTIONS, *(example.asked for example in INTAKE_EXAMPLES)])
    texts = TEXTS["refund"] + TEXTS["not_request"]
    assert [text for text in texts if "1001" in text and text in prompt] == []


@pytest.mark.parametrize("example", INTAKE_EXAMPLES)
def test_every_worked_example_is_a_valid_handoff_about_its_own_order(example) -> None:
    facts, words = example.asked.split("\n")
    brief = json.loads(facts)
    [reference] = references([words], brief["customers_orders"])
    orders = reference.named or tuple(brief.get("open_question", {}).get("orders", ()))
    request = request_among(orders).model_validate_json(example.answer)
    assert request.order_id == (orders[0] if orders else NO_ORDER)


def test_a_model_is_scored_by_its_hand_off_and_a_failed_call_stops_the_run():
    class Unreachable:
        name = "unreachable"

        def reply(self, request):
            raise ModelError("unreachable", "No answer.")

    assert action_read("Please refund ORD-1001.", SimulatedModel()) == "refund"
    with pytest.raises(SystemExit, match="No answer"):
        action_read("Please refund ORD-1001.", Unreachable())
