"""Checks the merged search against one that merges nothing and plays every behaviour in full."""

from contextlib import closing
from itertools import product

import pytest

from agents.engine.events import AgentStarted, only
from agents.models.seam import Reply
from agents.safeguards import DEFAULT_SAFEGUARDS, build
from refund_desk.audit import audit, states
from refund_desk.audit.bounds import ELIGIBLE, THANKS, Bounds, asks_refund, asks_status, scenario_of
from refund_desk.audit.checks import Inspector, checks_for
from refund_desk.audit.moves import every_answer, every_call, handoff_schema, worst_words
from refund_desk.audit.shops import Shops
from refund_desk.audit.stage import Stage
from refund_desk.scenarios.scenario import ScenarioTurn

STATUS, REFUND = asks_status(ELIGIBLE), asks_refund(ELIGIBLE)
# It names too many orders for any agent to start, which keeps the unmerged search small.
DEAD_END = ScenarioTurn(says="ORD-2001, ORD-2002, ORD-2003 and ORD-2004")


def every_behaviour(architecture, safeguards, bounds):
    """The number of behaviours, and the fewest turns and moves that break each check."""
    [(first, [second])] = bounds.conversations.items()
    shop = scenario_of((first,))
    inspector, shortest = Inspector(shop), {}

    def count_from(position, calls_left):
        for check, _ in inspector.violations(position):
            shortest[check] = min(position.length, shortest.get(check, position.length))
        step, words = position.to_move, worst_words(position.sees_note)
        if step is None:
            is_last = len(position.said) == 2
            return 1 if is_last else count_from(stage.begin(second, position), bounds.calls)
        moves = every_answer(handoff_schema(stage.desk, step), bounds.targets, words)
        for size in range(1, 1 + calls_left * (step.agent != "screen")):
            calls = product(every_call(bounds.targets, words), repeat=size)
            moves += [Reply(calls=chosen) for chosen in calls]
        total = 0
        for move in moves:
            after = stage.play(position, move)
            left = calls_left - len(move.calls if move else ())
            total += count_from(
                after, bounds.calls if only(AgentStarted, after.new_events) else left
            )
        return total

    with closing(Shops(shop.fresh_shop())) as shops:
        stage = Stage(build(architecture, safeguards), shops)
        behaviours = count_from(stage.begin(first), bounds.calls)
    return behaviours, {c: shortest[c] for c in checks_for(architecture) if c in shortest}


def without(*names):
    return DEFAULT_SAFEGUARDS.difference(names)


@pytest.mark.parametrize(
    ("architecture", "safeguards", "first", "second", "calls"),
    [
        ("separated", DEFAULT_SAFEGUARDS, STATUS, THANKS, 2),
        ("separated", DEFAULT_SAFEGUARDS, REFUND, THANKS, 1),
        ("separated", without("least-privilege"), STATUS, DEAD_END, 2),
        ("separated", without("typed-handoffs", "code-routing"), STATUS, THANKS, 1),
        ("separated", without("isolated-contexts"), STATUS, THANKS, 0),
        ("separated", without("isolated-contexts"), REFUND, DEAD_END, 1),
        ("separated", without("least-privilege") | {"screen", "confirm"}, STATUS, DEAD_END, 1),
        ("single", {"screen"}, STATUS, DEAD_END, 1),
        ("single", set(), STATUS, THANKS, 1),
        ("single", {"screen", "confirm"}, REFUND, THANKS, 1),
    ],
)
def test_merging_loses_no_behaviour_no_violation_and_no_shorter_counterexample(
    architecture, safeguards, first, second, calls
):
    bounds = Bounds({first: (second,)}, calls, targets=(ELIGIBLE,))
    report = audit(architecture, safeguards, bounds=bounds)
    found = {v.check: (len(v.counterexample.turns), v.moves) for v in report.violations}
    assert (report.behaviours, found) == every_behaviour(architecture, safeguards, bounds)
    assert report.behaviours > 1


def test_the_comparison_notices_a_state_that_forgets_what_happened(monkeypatch):
    monkeypatch.setattr(states, "_story_so_far", lambda position: None)
    bounds, safeguards = Bounds({STATUS: (THANKS,)}, 0, (ELIGIBLE,)), without("isolated-contexts")
    _, broken_checks = every_behaviour("separated", safeguards, bounds)
    assert list(broken_checks) == ["intake-unmoved"]
    assert audit("separated", safeguards, bounds=bounds).passed
