import pytest

from agents.models.local.dialect import LEARNED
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
