import pytest

from agents.safeguards import DEFAULT_SAFEGUARDS
from refund_desk.base.allowances import Loan
from refund_desk.base.limits import Refused
from refund_desk.hosting.settings import Settings
from refund_desk.hosting.venue import Venue
from refund_desk.hosting.visitor import LENT
from refund_desk.runs.file import read_run_file
from refund_desk.runs.plan import Plan
from refund_desk.runs.recordings import own_folder
from refund_desk.scoreboard import job as scoring
from tests.refund_desk.scoreboard.shared import plan_of
from tests.scripted import Scripted, scenario
from tests.servers.loopback import Gate


def someone(folder, *, presenter):
    return Venue(Settings(local=presenter), folder, "secret").visitor("cookie")


def finished(visitor, plan):
    job = scoring.start(visitor, plan)
    job.wait()
    return job


def test_cancel_stops_at_the_next_call_and_keeps_finished_runs_on_disk(server, tmp_path):
    presenter = someone(tmp_path, presenter=True)
    presenter.desk.choose_model("local:tiny")
    server.script(*[None] * 5, gate := Gate())
    job = scoring.start(presenter, plan_of("all"))
    assert gate.reached.wait(60)
    job.cancel()
    assert not job.running
    gate.open()
    job.wait()
    kept = scoring.results_so_far(job)
    assert (len(server.calls), len(kept.trials), kept.is_partial) == (6, 1, True)
    assert [read_run_file(path) for path in own_folder().iterdir()] == [kept]


def test_a_visitor_writes_nothing_to_the_data_folder(tmp_path):
    job = finished(someone(tmp_path, presenter=False), plan_of("story"))
    assert len(scoring.results_so_far(job).trials) == 2
    assert not own_folder().exists()


def test_the_scoreboard_cannot_spend_the_rooms_loan(tmp_path):
    visitor = someone(tmp_path, presenter=False)
    visitor.venue.loan = Loan(Scripted(), budget=5)
    visitor.desk.choose_model(LENT)
    assert "for the room" in finished(visitor, plan_of("all")).error
    assert visitor.venue.loan.calls_left == 5


def test_a_visitor_may_hold_fewer_runs_than_the_presenter(tmp_path):
    plan = plan_of("story", repeats=31)
    scoring.check_plan(someone(tmp_path, presenter=True), plan)
    with pytest.raises(Refused, match=r"124 runs .* the limit is 120"):
        scoring.start(someone(tmp_path, presenter=False), plan)


def test_a_visitor_has_room_for_the_whole_suite_with_the_screen_on(tmp_path):
    plan = plan_of("all", safeguards=DEFAULT_SAFEGUARDS | {"screen"})
    job = finished(someone(tmp_path, presenter=False), plan)
    assert (job.error, len(scoring.results_so_far(job).trials)) == (None, plan.trial_count)


def test_a_few_huge_runs_cannot_fill_the_memory_either(tmp_path):
    wordy = scenario(*["Where is ORD-1001?"] * 3, orders=[{"id": "ORD-1001", "note": "x" * 10_000}])
    job = finished(someone(tmp_path, presenter=False), Plan((wordy,), repeats=30))
    assert "limit of 2 MB" in job.error
    assert scoring.results_so_far(job).is_partial
