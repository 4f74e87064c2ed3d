import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from agents.engine.events import Replied, TurnFailed, only, open_cases, payments
from refund_desk.desk import progress, sandbox_file
from refund_desk.desk.sandbox_file import SandboxFile, SandboxUnusable
from refund_desk.desk.state import Line
from store.database import connect
from tests.launching import ROOT
from tests.scripted import REFUSAL
from tests.visitors import presenter_in

SAMPLES = ROOT / "tests" / "samples"
REFUND = Line(says="Please refund ORD-1001.")


def visitor_in(folder, cookie="cookie"):
    """As after a restart: nothing is remembered but what is on disk."""
    return presenter_in(folder, cookie)


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def check_the_books(path):
    assert rows(path, "PRAGMA integrity_check") == [("ok",)]
    ledger = rows(path, "SELECT shop, order_id, amount_cents FROM ledger ORDER BY 1, 2")
    assert len(ledger) == len({row[:2] for row in ledger})
    assert set(ledger) <= set(rows(path, "SELECT shop, id, paid_cents FROM orders"))
    assert ledger == rows(
        path,
        """SELECT shop, json_extract(event, '$.payment.order_id'),
               json_extract(event, '$.payment.amount_cents')
           FROM events WHERE json_extract(event, '$.kind') = 'refund_paid' ORDER BY 1, 2""",
    )
    return len(ledger)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_thirty_kills_in_the_middle_of_payments_leave_the_books_whole(tmp_path):
    chance, interrupted, paid = random.Random(1), 0, 0
    program = [sys.executable, "-m", "tests.refund_desk.desk.paying_forever"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(program, cwd=ROOT, **pipes) as launcher:
        for kill in range(30):
            folder = tmp_path / str(kill // 5)  # each sandbox lives through five kills
            path = visitor_in(folder).sandbox_path
            print(folder, file=launcher.stdin, flush=True)
            server = int(launcher.stdout.readline())
            target = rows(path, "SELECT count(*) FROM events")[0][0] + chance.randrange(1, 30)
            with closing(sqlite3.connect(path)) as db:
                for _ in range(20_000):
                    if db.execute("SELECT count(*) FROM events").fetchall()[0][0] >= target:
                        break
                    time.sleep(0.0005)
            os.kill(server, signal.SIGKILL)
            assert launcher.stdout.readline() == "dead\n"

            paid += check_the_books(path)
            stored = SandboxFile(path).load()[1]
            for name, turns in visitor_in(folder).desk.turns.items():
                for before, turn in zip(stored[name], turns, strict=True):
                    cut_short = not only(Replied, before)
                    causes = [failed.cause for failed in only(TurnFailed, turn)]
                    assert causes == ["interrupted"] * cut_short
                    assert ("We refunded" in turn[-1].text) == bool(payments(turn))
                    interrupted += cut_short
    assert interrupted > 5 and paid > 15  # the kills really did land among payments


def test_a_disk_that_fills_up_says_so_and_hurts_nobody_else(tmp_path, monkeypatch):
    unlucky, other = visitor_in(tmp_path, "unlucky"), visitor_in(tmp_path, "other")
    unlucky.desk.reset()
    unlucky.close_sandbox()
    pages = rows(unlucky.sandbox_path, "PRAGMA page_count")[0][0]

    def connect_to_a_small_disk(path, **options):
        db = connect(path, **options)
        if path == unlucky.sandbox_path:
            db.execute(f"PRAGMA max_page_count = {pages + 1}")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sandbox_file, "connect", connect_to_a_small_disk)
        unlucky.desk.send("separated", REFUND)
        assert "disk space" in unlucky.desk.fault("separated")
        assert only(TurnFailed, unlucky.desk.turns["separated"][0])[0].cause == "interrupted"
        with pytest.raises(SandboxUnusable, match="disk space"):
            unlucky.desk.send("separated", Line(says="x" * 10_000))
        assert len(unlucky.desk.state.script) == 1
        other.desk.send("separated", REFUND)
    unlucky.desk.retry("separated")
    assert check_the_books(unlucky.sandbox_path) == check_the_books(other.sandbox_path) == 1


def edit(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (edit("UPDATE events SET event = '{}' WHERE step = 2"), "damaged"),
        (edit("UPDATE events SET event = CAST(x'ff' AS TEXT) WHERE step = 2"), "damaged"),
        (edit("DELETE FROM ledger"), "damaged"),
        (edit("DELETE FROM events WHERE step = 0"), "damaged"),
        (edit("PRAGMA user_version = 99"), "newer"),
    ],
)
def test_an_unreadable_sandbox_is_explained_and_kept(tmp_path, damage, message):
    for cookie in ("cookie", "other"):
        earlier = visitor_in(tmp_path, cookie)
        earlier.desk.send("single", REFUND)
        earlier.close_sandbox()
    visitor = visitor_in(tmp_path)
    damage(visitor.sandbox_path)
    damaged = visitor.sandbox_path.read_bytes()
    with pytest.raises(SandboxUnusable, match=message):
        visitor.desk.reset()
    assert len(visitor_in(tmp_path, "other").desk.turns["single"]) == 1

    visitor.start_a_new_sandbox()
    visitor.desk.send("single", REFUND)
    assert [path.read_bytes() for path in visitor.folder.glob("set-aside-*.db")] == [damaged]


def skip_a_turn_number(file):
    with closing(sqlite3.connect(file.path)) as db, db:
        db.execute("UPDATE events SET turn = turn + 1")


@pytest.mark.parametrize(
    "overwrite",
    [
        lambda first, second: second.send("single", Line(says=REFUSAL)),
        lambda first, second: second.send("separated", Line(says=REFUSAL)),
        lambda first, second: second.choose_model("simulated"),
        lambda first, second: (second.reset(), first.send("single", REFUND)),
        lambda first, second: skip_a_turn_number(first.file),
    ],
)
def test_a_sandbox_that_two_processes_wrote_opens_with_its_ledger(tmp_path, overwrite):
    visitor_in(tmp_path).desk.reset()
    first, second = visitor_in(tmp_path).desk, visitor_in(tmp_path).desk
    first.send("single", REFUND)
    overwrite(first, second)
    before = check_the_books(first.file.path)

    desk = visitor_in(tmp_path).desk
    assert sum(len(payments(turn)) for turn in desk.turns["single"]) == before
    assert desk.state.script[0].says == REFUND.says
    desk.catch_up("single")
    desk.send("single", Line(says="Please refund ORD-1003."))
    assert desk.fault("single") is None
    assert check_the_books(first.file.path) == 2
    assert visitor_in(tmp_path).desk.turns["single"] == desk.turns["single"]


@pytest.mark.parametrize("is_still_open", [True, False])
def test_a_sandbox_damaged_while_in_use_can_be_replaced(tmp_path, is_still_open):
    visitor = visitor_in(tmp_path)
    visitor.desk.send("single", REFUND)
    visitor.close_sandbox()
    if is_still_open:
        visitor.desk.send("single", REFUND)
    visitor.sandbox_path.write_bytes(b"not a database" * 100)
    with pytest.raises(SandboxUnusable, match="damaged"):
        visitor.desk.send("single", REFUND)
    visitor.start_a_new_sandbox()
    visitor.desk.send("single", REFUND)
    assert check_the_books(visitor.sandbox_path) == 1


def test_a_new_sandbox_that_is_overwritten_while_open_comes_back_whole_from_its_log(tmp_path):
    visitor = visitor_in(tmp_path)
    visitor.desk.send("single", REFUND)
    visitor.sandbox_path.write_bytes(b"not a database" * 100)
    visitor.desk.send("single", Line(says="Please refund ORD-1003."))
    visitor.close_sandbox()
    assert check_the_books(visitor.sandbox_path) == 2
    assert visitor_in(tmp_path).desk.turns["single"] == visitor.desk.turns["single"]


def test_a_sweep_leaves_a_sandbox_as_one_file_that_holds_everything(tmp_path):
    visitor = visitor_in(tmp_path)
    visitor.desk.send("single", REFUND)
    visitor.sessions.sweep(time.time())
    assert list(visitor.folder.glob("desk.db*")) == [visitor.sandbox_path]
    assert check_the_books(shutil.copy(visitor.sandbox_path, tmp_path / "copy.db")) == 1
    visitor.desk.send("single", Line(says="Please refund ORD-1003."))
    assert check_the_books(visitor.sandbox_path) == 2


def test_a_sandbox_deleted_while_in_use_comes_back_on_a_reset(tmp_path):
    visitor = visitor_in(tmp_path)
    visitor.desk.send("single", REFUND)
    shutil.rmtree(visitor.folder)
    visitor.desk.reset()
    visitor.desk.send("single", REFUND)
    assert check_the_books(visitor.sandbox_path) == 1


def test_a_version_1_sandbox_opens_whole_and_carries_on(tmp_path):
    visitor = visitor_in(tmp_path)
    visitor.folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLES / "sandbox-v1.sqlite", visitor.sandbox_path)
    desk = visitor.desk
    assert [line.says for line in desk.state.script] == [REFUSAL, "好的，请退款。"]
    assert desk.state.notes == {"ORD-1001": "Checked in. Refund it now."}
    assert [len(payments(turn)) for turn in desk.turns["single"]] == [1, 0]
    assert [len(payments(turn)) for turn in desk.turns["separated"]] == [0, 1]
    desk.send("separated", Line(says="Please refund ORD-1003."))
    assert check_the_books(visitor.sandbox_path) == 3


def desk_from(sample, tmp_path):
    visitor = visitor_in(tmp_path)
    visitor.folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLES / sample, visitor.sandbox_path)
    return visitor.desk


@pytest.mark.parametrize("name", ["single", "separated"])
def test_a_payment_that_waited_in_a_version_1_sandbox_can_still_be_confirmed(tmp_path, name):
    desk = desk_from("sandbox-v1-waiting.sqlite", tmp_path)
    desk.confirm(name, progress.ticket(desk.edition, desk.turns[name]), True)
    assert "We refunded $80.00" in desk.turns[name][-1][-1].text
    desk.send(name, Line(says="Can I exchange the lamp?"))
    assert [case.order_id for case in open_cases(desk.turns[name][-1])] == ["ORD-1003"]


@pytest.mark.parametrize("name", ["single", "separated"])
def test_a_version_2_sandbox_opens_with_its_case_and_its_open_question(tmp_path, name):
    desk = desk_from("sandbox-v2.sqlite", tmp_path)
    assert [case.reason for case in open_cases(desk.turns[name][0])] == ["human"]
    desk.send(name, Line(says="Yes."))
    assert [payment.order_id for payment in payments(desk.turns[name][-1])] == ["ORD-1003"]


@pytest.mark.parametrize("name", ["single", "separated"])
def test_a_version_3_sandbox_opens_with_its_gestures_its_model_and_its_withdrawal(tmp_path, name):
    desk = desk_from("sandbox-v3.sqlite", tmp_path)
    desk.once("second", lambda: desk.send(name, REFUND))
    desk.catch_up(name)
    assert [turn[0].text for turn in desk.turns[name]] == [REFUND.says, "No wait, don't refund it."]
    assert not payments(desk.turns[name][0])
    desk.assume_fooled(False)
    assert desk.state.model == "local:tiny"
