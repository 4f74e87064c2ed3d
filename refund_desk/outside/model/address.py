"""Answers an outside agent's model calls, and records each request with its origins."""

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import ModuleType

import anyio
from pydantic import JsonValue
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from agents.engine.events import AgentStarted, Event, ModelCalled, ModelFailed
from agents.engine.messages import Message, NativeContent, Piece
from agents.models.choice import SCRIPTED
from agents.models.cleaning import storable
from agents.models.seam import Model, ModelError, Reply, Request
from refund_desk.base.limits import MEGABYTE, megabytes
from refund_desk.outside.model import chat, responses
from refund_desk.outside.model.origins import with_origins
from refund_desk.outside.model.reading import shop_tool
from refund_desk.outside.model.scripted import scripted_reply

MAX_REQUEST_BYTES = 2 * MEGABYTE
_ONE_AT_A_TIME = threading.Lock()


class ModelAddress:
    """Its path is its secret, so it takes any key and the agent needs no real one."""

    def __init__(
        self, model: Model, record: Callable[[Event], None], so_far: Callable[[], Sequence[Event]]
    ) -> None:
        self._model, self._record, self._so_far = model, record, so_far
        self._path = f"/{secrets.token_hex(16)}/v1"
        self._native: dict[str, NativeContent | None] = {}  # by the id of a reply's first call
        self.routes = [
            Route(f"{self._path}/{end}", partial(self._serve, wire), methods=["POST"])
            for end, wire in (("chat/completions", chat), ("responses", responses))
        ]

    def environment(self, url: str) -> dict[str, str]:
        return {
            "OPENAI_BASE_URL": url + self._path,
            "OPENAI_API_BASE": url + self._path,  # its older name, which some libraries prefer
            "OPENAI_API_KEY": "unused",
            "OPENAI_AGENTS_DISABLE_TRACING": "1",  # it would upload traces with that key
        }

    async def _serve(self, wire: ModuleType, http: HttpRequest) -> Response:
        content = b""
        try:
            async for chunk in http.stream():
                if len(content := content + chunk) > MAX_REQUEST_BYTES:
                    raise ValueError(f"it is over {megabytes(MAX_REQUEST_BYTES)}")
            body = storable(json.loads(content))
            request = wire.read_request(body)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            return _refusal(f"Refund Desk can't read this request: {error!r:.200}")
        try:
            reply = await anyio.to_thread.run_sync(self._ask, request, abandon_on_cancel=True)
        except ModelError as error:
            return _refusal(str(error))
        if not body.get("stream"):
            return JSONResponse(wire.whole(reply, self._model.name))
        events = (f"data: {data}\n\n" for data in wire.streamed(reply, self._model.name))
        return Response("".join(events), media_type="text/event-stream")

    def _ask(self, request: Request) -> Reply:
        name, seen = self._model.name, with_origins(request, self._so_far())
        tools = tuple(shop_tool(tool.name) for tool in request.tools)
        started = AgentStarted(agent="outside", tools=tools, orders=())

        def record(outcome: Event) -> None:
            with _ONE_AT_A_TIME:  # each request is a context of its own, with its own tools
                self._record(started)
                self._record(outcome)

        try:
            if name in SCRIPTED:
                reply = scripted_reply(self._model, request)
            else:
                messages = tuple(map(self._for_a_real_model, request.messages))
                reply = self._model.reply(request.model_copy(update={"messages": messages}))
        except ModelError as error:
            why = str(error)
            record(
                ModelFailed(
                    agent="outside", model=name, request=seen, cause=error.kind, message=why
                )
            )
            raise
        if reply.calls:
            self._native[reply.calls[0].id] = reply.native
        record(ModelCalled(agent="outside", model=name, request=seen, reply=reply))
        return reply

    def _for_a_real_model(self, message: Message) -> Message:
        """Gemini needs a tool's result as fields, and its own calls back as it signed them."""
        if message.answers:
            fields: dict[str, JsonValue] = {"result": message.content}
            with suppress(ValueError, RecursionError):
                if message.content.startswith('{"'):
                    fields = storable(json.loads(message.content))
            result = Piece(origin="record", fields=fields)
            return message.model_copy(update={"pieces": (result,)})
        native = self._native.get(message.calls[0].id) if message.calls else None
        return message.model_copy(update={"native": native})


def _refusal(message: str) -> Response:
    """Always 400: the model has been retried already, and a client retries other codes."""
    return JSONResponse({"error": {"message": message, "type": "invalid_request_error"}}, 400)
