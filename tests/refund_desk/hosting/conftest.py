import pytest

from refund_desk.hosting.settings import Settings
from refund_desk.hosting.venue import Venue
from tests.refund_desk.hosting.shared import SECRET
from tests.servers.gemini import FakeGemini


@pytest.fixture
def venue(tmp_path):
    return Venue(
        Settings(room_url="http://127.0.0.1:1", scenario_folders=(tmp_path,)), tmp_path, SECRET
    )


@pytest.fixture
def gemini(monkeypatch):
    with FakeGemini(keys=("operators-key", "visitors-key")) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
