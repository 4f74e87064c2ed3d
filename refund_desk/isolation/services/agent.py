"""An agent as a service. It is posted a job, and calls the gateway back for everything."""

from dataclasses import dataclass

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from refund_desk.isolation.inside.agent import Job, Json
from refund_desk.isolation.services import calling
from refund_desk.outside.mcp_server import PATH


def agent_app() -> Starlette:
    """Whoever posts a job gains nothing without a token, which only the gateway can sign."""
    url = calling.setting("REFUND_DESK_GATEWAY_URL")
    audience = calling.setting("REFUND_DESK_GATEWAY_AUDIENCE")

    async def work(request: Request) -> Response:
        given, identity = await request.json(), calling.identity_for(audience)
        async with httpx2.AsyncClient(
            base_url=url, headers=identity, timeout=calling.SECONDS_FOR_A_JOB, trust_env=False
        ) as http:
            await anyio.to_thread.run_sync(Job(given, _Gateway(url, http).exchange).work)
        return Response(status_code=204)

    return Starlette(routes=[Route(calling.JOBS, work, methods=["POST"])])


@dataclass(frozen=True)
class _Gateway:
    url: str
    http: httpx2.AsyncClient

    def exchange(self, request: Json) -> Json:
        return anyio.from_thread.run(self._send, request)

    async def _send(self, request: Json) -> Json:
        self.http.headers["Authorization"] = f"Bearer {request['token']}"
        if request["kind"] == "tool":
            transport = streamable_http_client(self.url + PATH, http_client=self.http)
            async with Client(transport) as tools:
                call = request["call"]
                result = await tools.call_tool(call["name"], call["arguments"])
            return dict(result.structured_content[calling.CONTINUATION])
        response = await self.http.post(calling.REQUESTS, json=request)
        return dict(response.raise_for_status().json())
