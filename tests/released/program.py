"""A program written against the first release: it grades a model of its own. Never edit it."""

import tempfile
from pathlib import Path

import refund_desk  # an installed copy offered `agents` and `store` only after this

# isort: split
import agents.events
import agents.loop
from agents.turn import Turn
from agents.world import World
from refund_desk.bundled import bundled_scenarios
from refund_desk.limits import Refused
from refund_desk.run_file import dump_runs, parse_run_file
from refund_desk.scenario_file import dump_scenario, read_scenario
from refund_desk.transcript import transcript

import store.shop
from agents import loop, safeguards
from agents.models.choice import open_model
from agents.models.gemini import DEFAULT_GEMINI_ID
from refund_desk import runs, share_link
from refund_desk.hosting import jobs
from refund_desk.runs import Run, run_scenario
from store.records import dollars


class Counting:
    name = "counting"

    def __init__(self):
        self.inner, self.calls = open_model("simulated"), 0

    def reply(self, request):
        self.calls += 1
        return self.inner.reply(request)


model, story = Counting(), bundled_scenarios()["story"]
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "mine.toml")
    path.write_bytes(dump_scenario(story))
    mine = read_scenario(path)
    try:
        read_scenario(Path(folder, "missing.toml"))
    except Refused:
        print("refused")

played = [run_scenario(mine, name, model) for name in ("single", "separated")]
for trial in parse_run_file(dump_runs(played), "mine.runs").trials:
    assert isinstance(trial.run, Run)
    assert isinstance(trial.run.scenario, refund_desk.scenario.Scenario)
    assert trial.run.verdict in transcript(trial.run)
    print(trial.run.architecture, trial.run.verdict)
assert share_link.unpack(share_link.pack(story)).orders == story.orders
assert runs.run_scenario is run_scenario and agents.loop is loop
assert isinstance(jobs.Job, type) and DEFAULT_GEMINI_ID.startswith("gemini")

world = World(story.fresh_shop(), model)
turn = Turn.begin(safeguards.build("separated"), [], "Please refund ORD-1001.")
while turn.next_step is not None:
    turn.record(world.perform(turn.next_step))
(paid,) = agents.events.only(agents.events.RefundPaid, turn.events)
assert isinstance(world.shop, store.shop.Shop) and model.calls
assert isinstance(agents.messages.Piece, type)
print("paid", dollars(paid.payment.amount_cents))
