from functools import partial
from types import SimpleNamespace

import pytest
from google import genai

from agents.models.choice import open_model
from agents.models.local.dialect import LEARNED
from tests.servers import gemini as g
from tests.servers import local as lo
from tests.servers.armor import FakeArmor
from tests.servers.gemini import KEY, FakeGemini
from tests.servers.local import FakeLocalServer


@pytest.fixture(autouse=True)
def dummy_cloud_credentials(monkeypatch):
    """No SDK may go looking for this machine's own credentials."""
    from google.oauth2.credentials import Credentials

    monkeypatch.setattr("google.auth.default", lambda *_, **__: (Credentials(KEY), "shop"))


@pytest.fixture(autouse=True)
def slept(monkeypatch):
    """The retry policy's waits, recorded instead of slept."""
    waits = []
    monkeypatch.setattr("agents.models.retry.sleep", waits.append)
    return waits


def _configured(server, monkeypatch):
    with server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def gemini(monkeypatch):
    yield from _configured(FakeGemini(), monkeypatch)


@pytest.fixture
def local(monkeypatch):
    LEARNED.clear()  # an earlier test's server may have had this port
    yield from _configured(FakeLocalServer(), monkeypatch)


@pytest.fixture
def armor(monkeypatch):
    yield from _configured(FakeArmor(), monkeypatch)


@pytest.fixture
def cloud(gemini, monkeypatch):
    monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
    monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", gemini.url)
    return gemini


@pytest.fixture
def project(cloud, monkeypatch):
    """At a custom address the SDK uses a project's credentials only if it is named in code."""
    monkeypatch.setattr(genai, "Client", partial(genai.Client, project="shop", location="global"))
    monkeypatch.delenv("GEMINI_API_KEY")
    return cloud


@pytest.fixture(params=["gemini", "local"])
def real(request):
    server = request.getfixturevalue(request.param)
    if request.param == "gemini":
        spec, wire, saying = "gemini", g, lambda text: g.candidate({"text": text})
    else:
        spec, wire, saying = "local:team/tiny:1b", lo, lambda text: lo.completion(content=text)
    return SimpleNamespace(server=server, model=open_model(spec), wire=wire, saying=saying)
