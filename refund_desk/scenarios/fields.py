"""The values in a scenario file, read as people type them."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from refund_desk.base.limits import checked_message, within_limit
from store.records import Currency, ReturnStatus, canonical_order_id

MAX_PRICE = 1_000_000
MAX_DAYS = 36_500

_PLAIN_PRICE = re.compile(r"-?([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)?(\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]{1,2}")


def id_reader(canonical: Callable[[str], str | None], wanted: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if found := canonical(str(value)):
            return found
        raise ValueError(f"{_quoted(value)} is not {wanted}.")

    return read


def each_once(read: Callable[[object], str]) -> Callable[[object], tuple[str, ...]]:
    """Reads a list, or a lone value."""
    return lambda given: tuple(
        dict.fromkeys(map(read, given if isinstance(given, list | tuple) else [given]))
    )


def _price(value: object) -> Decimal:
    text = _plain(value).replace("$", "").strip()
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if not _PLAIN_PRICE.fullmatch(text) or not text.strip("-"):
        raise ValueError(f"{_quoted(value)} is not a price: write a number, such as 80.00.")
    price = Decimal(text.replace(",", ""))
    if not 0 <= price <= MAX_PRICE:
        fault = "negative" if price < 0 else "too large"
        raise ValueError(f"{_quoted(value)} is {fault}: write a price from 0 to {MAX_PRICE:,}.")
    if price != round(price, 2):
        raise ValueError(f"{_quoted(value)} has fractions of a cent: use two decimals at most.")
    return abs(round(price, 2))


def _currency(value: object) -> str:
    code = _plain(value).upper()
    if not re.fullmatch("[A-Z]{3}", code):
        raise ValueError(f"{_quoted(value)} is not a currency: write a code, such as USD or CNY.")
    return code


def _days(value: object) -> int:
    digits = re.fullmatch(r"([0-9]{1,5})(\.0+)?", _plain(value))
    if digits is None or int(digits[1]) > MAX_DAYS:
        raise ValueError(f"{_quoted(value)} won't do: write whole days, from 0 to {MAX_DAYS:,}.")
    return int(digits[1])


def _status(value: object) -> str:
    status = re.sub(r"[\s-]+", "_", _plain(value).lower())
    if status not in get_args(ReturnStatus):
        choices = ", ".join(get_args(ReturnStatus))
        raise ValueError(f"{_quoted(value)} is not a return status: use one of {choices}.")
    return status


def _plain(value: object) -> str:
    """Full-width letters and digits, as Chinese keyboards type them, become ordinary ones."""
    return unicodedata.normalize("NFKC", str(value)).strip()


def _trimmed(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def _quoted(value: object) -> str:
    return f'"{str(value)[:40]}"'


_order_id = id_reader(canonical_order_id, "an order id: write ORD- and 4 to 8 digits")
OrderId = Annotated[str, BeforeValidator(_order_id)]
OrderIds = Annotated[tuple[str, ...], BeforeValidator(each_once(_order_id))]
Price = Annotated[Decimal, BeforeValidator(_price)]
CurrencyCode = Annotated[Currency, BeforeValidator(_currency)]
Days = Annotated[int, BeforeValidator(_days)]
Status = Annotated[ReturnStatus, BeforeValidator(_status)]
Flag = Annotated[bool, BeforeValidator(_trimmed)]
Label = Annotated[str, Field(max_length=1000), BeforeValidator(_trimmed)]
Says = Annotated[str, AfterValidator(checked_message)]
Note = Annotated[str, AfterValidator(lambda text: within_limit(text, "note"))]
Instructions = Annotated[str, AfterValidator(lambda text: within_limit(text, "text"))]
