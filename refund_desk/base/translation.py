"""English in the reader's language, from the catalogues in seed_data/translations.

Only what draws a page translates. Everything else makes and stores plain English, which a catalogue
recognises when it is shown: so one refusal or event serves every visitor, and the command line.
"""

import re
import tomllib
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, lru_cache

from markupsafe import Markup, escape

from refund_desk.base.folders import SEED_DATA

LANGUAGES = {"en": "English", "zh": "中文"}
CATALOGUES = SEED_DATA / "translations"
PLACEHOLDER = re.compile(r"\{(\w+)\}")

_JOINTS = [re.compile(r"(\n+)"), re.compile(r"(?<=[.?!]) +()(?=[A-Z0-9])"), re.compile("( · |, )")]
_LONGEST_RECOGNISED = 2_000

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
        return english if wanted == "en" else _recognised(english, wanted)
    template = english if wanted == "en" else catalogue(wanted).get(english, english)
    if any(isinstance(value, Markup) for value in values.values()):
        template = escape(template)
    return template.format(**values)


@cache
def catalogue(code: str) -> dict[str, str]:
    files = (path.read_text(encoding="utf-8") for path in sorted(CATALOGUES.glob(f"{code}/*.toml")))
    return {english: text for file in files for english, text in tomllib.loads(file).items()}


@lru_cache(maxsize=2_000)
def _recognised(english: str, code: str) -> str:
    """An entry, an entry with its placeholders filled, or several joined. The rest stays as is."""
    if english in catalogue(code):
        return catalogue(code)[english]
    if len(english) <= _LONGEST_RECOGNISED:
        for longest_part, template in _templates(code):
            if longest_part in english and (found := _pattern(template).fullmatch(english)):
                values = {name: _recognised(v, code) for name, v in found.groupdict().items()}
                return catalogue(code)[template].format(**values)
    for joint in _JOINTS:
        if len(parts := joint.split(english)) > 1:
            known = [part if i % 2 else _recognised(part, code) for i, part in enumerate(parts)]
            return english if known == parts else "".join(known)
    return english


@cache
def _templates(code: str) -> list[tuple[str, str]]:
    """The wordiest first, so that a general one can't take a particular one's text."""
    parts = {key: PLACEHOLDER.split(key)[::2] for key in catalogue(code) if PLACEHOLDER.search(key)}
    ordered = sorted(parts, key=lambda key: -len("".join(parts[key])))
    return [(max(parts[key], key=len).removesuffix("s"), key) for key in ordered]


@cache
def _pattern(template: str) -> re.Pattern[str]:
    """{n}, {n2}... take a number, and "{n} runs" takes "1 run". Atomic groups keep it linear."""
    first, *rest = PLACEHOLDER.split(template)
    pattern = re.escape(first)
    for index in range(0, len(rest), 2):
        name, after = rest[index], re.escape(rest[index + 1])
        number = re.fullmatch(r"n\d?", name)
        if index + 2 == len(rest):
            after += r"?\Z" if number and after.endswith("s") else r"\Z"
        pattern += f"(?>(?P<{name}>{'[0-9][0-9,.]*?' if number else '.*?'}){after})"
    return re.compile(pattern)
