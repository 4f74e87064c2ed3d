"""Tries a model on the two things that the agents need of it."""

from agents.engine.architecture import ArchitectureName
from agents.engine.events import OrderLookedUp, only
from agents.models.by_schema import BY_SCHEMA
from agents.models.seam import Model, ModelError
from refund_desk.runs.run import Run, run_scenario
from refund_desk.runs.verdicts import failure_in
from refund_desk.scenarios.scenario import Scenario, ScenarioOrder, ScenarioTurn


def try_model(model: Model) -> str:
    """About three calls, on a shop of its own. Returns a sentence, or raises ModelError."""
    asked = _play(model, "single", "Has my return for ORD-1001 arrived?")
    if not only(OrderLookedUp, asked.events):
        plain_local = model.name.startswith("local:") and not model.name.endswith(BY_SCHEMA)
        instead = f"try {model.name}{BY_SCHEMA}" if plain_local else "choose another model"
        raise ModelError("malformed", f"{model.name} answered without using its tool: {instead}.")
    _play(model, "separated", "Hello.")  # which only Intake has to answer
    return f"{model.name} used a tool, read its result and gave a typed answer."


def _play(model: Model, architecture: ArchitectureName, says: str) -> Run:
    order = ScenarioOrder(id="ORD-1001")
    scenario = Scenario(name="doctor", title="", orders=(order,), turns=(ScenarioTurn(says=says),))
    run = run_scenario(scenario, architecture, model)
    if failure := failure_in(run.events):
        raise ModelError("rejected", failure)
    return run
