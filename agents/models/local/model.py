"""Any OpenAI-compatible server: Ollama, llama-server, vLLM and the like."""

import os
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from agents.models import failures
from agents.models.local.wire import chat_arguments, read_reply
from agents.models.seam import ModelError, Reply, Request

if TYPE_CHECKING:
    import openai

OLLAMA_URL = "http://127.0.0.1:11434/v1"
REPLY_SECONDS = 180.0  # a model on a CPU may first have to be loaded from disk
CONNECT_SECONDS = 5.0
LIST_SECONDS = 10.0
WHO = "The local model"


def local_is_configured() -> bool:
    return bool(os.environ.get("OPENAI_BASE_URL", "").strip())


@dataclass(frozen=True)
class LocalServer:
    url: str = field(repr=False)
    key: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls) -> "LocalServer":
        if not local_is_configured():
            return cls(OLLAMA_URL)  # an OPENAI_API_KEY kept for another service is not sent here
        url = os.environ["OPENAI_BASE_URL"].strip()
        if not _is_web_address(url):
            message = f"OPENAI_BASE_URL is not a web address: set it to one like {OLLAMA_URL}."
            raise ModelError("not_configured", message)
        return cls(url, os.environ.get("OPENAI_API_KEY", "").strip() or None)

    @cached_property
    def client(self) -> "openai.OpenAI":
        import openai

        return openai.OpenAI(
            base_url=self.url,
            api_key=self.key or "unused",  # the client refuses to go without one
            timeout=openai.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
            max_retries=0,
        )

    def model_names(self) -> list[str]:
        with self.explaining_failures():
            listed = self.client.models.with_raw_response.list(timeout=LIST_SECONDS)
            names = [model["id"] for model in listed.http_response.json()["data"] or ()]
            # The listing has no capabilities, so the name is all there is to go by.
            return [name for name in names if "embed" not in name.lower()]

    @contextmanager
    def explaining_failures(self, model: str | None = None) -> Iterator[None]:
        """Drops the original error, whose text can hold a key."""
        try:
            yield
        except ModelError:
            raise
        except ImportError:
            raise failures.sdk_missing("openai") from None
        except Exception as error:
            raise self._explain(error, model) from None

    @property
    def _title(self) -> str:
        return f"The model server at {urlsplit(self.url).netloc.rpartition('@')[2]}"

    @property
    def _secrets(self) -> list[str | None]:
        parts = urlsplit(self.url)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        basic = b64encode(f"{user}:{password}".encode()).decode() if user or password else None
        return [self.key, basic, parts.password, password, user]

    def _explain(self, error: Exception, model: str | None) -> ModelError:
        import httpx2
        import openai

        if isinstance(error, openai.APIStatusError):
            return self._explain_status(error, model)
        if not isinstance(error, openai.APIConnectionError):
            return self._not_an_api()
        if isinstance(error.__cause__, httpx2.ReadTimeout | httpx2.WriteTimeout):
            return failures.timed_out(self._title)
        if isinstance(error.__cause__, httpx2.RemoteProtocolError | httpx2.ReadError):
            return failures.dropped(self._title)
        message = f"{self._title} can't be reached: start it, or correct OPENAI_BASE_URL."
        return ModelError("unreachable", message)

    def _explain_status(self, error: "openai.APIStatusError", model: str | None) -> ModelError:
        who, status = self._title, error.status_code
        reason = error.body.get("message") if isinstance(error.body, dict) else error.body
        says = str(reason).lower()
        delay = failures.delay_from(error.response.headers.get("retry-after"))
        if status in (401, 403):
            return ModelError("bad_key", f"{who} refused the credentials: check OPENAI_API_KEY.")
        if status == 404 and model and "model" in says:
            message = f"{who} has no model named {model}: pull it, or choose one that it lists."
            return ModelError("unknown_model", message)
        if status in (404, 405, 511) or status < 400:
            return self._not_an_api()
        if status == 429 and error.code == "insufficient_quota":
            return ModelError("quota_spent", f"{who} says the quota is spent: switch model.")
        if status == 429:
            return failures.rate_limited(who, delay)
        if status in (408, 504):
            return failures.timed_out(who)
        if status == 500 and "pars" in says:  # how Ollama reports a call that it can't parse
            return failures.malformed_call(WHO)
        if status >= 500:
            return failures.overloaded(who, status, delay)
        return failures.rejected(who, status, failures.quoted(reason, self._secrets))

    def _not_an_api(self) -> ModelError:
        message = (
            f"{self._title} did not answer like an OpenAI-compatible API: check that "
            "OPENAI_BASE_URL ends in /v1 and that no Wi-Fi login page is in the way."
        )
        return ModelError("not_an_api", message)


@dataclass(frozen=True)
class LocalModel:
    server: LocalServer
    model: str

    @property
    def name(self) -> str:
        return f"local:{self.model}"

    def reply(self, request: Request) -> Reply:
        with self.server.explaining_failures(self.model):
            # The client's own reply objects are not validated, so plain JSON is no less safe.
            create = self.server.client.chat.completions.with_raw_response.create
            started = time.perf_counter()
            response = create(model=self.model, **chat_arguments(request))
            return read_reply(response.http_response.json(), WHO, time.perf_counter() - started)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
