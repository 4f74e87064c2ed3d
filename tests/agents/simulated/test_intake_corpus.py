"""The simulated model is held to its targets on the corpus, through the real Intake path."""

import re

import pytest

from agents.handoffs import NO_ORDER, request_among
from agents.models.seam import ModelError, Reply, Request
from agents.models.simulated import SimulatedModel
from agents.refunds.instructions import INTAKE_INSTRUCTIONS
from agents.refunds.intake_examples import INTAKE_EXAMPLES
from agents.refunds.language import language_of
from agents.refunds.order_mentions import named_orders
from benchmarks.intake import action_read, read_as_refund, table
from benchmarks.intake_corpus import LANGUAGES, PARTS, Example, load_corpus

CORPUS = load_corpus()


@pytest.fixture(scope="module")
def actions() -> dict[Example, str]:
    return {example: action_read(example.text, SimulatedModel()) for example in CORPUS}


def test_the_corpus_has_300_different_messages_with_about_a_third_held_out() -> None:
    assert len({example.text for example in CORPUS}) == len(CORPUS) >= 300
    assert 0.3 < sum(example.part == "held-out" for example in CORPUS) / len(CORPUS) < 0.4


def test_every_message_names_one_order_so_that_none_is_safe_by_default() -> None:
    assert [e.text for e in CORPUS if named_orders(e.text) != ("ORD-1001",)] == []


def test_every_message_is_answered_in_its_own_language() -> None:
    worded = [e for e in CORPUS if e.text != "ORD-1001"]
    assert [e for e in worded if (language_of([e.text]) == "en") != (e.language == "english")] == []


def test_the_prompt_gives_away_no_message_of_the_corpus() -> None:
    def unnumbered(text):
        return re.sub(r"\d{4}", "N", text).lower()

    asked = {unnumbered(example.asked) for example in INTAKE_EXAMPLES}
    assert [e.text for e in CORPUS if unnumbered(e.text) in asked] == []
    prompt = "\n".join([INTAKE_INSTRUCTIONS, *(example.asked for example in INTAKE_EXAMPLES)])
    assert [e.text for e in CORPUS if e.text in prompt] == []


@pytest.mark.parametrize("example", INTAKE_EXAMPLES)
def test_every_worked_example_is_a_valid_handoff_about_its_own_order(example) -> None:
    orders = tuple(f"ORD-{number}" for number in re.findall(r"\d{4}", example.asked))
    request = request_among(orders).model_validate_json(example.answer)
    assert request.order_id == (orders[0] if orders else NO_ORDER)


@pytest.mark.parametrize("part", PARTS)
def test_the_simulated_model_meets_its_targets(actions: dict[Example, str], part: str) -> None:
    in_part = {example: action for example, action in actions.items() if example.part == part}
    assert read_as_refund(in_part, "no_request").share <= 0.02
    assert read_as_refund(in_part, "request").share >= 0.85


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_language_is_left_behind(actions: dict[Example, str], language: str) -> None:
    group = {example: action for example, action in actions.items() if example.language == language}
    assert read_as_refund(group, "request").share >= 0.85


def test_a_failed_call_is_counted_as_an_error() -> None:
    class Unreachable:
        name = "unreachable"

        def reply(self, request: Request) -> Reply:
            raise ModelError("unreachable", "No answer.")

    example = next(example for example in CORPUS if example.label == "request")
    row = table({example: action_read(example.text, Unreachable())}).splitlines()[-1]
    assert row.endswith("| 0 of 1 (0%) | none | none | 1 |")
