import pytest

from refund_desk.hosting.settings import Settings
from refund_desk.hosting.venue import Venue


@pytest.fixture
def extra(tmp_path):
    folder = tmp_path / "extra"
    folder.mkdir()
    return folder


@pytest.fixture
def venue(tmp_path, extra):
    return Venue(Settings(scenario_folders=(extra,)), tmp_path / "sandboxes", "secret")


@pytest.fixture
def visitor(venue):
    return venue.visitor("a visitor")


@pytest.fixture
def presenter(venue):
    venue.sign_in("the presenter", "secret")
    return venue.visitor("the presenter")
