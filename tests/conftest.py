import os

import pytest
from hypothesis import settings

from tests.launching import OUTSIDE_SETTINGS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_world(monkeypatch, tmp_path):
    """No test sees the developer's keys, servers or data folder."""
    for name in [name for name in os.environ if name.startswith(OUTSIDE_SETTINGS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REFUND_DESK_DATA", str(tmp_path / "data"))
