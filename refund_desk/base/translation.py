"""English in the reader's language, from the catalogues in seed_data/translations.

Only what draws a page translates. Everything else makes and stores plain English, which a catalogue
recognises when it is shown: so one refusal or event serves every visitor, and the command line.
"""

from collections.abc import Callable
from contextvars import ContextVar

from markupsafe import Markup, escape

from refund_desk.base.catalogue import catalogue, closed_up

LANGUAGES = {"en": "English", "zh": "中文"}

spoken: ContextVar[str] = ContextVar("spoken")
whose_thread: Callable[[], str] = lambda: "en"  # noqa: E731  (the pages put their own here)


def language() -> str:
    return spoken.get(None) or whose_thread()


def _(english: str, /, **values: object) -> str:
    """`_("Paid {amount}.", amount=...)`, or `_(text)` for English that was made elsewhere.

    Values are not translated. If one is markup, so is the result, with the rest escaped.
    """
    wanted = language()
    if not values:
        return english if wanted == "en" else catalogue(wanted).recognise(english)
    template = english if wanted == "en" else catalogue(wanted).entries.get(english, english)
    if any(isinstance(value, Markup) for value in values.values()):
        return escape(template).format(**values)
    return template.format(**values) if wanted == "en" else closed_up(template.format(**values))
