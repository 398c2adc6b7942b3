"""Parsers for amounts and dates. An ambiguous amount or date is reported without a value."""

import re
from datetime import date
from functools import cache, lru_cache

from wirescreen.extract.identifiers.parsed_identifier import ParsedIdentifier
from wirescreen.extract.identifiers.reference_files import load_identifier_data
from wirescreen.text.amount_parsing import DEFAULT_MINOR_UNIT_DIGITS, get_minor_unit_digits, interpret_number
from wirescreen.text.ascii_folding import fold_to_ascii
from wirescreen.text.date_parsing import expand_two_digit_year, get_month_number, list_month_day_pairs

_CURRENCY_REGEX = r"[^\W\d_]{0,2}\$|[^\W\d_]{2,8}\.?|[^\w\s]"
_NUMBER_REGEX = (
    r"[0-9]{1,3}(?: [0-9]{3}){1,4},[0-9]{2}"
    r"|[0-9]{1,18}+(?:[.,'’\u00a0\u202f][0-9]{1,8}+){0,6}+"
)
_AMOUNT_PATTERN = re.compile(
    rf"(?P<currency>{_CURRENCY_REGEX})?[\s:]{{0,3}}(?P<number>{_NUMBER_REGEX})(?P<scale>(?:k|m|mn|bn)\b)?",
    re.IGNORECASE,
)
_THOUSANDS_SEPARATOR_PATTERN = re.compile("[ '’\u00a0\u202f]")  # those that cannot be a decimal separator

_DATE_COMPONENT_PATTERN = re.compile("[0-9]+|[a-z]+")
_TIME_SUFFIX_PATTERN = re.compile("(?<=[0-9])T[0-9]+$")
_VALID_YEARS = range(1900, 2100)
_CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969


def parse_amount(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse an amount into the form `USD 1250.00`.

    `end` is the end of a trailing currency, or else of the first digit group of the number.
    """
    if not (match := _AMOUNT_PATTERN.match(text, start)):
        return None
    trailing_currency = text[match.end() : end].strip()
    if match["currency"] or not trailing_currency:
        trailing_currency, end = "", match.end()
    elif any(map(str.isdigit, trailing_currency)):
        return None
    currency = (match["currency"] or trailing_currency).rstrip(".").upper()
    if currency_code := get_currency_codes().get(currency):
        currency = currency_code
    elif currency and not currency.endswith("$"):
        return None
    number = None if match["scale"] else _normalize_number(match["number"], currency)
    return start, end, number and f"{currency} {number}".lstrip(), None


def _normalize_number(number: str, currency: str) -> str | None:
    """Return `number` with a decimal point and no thousands separators, or None if it is ambiguous or malformed."""
    numbers = set(interpret_number(_THOUSANDS_SEPARATOR_PATTERN.sub("", number)).values())
    if len(numbers) > 1 and get_minor_unit_digits(currency) <= DEFAULT_MINOR_UNIT_DIGITS:
        # `1,234` or `1.234`: the currency has too few decimal places for the separator to be a decimal mark.
        numbers = {number for number in numbers if "." not in number}
    return numbers.pop() if len(numbers) == 1 else None


def parse_date(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse a date into the form `2027-01-31`, or a month into `2027-01`."""
    date_text = _TIME_SUFFIX_PATTERN.sub("", text[start:end])
    if not (iso_dates := _list_possible_dates(date_text)):
        return None
    return start, start + len(date_text), iso_dates[0] if len(iso_dates) == 1 else None, None


@lru_cache(maxsize=4096)
def _list_possible_dates(date_text: str) -> list[str]:
    components = _DATE_COMPONENT_PATTERN.findall(fold_to_ascii(date_text))
    numbers = [component for component in components if component.isdigit()]
    months = [month for component in components if (month := get_month_number(component))]
    if months and len(numbers) == 1:
        return [f"{numbers[0]}-{months[0]:02}"] if int(numbers[0]) in _VALID_YEARS else []
    if months and len(numbers) == 2:
        day, year = numbers
        candidates = [(year, str(months[0]), day)]
    elif len(numbers) == 1 == len(components) and len(numbers[0]) == len("YYYYMMDD"):
        digits = numbers[0]
        candidates = [
            (digits[:4], digits[4:6], digits[6:]),  # YYYYMMDD
            (digits[4:], digits[2:4], digits[:2]),  # DDMMYYYY
            (digits[4:], digits[:2], digits[2:4]),  # MMDDYYYY
        ]
    elif len(numbers) == 3 == len(components):
        left, middle, right = numbers
        if len(left) == len("YYYY"):
            candidates = [(left, middle, right)]
        else:
            day_first = True if "." in date_text else None  # dotted dates are always day-first
            month_day_pairs = list_month_day_pairs(int(left), int(middle), day_first)
            candidates = [(right, str(month), str(day)) for month, day in month_day_pairs]
    else:
        return []
    return sorted(set(filter(None, (_format_iso_date(*candidate) for candidate in candidates))))


def _format_iso_date(year: str, month: str, day: str) -> str | None:
    full_year = expand_two_digit_year(int(year), _CENTURY_PIVOT) if len(year) == len("YY") else int(year)
    try:
        return date(full_year, int(month), int(day)).isoformat() if full_year in _VALID_YEARS else None
    except ValueError:
        return None


@cache
def get_currency_codes() -> dict[str, str]:
    """Map each upper-case currency code, name and symbol to its code."""
    vocabulary = load_identifier_data("words")
    aliases_by_code = dict.fromkeys(vocabulary["currency_codes"].split(), "") | vocabulary["currencies"]
    return {name.upper(): code for code, aliases in aliases_by_code.items() for name in (code, *aliases.split())}
