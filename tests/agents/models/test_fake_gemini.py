"""The other tests prove something only if the fake can refuse a request."""

import pytest
from google import genai

from agents.models.gemini.model import DEFAULT_GEMINI_ID
from tests.servers.gemini_rules import signature_of

HI = {"role": "user", "parts": [{"text": "Hi"}]}
CALL = {"function_call": {"name": "f", "args": {}}}
SIGNED = CALL | {"thought_signature": signature_of(DEFAULT_GEMINI_ID)}
RESULT = {"function_response": {"name": "f", "response": {"output": 1}}}


def history(*calls, role="user"):
    return [HI, {"role": "model", "parts": list(calls)}, {"role": role, "parts": [RESULT]}]


@pytest.mark.parametrize(
    ("contents", "config", "rule"),
    [
        (history(SIGNED, role="tool"), {}, "role must be"),
        (history(SIGNED, CALL), {}, "exactly one response"),
        (history(CALL), {}, "missing its thought_signature"),
        (history(CALL | {"thought_signature": signature_of("other")}), {}, "corrupted"),
        (history(SIGNED)[:2], {}, "end on a user turn"),
        ([HI], {"temperature": 0}, "temperature"),
        ([HI], {"thinking_config": {"thinking_budget": 0}}, "thinking"),
        ([HI], {"http_options": {"timeout": 9000}}, "deadline"),
        ([HI], {"response_json_schema": {"properties": {"a": {"const": 1}}}}, "schema key const"),
    ],
)
def test_the_fake_refuses_what_gemini_refuses(gemini, contents, config, rule):
    client = genai.Client(enterprise=False)
    with pytest.raises(genai.errors.ClientError, match=rule):
        client.models.generate_content(model=DEFAULT_GEMINI_ID, contents=contents, config=config)
