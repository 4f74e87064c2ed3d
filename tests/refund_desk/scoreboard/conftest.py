import pytest

from tests.servers.local import FakeLocalServer


@pytest.fixture
def server(monkeypatch):
    """Answers as `local:tiny`."""
    with FakeLocalServer() as local:
        for name, value in local.environment.items():
            monkeypatch.setenv(name, value)
        yield local
