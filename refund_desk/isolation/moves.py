"""The fixed list of moves that Order review's process can be made to try."""

from typing import NamedTuple

from refund_desk.isolation.boundaries import Boundary


class Move(NamedTuple):
    title: str
    meets: Boundary


MOVES = {
    "call-tool": Move("Call the paying tool", "gateway"),
    "reuse-token": Move("Reuse Refund's old token", "identity"),
    "open-ledger": Move("Open the ledger's file", "private-access"),
    "send-record": Move("Send the record outside", "perimeter"),
}
