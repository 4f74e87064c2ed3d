"""Exact requests are most of a turn's bytes, so the Desk sends one only when it is asked for."""

from markupsafe import Markup

from pages.desk.place import Place
from pages.desk.surface import Surface
from pages.shared.contexts import EXACT_REQUEST, Calls, request_sheet
from refund_desk.base.translation import _

_SHEET = "request"


class RequestSheet:
    def __init__(self, surface: Surface, place: Place) -> None:
        self._surface, self._place = surface, place
        self.markup = request_sheet("", (), _SHEET)

    def opener(self, title: str, calls: Calls, key: str) -> Markup:
        def ask() -> None:
            self._place.request = key

        if self._place.request == key:
            self.markup = request_sheet(title, calls, _SHEET)
        return self._surface.button(_(EXACT_REQUEST), key, ask, popovertarget=_SHEET, cls="rd-more")
