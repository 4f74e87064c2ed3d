"""Which of the desk's two languages the customer is writing in."""

import re
from collections.abc import Iterable
from typing import Literal

Language = Literal["en", "zh"]

_HAN = re.compile(r"[\u3400-\u9fff]")
_LATIN_WORD = re.compile(r"(?!ord\b|ord[0-9]|ok\b)\b[a-z]+", re.IGNORECASE | re.ASCII)


def language_of(newest_first: Iterable[str]) -> Language:
    """The language of the newest message that has any words: a bare id changes nothing."""
    for text in newest_first:
        han, latin = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
        if han or latin:
            return "zh" if han > latin or han == latin == 1 else "en"
    return "en"
