"""The amount logic that payment fields and free text share: decimal marks, digit grouping and minor units."""

import re
from functools import cache

from wirescreen.files.resources import get_gazetteer_path
from wirescreen.files.yaml_reader import read_yaml

DEFAULT_MINOR_UNIT_DIGITS = 2

_NUMBER_PATTERNS_BY_DECIMAL_MARK = {
    decimal_mark: re.compile(
        rf"([0-9]{{0,20}}|[1-9][0-9]{{0,2}}(?:[{group_mark}' ][0-9]{{2,3}}){{0,5}}[{group_mark}' ][0-9]{{3}})"
        rf"(?:[{decimal_mark}]([0-9]{{0,18}}))?"
    )
    for decimal_mark, group_mark in ((".", ","), (",", "."))
}
_REMOVE_GROUP_MARKS = str.maketrans("", "", ".,' ")


def interpret_number(number_text: str, decimal_marks: str = ".,") -> dict[str, str]:
    """Return the plain decimal form of `number_text` for each of `decimal_marks` under which it is well-formed.

    `1,234` gives `{".": "1234", ",": "1.234"}`, and `1.234,50` gives only `{",": "1234.50"}`.
    """
    numbers_by_mark = {}
    for mark in decimal_marks:
        if match := _NUMBER_PATTERNS_BY_DECIMAL_MARK[mark].fullmatch(number_text):
            integer_part = match[1].translate(_REMOVE_GROUP_MARKS) or "0"
            numbers_by_mark[mark] = f"{integer_part}.{match[2]}" if match[2] else integer_part
    return numbers_by_mark


def get_minor_unit_digits(currency: str | None) -> int:
    """Return the number of decimal places of `currency` in ISO 4217."""
    return _load_minor_unit_digits().get(currency or "", DEFAULT_MINOR_UNIT_DIGITS)


@cache
def _load_minor_unit_digits() -> dict[str, int]:
    currencies_by_digits = read_yaml(get_gazetteer_path("formats/values.yaml"))["minor_digits"]
    return {currency: digits for digits, currencies in currencies_by_digits.items() for currency in currencies.split()}
