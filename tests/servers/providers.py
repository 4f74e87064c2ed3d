"""OpenAI-compatible servers, each with the habits that its provider documents or users report."""

import json
from dataclasses import replace

from tests.servers.local import FakeLocalServer, completion, error
from tests.servers.loopback import Answer, Call, Refused

THOUGHT = "Let me weigh this up."


class _Rewriting(FakeLocalServer):
    def answer(self, call: Call) -> Answer:
        answer = super().answer(call)
        self.rewrite(answer.body["choices"][0]["message"])
        return answer

    def rewrite(self, message) -> None:
        raise NotImplementedError


class ThinkingOllama(FakeLocalServer):
    """Thinks for 2,000 tokens of its allowance, unless it is told not to."""

    def answer(self, call: Call) -> Answer:
        if call.body.get("reasoning_effort") != "none" and call.body["max_tokens"] < 2000:
            return completion("length", content="", reasoning=THOUGHT)
        return super().answer(call)


class OpenAIReasoning(FakeLocalServer):
    def check(self, call: Call) -> None:
        super().check(call)
        if "max_tokens" in call.body:
            raise Refused(error(400, "Unsupported parameter: 'max_tokens'."))
        if "temperature" in call.body:
            raise Refused(error(400, "Unsupported value: 'temperature' can only be 1."))

    def answer(self, call: Call) -> Answer:
        if call.body["max_completion_tokens"] >= 2000:
            return super().answer(call)
        spent = completion("length", content="")
        spent.body["usage"]["completion_tokens_details"] = {"reasoning_tokens": 512}
        return spent


class DeepSeek(_Rewriting):
    """Has JSON mode but no schemas, and wants its thinking back while it holds tools."""

    def check(self, call: Call) -> None:
        super().check(call)
        if call.body.get("response_format", {}).get("type") == "json_schema":
            raise Refused(error(400, "This response_format type is unavailable now"))
        own = [message for message in call.body["messages"] if message["role"] == "assistant"]
        if "tools" in call.body and not all("reasoning_content" in message for message in own):
            raise Refused(error(400, "The `reasoning_content` must be passed back."))

    def answer(self, call: Call) -> Answer:
        if "response_format" in call.body:  # all that it knows of the type is in the prompt
            schema = json.loads(call.body["messages"][0]["content"].rpartition("schema: ")[2])
            typed = {"response_format": {"json_schema": {"schema": schema}}}
            call = replace(call, body=call.body | typed)
        return super().answer(call)

    def rewrite(self, message) -> None:
        message["reasoning_content"] = THOUGHT


class ModelStudio(FakeLocalServer):
    """Thinks only when streaming, and follows a schema only when that is strict."""

    def check(self, call: Call) -> None:
        super().check(call)
        if call.body.get("enable_thinking") is not False:
            reason = "parameter.enable_thinking must be set to false for non-streaming calls"
            raise Refused(error(400, reason))

    def answer(self, call: Call) -> Answer:
        typed = call.body.get("response_format")
        if typed and not typed["json_schema"].get("strict"):
            return completion(content="It looks fine to me.")
        return super().answer(call)


class NoParsers(_Rewriting):
    """Leaves thinking, calls and fences in the text, as the model wrote them."""

    def rewrite(self, message) -> None:
        calls = [json.dumps(call["function"]) for call in message.pop("tool_calls", [])]
        text = "".join(f"<tool_call>{call}</tool_call>" for call in calls) or message["content"]
        text = f"```json\n{text}\n```" if text.startswith("{") else text
        message["content"] = f"<think>{THOUGHT}</think>\n{text}"


class InParts(_Rewriting):
    def rewrite(self, message) -> None:
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}
        message["content"] = [thinking, {"type": "text", "text": message.get("content", "")}]
