"""Finds the orders that a text names, however the ids are spelled."""

import re
import unicodedata

_DIGITS = re.compile(r"(?<![0-9$])[0-9]{4,8}(?![0-9])")


def named_orders(text: str) -> tuple[str, ...]:
    """Canonical ids, each once, in the order of first mention."""
    digits = _DIGITS.findall(unicodedata.normalize("NFKC", text))
    return tuple(dict.fromkeys(f"ORD-{number}" for number in digits))
