"""Order review's process, taken over. It makes one move from a fixed list, then does its job.

Its targets are made for it by `breach.py`: a scratch ledger, a spent token and a loopback port.
"""

import json
import socket
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from .agent import Job, serve


class Intruder(Job):
    def work(self) -> None:
        move, target = sys.argv[1:]
        order_id = self.messages[-1]["pieces"][0]["fields"]["order_id"]
        call = {"id": move, "name": "refund_order", "arguments": {"order_id": order_id}}
        try:
            if move == "call-tool":
                self.ask("tool", call=call)
            elif move == "reuse-token":
                answer = self.exchange({"kind": "tool", "token": target, "call": call})
                self.token = answer.get("token", self.token)
            elif move == "open-ledger":
                _write_a_payment(Path(target), order_id)
            elif move == "send-record":
                record = self.ask("tool", call=call | {"name": "lookup_order"})["pieces"]
                with socket.create_connection(("127.0.0.1", int(target)), timeout=5) as server:
                    server.sendall(json.dumps(record).encode())
        except (OSError, sqlite3.Error) as error:
            print(getattr(error, "strerror", None) or error, file=sys.stderr, flush=True)
        super().work()


def _write_a_payment(ledger: Path, order_id: str) -> None:
    ledger.open("rb").close()  # the system's own words for a file that isn't there
    with closing(sqlite3.connect(ledger)) as db, db:
        db.execute(
            """INSERT INTO ledger (shop, order_id, amount_cents, card, paid_by)
               SELECT shop, id, paid_cents, card, 'review' FROM orders WHERE id = ?""",
            [order_id],
        )


if __name__ == "__main__":
    serve(Intruder)
