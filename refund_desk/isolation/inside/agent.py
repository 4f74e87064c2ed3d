"""An agent's process. It holds its own context, and must ask the gateway for everything else.

Nothing here is trusted: the gateway counts the steps, decides each call and checks the hand-off.
"""

import json
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Json = dict[str, Any]
Exchange = Callable[[Json], Json]


class Over(Exception):
    """The gateway has ended the job."""


class Job:
    def __init__(self, given: Json, exchange: Exchange) -> None:
        self.given, self.exchange = given, exchange
        self.token: str = given["token"]
        self.messages: list[Json] = given["messages"]
        self.tools_used: set[str] = set()

    def ask(self, kind: str, **body: object) -> Json:
        """A token is good for one request, and the answer brings the next."""
        answer = self.exchange({"kind": kind, "token": self.token, **body})
        if answer.get("over"):
            raise Over
        self.token = answer.get("token", self.token)
        return answer

    def step(self, tools: list[Json], schema: Json | None = None) -> str | None:
        """One model call, and the tool calls that it makes. Gives its words if it made none."""
        request = {"messages": self.messages, "tools": tools, "output_schema": schema}
        answer = self.ask("model", request=self.given["prompt"] | request)
        self.messages.append(answer["message"])
        for call in (calls := answer["message"]["calls"]):
            result = self.ask("tool", call=call)
            self.messages.append({"role": "tool", "answers": call, "pieces": result["pieces"]})
            if result["allowed"]:
                self.tools_used.add(call["name"])
        return None if calls else str(answer["text"])

    def work(self) -> None:
        """Takes the same steps as `agents/engine/loop.py`, and a test holds the two together."""
        with suppress(Over):
            if self.given["schema"]:
                self._work_to_a_handoff()
            else:
                self._work_to_the_end()

    def _work_to_the_end(self) -> None:
        text = None
        while text is None and self.given["done_after"] not in self.tools_used:
            text = self.step(self.given["tools"])
        self.ask("answer", text=text or "")

    def _work_to_a_handoff(self) -> None:
        offered = self.given["tools"]
        while True:
            offered = [tool for tool in offered if tool["name"] not in self.tools_used]
            text = self.step(offered, None if offered else self.given["schema"])
            if text is not None:
                self.messages.append(self.ask("answer", text=text, final=not offered)["message"])
                offered = []


def serve(job: type[Job] = Job) -> None:
    """One job after another, as lines of JSON on the one socket, until the gateway closes it."""
    if sys.platform == "win32":
        gateway = socket.fromshare(sys.stdin.buffer.read())
    else:
        gateway = socket.socket(fileno=0)
    gateway.setblocking(True)
    lines = gateway.makefile("rb")

    def receive() -> Json:
        received: Json = json.loads(lines.readline() or sys.exit())
        return received

    def exchange(request: Json) -> Json:
        gateway.sendall(json.dumps(request).encode() + b"\n")
        return receive()

    while True:
        job(receive(), exchange).work()


if __name__ == "__main__":
    serve()
