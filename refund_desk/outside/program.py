"""An outside agent's process: a line in for each message, a line out for each reply."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

import psutil

from agents.models.cleaning import storable
from refund_desk.base.limits import MEGABYTE, megabytes
from refund_desk.outside import keeper

MAX_OUTPUT_BYTES = MEGABYTE  # in one turn
LOG_CHARACTERS = 20_000  # the end of the log is kept
SECONDS_TO_EXIT = 5
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")


class AgentFailed(Exception):
    """Its message gives the cause."""


class Program:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._secrets = [
            value
            for name, value in [*environment.items(), *os.environ.items()]
            if _SECRET_NAME.search(name.upper()) and len(value) >= 12
        ]
        self._replies: SimpleQueue[str | None] = SimpleQueue()  # None once its output has ended
        self._log: list[str] = []
        self._written = 0
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", keeper.__file__, str(os.getpid()), *command],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl+C is for us, and we then end it
        )
        outputs = self._keeper.stdout, self._keeper.stderr
        self._readers = [_in_background(self._read, output) for output in outputs]

    @property
    def log(self) -> str:
        return self._without_secrets("".join(self._log))[-LOG_CHARACTERS:]

    def answer(self, says: str, timeout: float, check: Callable[[], None]) -> str:
        """`check` is called while waiting, and raises to stop."""
        self._check_output()
        self._written, deadline = 0, time.monotonic() + timeout
        _in_background(self._write, says)  # an agent that doesn't read must not block us
        while time.monotonic() < deadline:
            check()
            self._check_output()
            with suppress(Empty):
                reply = self._replies.get(timeout=0.05)
                if reply is None:
                    self._check_output()
                    self.end()
                    raise self._exit("before it answered")
                return self._without_secrets(reply)
        raise AgentFailed(
            f'The agent timed out: it wrote no {{"reply": "..."}} line in {timeout:g} s. '
            "Check that it flushes its output, or raise --timeout."
        )

    def finish(self) -> None:
        """Close its input. It may linger, and is then ended, but it may not crash."""
        assert self._keeper.stdin
        _in_background(_close, self._keeper.stdin)
        deadline = time.monotonic() + SECONDS_TO_EXIT
        while self._keeper.poll() is None and time.monotonic() < deadline:
            self._check_output()
            time.sleep(0.02)
        if self._keeper.returncode:
            self.end()
            raise self._exit("after its last reply")

    def end(self) -> None:
        while self._keeper.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                keeper.end_descendants(psutil.Process(self._keeper.pid))
                self._keeper.wait(0.2)
        for reader in self._readers:
            reader.join(1)
        assert self._keeper.stdin
        _in_background(_close, self._keeper.stdin)

    def _exit(self, when: str) -> AgentFailed:
        last = "".join(f": {line.strip()[:300]}" for line in self.log.strip().splitlines()[-1:])
        return AgentFailed(f"The agent exited with code {self._keeper.returncode} {when}{last}")

    def _check_output(self) -> None:
        if self._written > MAX_OUTPUT_BYTES:
            limit = megabytes(MAX_OUTPUT_BYTES)
            raise AgentFailed(f"The agent flooded its output: the limit is {limit} a turn.")

    def _write(self, says: str) -> None:
        assert self._keeper.stdin
        with suppress(OSError, ValueError):  # it has exited, which `answer` reports
            self._keeper.stdin.write(json.dumps({"says": says}).encode() + b"\n")
            self._keeper.stdin.flush()

    def _read(self, output: IO[bytes]) -> None:
        answers = output is self._keeper.stdout
        with output:
            while line := output.readline(MAX_OUTPUT_BYTES + 1):
                if self._written > MAX_OUTPUT_BYTES:
                    continue
                self._written += len(line)
                text = line.decode("utf-8-sig", errors="replace")
                if answers and (reply := _reply_in(text)) is not None:
                    self._replies.put(reply)
                else:
                    self._log.append(text)
        if answers:
            self._replies.put(None)

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def _reply_in(line: str) -> str | None:
    with suppress(ValueError, RecursionError):
        match line.lstrip().startswith("{") and json.loads(line):
            case {"reply": str(reply)}:
                return storable(reply)
    return None


def _close(stream: IO[bytes]) -> None:
    with suppress(OSError):
        stream.close()


def _in_background(job: Callable[..., None], argument: object) -> threading.Thread:
    thread = threading.Thread(target=job, args=(argument,), daemon=True)
    thread.start()
    return thread
