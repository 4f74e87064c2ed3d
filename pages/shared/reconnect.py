"""Keeps the first action after a lost session.

A browser that reconnects to a restarted server, or after two minutes away, gets a blank session,
and Streamlit does not rerun the page. That session knows no callback and no fragment, so it drops
the next action. reconnect.js therefore asks for a run at once, and this holds back what follows.
"""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_LONGEST_HOLD_SECONDS = 30


class RedrawFirst:
    """Middleware that lets a reconnection's first run finish, which an action would cut short."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A browser that has had a session offers its id as a third subprotocol.
        if len(scope.get("subprotocols", ())) < 3:
            await self.app(scope, receive, send)
            return
        asked, drawn = False, asyncio.Event()

        async def receive_in_turn() -> Message:
            nonlocal asked
            message = await receive()
            if drawn.is_set() or not (data := message.get("bytes")):
                return message
            if asked:
                with suppress(TimeoutError):
                    await asyncio.wait_for(drawn.wait(), _LONGEST_HOLD_SECONDS)
                drawn.set()
            asked = _asks_for_the_page(data)
            return message

        async def send_and_watch(message: Message) -> None:
            if not drawn.is_set() and _ends_the_page(message.get("bytes", b"")):
                drawn.set()
            await send(message)

        await self.app(scope, receive_in_turn, send_and_watch)


def _asks_for_the_page(data: bytes) -> bool:
    message = BackMsg.FromString(data)
    return message.HasField("rerun_script") and not message.rerun_script.fragment_id


def _ends_the_page(data: bytes) -> bool:
    message = ForwardMsg.FromString(data)
    finished: bool = message.HasField("script_finished")
    return finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
