from datetime import date

from agents.models.simulated import SimulatedModel
from refund_desk.runs.plan import Plan
from refund_desk.runs.recording import Recording
from refund_desk.scenarios.bundled import find_scenarios
from refund_desk.scoreboard.scores import scores_of


def plan_of(*names, **options):
    return Plan(tuple(find_scenarios(names)), **options)


def record(plan, model=None):
    trials = tuple(plan.play(model or SimulatedModel()))
    return Recording(date(2026, 1, 2), plan.trial_count, trials)


def scored(plan, model=None):
    return scores_of(record(plan, model).trials)
