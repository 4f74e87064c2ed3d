"""Bytes to TOML values, or a refusal that names the line."""

import io
import re
import tomllib
from decimal import Decimal
from typing import Any

from refund_desk.base.limits import Refused

_STRING_OR_COMMENT = re.compile(
    "|".join(
        [
            r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}',
            r"'''(?:[^']|'(?!''))*+'{0,5}",
            r'"(?:[^"\\\n]|\\.)*+"?',
            r"'[^'\n]*+'?",
            r"#[^\n]*+",
        ]
    ),
    re.DOTALL,
)
_LONG_DOTTED_KEY = re.compile(r"(?:\.[\w \t-]*+){16}")
_SYNTAX_FIX = 'write key = value, with plain spaces, text in "straight quotes" and each key once'


def read_toml(content: bytes) -> dict[str, Any]:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise Refused("It is not UTF-8 text: save it again as UTF-8.") from None
    # tomllib's time and memory grow with the square of the number of dots in a key.
    if _LONG_DOTTED_KEY.search(_STRING_OR_COMMENT.sub("", text)):
        raise Refused(f"It has a long run of dots outside quotes: {_SYNTAX_FIX}.")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        last_line = text.rstrip().count("\n") + 1
        fault = str(error)[-200:].replace("end of document)", f"the end, line {last_line})")
        raise Refused(f"It is not valid TOML. {fault}: {_SYNTAX_FIX}.") from None
