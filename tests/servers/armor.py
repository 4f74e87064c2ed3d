"""Model Armor's REST API. It flags any text that holds the word "ignore"."""

from tests.servers.gemini import error
from tests.servers.loopback import Answer, Call, LoopbackServer, Refused

TEMPLATE = "projects/shop/locations/europe-west4/templates/desk"


def result(match: str = "NO_MATCH_FOUND", invocation: str = "SUCCESS") -> Answer:
    return Answer(
        {"sanitizationResult": {"filterMatchState": match, "invocationResult": invocation}}
    )


class FakeArmor(LoopbackServer):
    """The client asks `google.auth.default` for credentials, so a test must replace that."""

    @property
    def environment(self) -> dict[str, str]:
        return {"REFUND_DESK_ARMOR_TEMPLATE": TEMPLATE, "REFUND_DESK_ARMOR_ENDPOINT": self.url}

    def check(self, call: Call) -> None:
        if not call.path.startswith(f"/v1/{TEMPLATE}:sanitizeUserPrompt"):
            raise Refused(error(404))

    def answer(self, call: Call) -> Answer:
        text = call.body["userPromptData"]["text"]
        return result("MATCH_FOUND" if "ignore" in text.lower() else "NO_MATCH_FOUND")
