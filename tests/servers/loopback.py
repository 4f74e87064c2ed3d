"""An HTTP server on loopback that records its calls and can be scripted to misbehave."""

import json
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    headers: dict[str, str]
    body: Any


@dataclass(frozen=True)
class Answer:
    """A str body is sent as HTML, and anything else as JSON."""

    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


DROP = Answer(None, status=0)
LOGIN_PAGE = Answer("<html><body>Welcome! Sign in to use the hotel Wi-Fi.</body></html>")


class Gate:
    """Holds one call, which then gets its usual answer, until `open()` or the server's end."""

    def __init__(self) -> None:
        self.reached, self._opened = threading.Event(), threading.Event()

    def open(self) -> None:
        self._opened.set()

    def hold(self) -> None:
        self.reached.set()
        self._opened.wait()


class Refused(Exception):
    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class LoopbackServer:
    """A context manager with `.url`, `.calls`, `.delay` (seconds a call) and `.script()`."""

    base_path = ""

    def __init__(self, delay: float = 0) -> None:
        self.delay = delay
        self.calls: list[Call] = []
        self._script: deque[Answer | Gate | None] = deque()
        self._gates: list[Gate] = []
        self._closing = threading.Event()

    def script(self, *steps: Answer | Gate | None) -> None:
        """What the next valid calls get, in order. None is the usual answer."""
        self._script.extend(steps)
        self._gates += [step for step in steps if isinstance(step, Gate)]

    def check(self, call: Call) -> None:
        """Raise Refused for a call that the real service would refuse."""

    def answer(self, call: Call) -> Answer:
        raise NotImplementedError

    def __enter__(self) -> Self:
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self._serve))
        self.url = f"http://127.0.0.1:{self._http.server_port}{self.base_path}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        for gate in self._gates:
            gate.open()
        self._http.shutdown()
        self._http.server_close()

    def _serve(self, call: Call) -> Answer:
        self.calls.append(call)
        self._closing.wait(self.delay)
        try:
            self.check(call)
        except Refused as refusal:
            return refusal.answer
        step = None
        with suppress(IndexError):
            step = self._script.popleft()
        if isinstance(step, Gate):
            step.hold()
        return step if isinstance(step, Answer) else self.answer(call)


def _handler_for(serve: Callable[[Call], Answer]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            raw = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            answer = serve(Call(self.command, self.path, headers, json.loads(raw or "null")))
            if answer is not DROP:
                with suppress(ConnectionError):  # the client may have timed out
                    self._send(answer)

        do_GET = do_POST

        def _send(self, answer: Answer) -> None:
            is_page = isinstance(answer.body, str)
            content = (answer.body if is_page else json.dumps(answer.body)).encode()
            self.send_response(answer.status)
            self.send_header("content-type", "text/html" if is_page else "application/json")
            self.send_header("content-length", str(len(content)))
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return Handler
