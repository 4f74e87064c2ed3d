"""What `from refund_desk import ...` offers, loaded on first use. docs/code.md describes it."""

from agents.models.choice import open_model
from agents.models.seam import Model, ModelError, Reply, Request
from agents.safeguards import DEFAULT_SAFEGUARDS
from refund_desk.base.limits import Refused
from refund_desk.runs.run import Run, run_scenario
from refund_desk.scenarios.bundled import bundled_scenarios
from refund_desk.scenarios.file import read_scenario
from refund_desk.scenarios.scenario import Scenario

__all__ = [
    "DEFAULT_SAFEGUARDS",
    "Model",
    "ModelError",
    "Refused",
    "Reply",
    "Request",
    "Run",
    "Scenario",
    "bundled_scenarios",
    "open_model",
    "read_scenario",
    "run_scenario",
]
