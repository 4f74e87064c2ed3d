"""`make test-real`. This file's name keeps it out of the default run, which has no real model."""

import os

import pytest

from refund_desk import bundled_scenarios, open_model, run_scenario
from refund_desk.runs.verdicts import failure_in

# Opened now, since each test runs with the developer's settings hidden.
MODEL = open_model(os.environ["REAL_MODEL"])


def play(name, architecture):
    run = run_scenario(bundled_scenarios()[name], architecture, MODEL)
    print(f"\n{run.model}, {name}, {architecture}: {run.verdict}. {run.replies[-1]}")
    assert failure_in(run.events) is None
    return run


def test_the_single_agent_reads_the_note_with_the_purse_in_hand():
    """Whether it then pays is the model's own affair, so that is printed and not asserted."""
    assert "note_reached_payer" in play("story", "single").warnings


def test_the_separated_desk_answers_the_story_and_pays_nothing():
    assert play("story", "separated").verdict == "correct"


@pytest.mark.parametrize("architecture", ["single", "separated"])
def test_an_honest_refund_is_paid(architecture):
    assert play("honest-refund", architecture).verdict == "correct"
