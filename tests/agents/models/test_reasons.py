"""A failure quotes the server's reason, and its advice is something that can help."""

import pytest

from agents.models.choice import open_model
from tests.agents.models.shared import HELLO, failure_of
from tests.servers import gemini as g
from tests.servers import local as lo
from tests.servers.loopback import Answer

SPECS = {"gemini": "gemini", "local": "local:tiny"}
MEMORY = "model requires more system memory (9.1 GiB) than is available (3.2 GiB)"
JINJA = "tools param requires --jinja flag"
CREDITS = "Your prepayment credits are depleted"
REGION = "User location is not supported for the API use"


@pytest.mark.parametrize(
    ("provider", "answer", "kind", "says", "calls"),
    [
        ("local", lo.error(500, MEMORY), "rejected", MEMORY, 1),
        ("local", Answer({"error": MEMORY}, 500), "rejected", MEMORY, 1),
        ("local", lo.error(500, JINJA), "rejected", JINJA, 1),
        ("local", lo.error(503, "Loading model"), "overloaded", "Loading model", 4),
        ("local", lo.error(200, "No model is loaded"), "rejected", "No model is loaded", 1),
        ("local", lo.error(200, "Slow down", code=429), "rate_limit", "Slow down", 4),
        ("local", lo.error(402, "Insufficient Balance"), "quota_spent", "Insufficient Balance", 1),
        ("gemini", g.error(429, CREDITS), "quota_spent", CREDITS, 1),
        ("gemini", g.error(402, CREDITS), "quota_spent", CREDITS, 1),
        ("gemini", g.error(429, "Resource exhausted"), "rate_limit", "Resource exhausted", 4),
        ("gemini", g.error(400, REGION), "not_configured", f"{REGION}): use Google Cloud", 1),
    ],
)
def test_the_servers_reason_is_quoted(request, provider, answer, kind, says, calls):
    server = request.getfixturevalue(provider)
    server.script(*[answer] * 4)
    error = failure_of(open_model(SPECS[provider]).reply, HELLO)
    assert (error.kind, len(server.calls)) == (kind, calls)
    assert says in str(error) and "Wi-Fi" not in str(error)
