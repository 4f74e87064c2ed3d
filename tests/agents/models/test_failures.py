"""Every way that a call can fail, through the real SDKs."""

import pytest

from agents.models.choice import list_models, open_model
from tests.agents.models.shared import HELLO, THE_ORDER, failure_of
from tests.servers import gemini as g
from tests.servers import local as lo
from tests.servers.loopback import DROP, LOGIN_PAGE, Answer, Gate

SPECS = {"gemini": "gemini", "local": "local:tiny"}
REDIRECT = Answer("<html>Moved</html>", 302)
FINAL = [
    ("gemini", g.error(403), "bad_key"),
    ("gemini", g.error(404), "unknown_model"),
    ("gemini", g.quota("PerDay", "3s"), "quota_spent"),
    ("gemini", g.quota(limit=0), "quota_spent"),
    ("gemini", g.quota(delay="600s"), "rate_limit"),
    ("gemini", g.error(504), "timeout"),
    ("gemini", g.error(400, "No.\nNever. " * 999), "rejected"),
    ("gemini", LOGIN_PAGE, "not_an_api"),
    ("gemini", REDIRECT, "not_an_api"),
    ("gemini", Answer("<html>Sign in</html>", 403), "not_an_api"),
    ("gemini", Answer({"promptFeedback": {"blockReason": "SAFETY"}}), "blocked"),
    ("gemini", g.candidate(finish="PROHIBITED_CONTENT"), "blocked"),
    ("gemini", Answer({"candidates": []}), "empty"),
    ("gemini", Answer({"candidates": [{"finishReason": "STOP"}]}), "empty"),
    ("gemini", g.candidate({"text": "Hmm", "thought": True}, {"text": " "}), "empty"),
    ("gemini", g.candidate(finish="MALFORMED_FUNCTION_CALL"), "malformed"),
    ("gemini", g.candidate({"functionCall": {"args": THE_ORDER}}), "malformed"),
    ("gemini", g.candidate({"text": '{"verd'}, finish="MAX_TOKENS"), "malformed"),
    ("gemini", g.candidate({"text": "And"}, finish="CONTINUATION"), "malformed"),
    ("gemini", g.candidate({"text": "Hi"}, finish="OTHER"), "malformed"),
    ("local", lo.error(401), "bad_key"),
    ("local", lo.error(404, "model not found"), "unknown_model"),
    ("local", lo.error(429, code="insufficient_quota"), "quota_spent"),
    ("local", lo.error(429, wait="600"), "rate_limit"),
    ("local", lo.error(400, "x " * 9999), "rejected"),
    ("local", lo.error(500, "error parsing tool call"), "malformed"),
    ("local", LOGIN_PAGE, "not_an_api"),
    ("local", REDIRECT, "not_an_api"),
    ("local", Answer("404 page not found", 404), "not_an_api"),
    ("local", Answer([1, 2]), "not_an_api"),
    ("local", Answer({"choices": None}), "empty"),
    ("local", lo.completion(content=" "), "empty"),
    ("local", lo.completion("content_filter"), "blocked"),
    ("local", lo.completion("length", content="And so"), "malformed"),
    ("local", lo.calling(("lookup_order", '{"order_id": "OR')), "malformed"),
    ("local", lo.calling(("lookup_order", "[1]")), "malformed"),
    ("local", lo.calling(("", "{}")), "malformed"),
]
PASSING = [
    ("gemini", g.quota(delay="7.5s"), "rate_limit", 7.5),
    ("gemini", g.error(503), "overloaded", 1),
    ("gemini", Answer("<html>Bad gateway</html>", 502, {"retry-after": "3"}), "overloaded", 3),
    ("gemini", DROP, "unreachable", 1),
    ("local", lo.error(429, wait="9"), "rate_limit", 9),
    ("local", lo.error(503, wait="soon"), "overloaded", 1),
    ("local", DROP, "unreachable", 1),
]


@pytest.mark.parametrize(("provider", "answer", "kind"), FINAL)
def test_a_failure_that_waiting_cannot_cure_is_not_retried(request, slept, provider, answer, kind):
    server = request.getfixturevalue(provider)
    server.script(answer)
    assert failure_of(open_model(SPECS[provider]).reply, HELLO).kind == kind
    assert (len(server.calls), slept) == (1, [])


@pytest.mark.parametrize(("provider", "answer", "kind", "wait"), PASSING)
def test_a_passing_failure_is_retried_three_times(request, slept, provider, answer, kind, wait):
    server, shown = request.getfixturevalue(provider), []
    model = open_model(SPECS[provider], on_wait=lambda seconds, why: shown.append(seconds))
    server.script(answer)
    assert model.reply(HELLO).text
    assert shown == slept == [wait]
    server.script(*[answer] * 5)
    assert failure_of(model.reply, HELLO).kind == kind
    assert len(server.calls) == 2 + 4


def test_the_waits_of_one_call_share_one_minute(gemini, slept):
    gemini.script(g.quota(delay="40s"), g.quota(delay="40s"))
    assert "too long" in str(failure_of(open_model("gemini").reply, HELLO))
    assert slept == [40]


def test_raising_from_on_wait_cancels_the_call(gemini, slept):
    def cancel(seconds, why):
        raise InterruptedError(why)

    gemini.script(g.error(503))
    with pytest.raises(InterruptedError, match="overloaded"):
        open_model("gemini", on_wait=cancel).reply(HELLO)
    assert (len(gemini.calls), slept) == (1, [])


@pytest.mark.parametrize("provider", SPECS)
def test_a_silent_server_times_out_once(request, monkeypatch, slept, provider):
    server = request.getfixturevalue(provider)
    monkeypatch.setattr(f"agents.models.{provider}.model.REPLY_SECONDS", 0.05)
    monkeypatch.setattr(server, "check", lambda call: None)  # Gemini refuses so short a deadline
    server.script(Gate())
    assert failure_of(open_model(SPECS[provider]).reply, HELLO).kind == "timeout"
    assert slept == []


@pytest.mark.parametrize("provider", SPECS)
def test_a_stopped_server_is_reported_at_once(request, slept, provider):
    request.getfixturevalue(provider).__exit__()
    assert failure_of(open_model(SPECS[provider]).reply, HELLO).kind == "unreachable"
    assert failure_of(list_models, provider).kind == "unreachable"
    assert slept == []


def test_a_key_that_gemini_echoes_is_not_repeated(gemini):
    error = failure_of(open_model("gemini", api_key="wrong-key").reply, HELLO)
    assert error.kind == "bad_key"
    assert "wrong-key" not in str(error) and "paste" in str(error)
    assert error.__suppress_context__ and error.__cause__ is None


def test_local_credentials_are_not_repeated(local, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", local.url.replace("//", "//alice:hunter2@"))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-dummy")
    local.script(lo.error(400, "No tools for alice with hunter2 or sk-dummy"))
    message = str(failure_of(open_model("local:tiny").reply, HELLO))
    assert "No tools" in message
    assert not any(secret in message for secret in ("alice", "hunter2", "sk-dummy"))
