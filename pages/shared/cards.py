"""The tools that an agent holds, beside those that it doesn't."""

from collections.abc import Sequence

from markupsafe import Markup

from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER
from pages.shared.markup import tag
from refund_desk.base.translation import _


def tool_chips(granted: Sequence[str]) -> Markup:
    chips = (
        tag("span", f"✓ {tool}", cls="rd-chip", title=_("granted"))
        if tool in granted
        else tag("span", "✕ ", tag("s", tool), cls="rd-chip rd-denied", title=_("withheld"))
        for tool in dict.fromkeys([LOOKUP_ORDER, REFUND_ORDER, *granted])
    )
    return tag("div", chips, cls="rd-chips")
