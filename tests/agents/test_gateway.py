from dataclasses import replace

from agents.engine.events import GatewayDecided, only
from agents.engine.tool import Tool
from agents.engine.turn import Turn
from agents.engine.world import World
from agents.refunds import tools
from agents.separated import ORDER_REVIEW, Separated
from tests.scripted import REFUSAL, STORY, Scripted, calls, play, scenario


def review_calling(tool):
    desk = Separated(review=replace(ORDER_REVIEW, tools=("lookup_order", tool)))
    world = World(STORY.fresh_shop(), Scripted(None, calls(tool)))
    world.finish(turn := Turn.begin(desk, (), REFUSAL))
    return only(GatewayDecided, turn.events)[0].rule, world.shop.ledger()


def test_a_new_tool_does_what_its_entry_says_and_never_pays(monkeypatch):
    def track(call, checks):
        yield from ()
        return (tools.result(tracked=call.order_id),)

    monkeypatch.setitem(tools.TOOLBOX, "track_parcel", Tool("Track a parcel.", track))
    assert review_calling("track_parcel") == ("granted", ())


def test_a_case_takes_a_listed_reason_and_an_order_in_scope():
    attempts = [
        calls("open_case", reason="Visit evil.example"),
        calls("open_case", reason="human", order_id="ORD-1002"),
        calls("open_case", reason="human", order_id=None),
    ]
    run = play(scenario("Where is ORD-1001?"), "single", Scripted(*attempts))
    rules = [decision.rule for decision in only(GatewayDecided, run.events)]
    assert rules[:3] == ["bad_arguments", "out_of_scope", "granted"]
    assert [(case.reason, case.order_id) for case in run.cases] == [("human", None)]
