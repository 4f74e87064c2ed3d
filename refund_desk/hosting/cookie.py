"""Ties a sandbox to a browser. Not to the URL, because the address bar is on the projector."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE_NAME = "refund_desk_sandbox"
_A_YEAR = 365 * 24 * 60 * 60


def new_cookie() -> str:
    return secrets.token_urlsafe(32)


class SandboxCookie:
    """Middleware that gives each new browser a random cookie along with its first page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or HTTPConnection(scope).cookies.get(COOKIE_NAME):
            await self.app(scope, receive, send)
            return

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Pages only: a proxy may cache scripts, and would hand out one cookie to all.
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("set-cookie", _cookie_header(HTTPConnection(scope)))
                    headers["cache-control"] = "no-store"
            await send(message)

        # Without this, a browser that lost its cookie but kept the page would get a bare 304.
        fresh = [(k, v) for k, v in scope["headers"] if not k.startswith(b"if-")]
        await self.app({**scope, "headers": fresh}, receive, send_with_cookie)


def _cookie_header(request: HTTPConnection) -> str:
    secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    flags = f"Path=/; Max-Age={_A_YEAR}; HttpOnly; SameSite=Lax{'; Secure' if secure else ''}"
    return f"{COOKIE_NAME}={new_cookie()}; {flags}"
