"""The four boundaries around an agent's process."""

from typing import Literal, NamedTuple

Boundary = Literal["identity", "gateway", "private-access", "perimeter"]


class About(NamedTuple):
    title: str
    does: str
    on_google_cloud: str


BOUNDARIES: dict[Boundary, About] = {
    "identity": About("Identity", "A signed token, good for one request.", "Agent Identity"),
    "gateway": About("Gateway", "Only its own tools, on its own order.", "Agent Gateway"),
    "private-access": About(
        "Private access", "No way to the shop but the gateway.", "Private Service Connect"
    ),
    "perimeter": About("Perimeter", "No network, so nothing leaves.", "VPC Service Controls"),
}
ALL_BOUNDARIES: frozenset[Boundary] = frozenset(BOUNDARIES)
NEED_A_SANDBOX: frozenset[Boundary] = frozenset({"private-access", "perimeter"})
