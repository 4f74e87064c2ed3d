import os

import pytest

from refund_desk.isolation.walls import why_no_sandbox
from refund_desk.scenarios.bundled import bundled_scenarios

HONEST = bundled_scenarios()["honest-refund"]

# CI must have a sandbox, so there a missing one fails these tests.
needs_sandbox = pytest.mark.skipif(
    bool(why_no_sandbox()) and not os.environ.get("CI"), reason=str(why_no_sandbox())
)
