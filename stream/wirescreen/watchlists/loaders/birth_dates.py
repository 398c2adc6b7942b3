"""Parses the birth date formats of lists into the formats of `Entry.birth_dates`."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from wirescreen.text.date_parsing import MONTH_COUNT, get_month_number, list_month_day_pairs

_CIRCA_PATTERN = re.compile(r"^(?:circa|approx(?:imately|\.)?|about|ca?\.)\s*", re.IGNORECASE)
_TIME_PATTERN = re.compile(r"[T ]\d{1,2}:\d\d.{0,20}$")
_YEAR_PATTERN = re.compile(r"(?<!\d)(?:18|19|20)\d\d(?!\d)")
_COMPACT_DATE_PATTERN = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_ORDINAL_SUFFIX_PATTERN = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b")
_COMPONENT_PATTERN = re.compile(r"\d+|[^\W\d_]+")
_YEAR_LAST_DATE_PATTERN = re.compile(r"(\d{1,2})[/\-. ]+(\d{1,2})[/\-. ]+(?:\d\d|\d{4})")
_MAX_TEXT_LENGTH = 60
_MAX_COMPONENT_COUNT = 3
_MIN_YEAR = 1800
_MAX_YEAR = 2100
_MIN_TWO_DIGIT_YEAR = 30  # `68` is 1968, but `05` could be in either century
_CIRCA_MARGIN_YEARS = 1


class AmbiguousDateError(ValueError):
    """The day and the month of a date are interchangeable."""


@lru_cache(maxsize=1 << 16)
def parse_birth_date(text: str, *, day_first: bool | None = None) -> str:
    """Return the full date, partial date or year range in `text`. Raises ValueError if there is none."""
    if len(text) > _MAX_TEXT_LENGTH:
        raise ValueError(f"text is longer than {_MAX_TEXT_LENGTH} characters")
    text, is_approximate = _CIRCA_PATTERN.subn("", _TIME_PATTERN.sub("", text.strip()))
    years = [int(year) for year in _YEAR_PATTERN.findall(text)]
    if years and (is_approximate or len(years) > 1):
        margin_years = _CIRCA_MARGIN_YEARS if is_approximate else 0
        return _format_year_range(min(years) - margin_years, max(years) + margin_years)
    if compact_match := _COMPACT_DATE_PATTERN.fullmatch(text):
        components = list(compact_match.groups())
    else:
        components = _COMPONENT_PATTERN.findall(_ORDINAL_SUFFIX_PATTERN.sub("", text))
    if day_first is None and "." in text:
        day_first = True  # no country writes the month first with dots
    return _format_partial_date(*_parse_year_month_day(components, day_first))


def infer_day_first(texts: Iterable[str]) -> bool | None:
    """Return whether the dates in `texts` put the day first, or None if they are all ambiguous or disagree."""
    day_first_values = set()
    for text in texts:
        if date_match := _YEAR_LAST_DATE_PATTERN.match(text.strip()):
            first_number, second_number = map(int, date_match.groups())
            if max(first_number, second_number) > MONTH_COUNT:
                day_first_values.add(first_number > MONTH_COUNT)
    return day_first_values.pop() if len(day_first_values) == 1 else None


def _format_partial_date(year: int, month: int = 0, day: int = 0) -> str:
    """Format a date whose `month` and `day` are 0 if unknown. Raises ValueError if the date does not exist."""
    if not _MIN_YEAR <= year <= _MAX_YEAR:
        raise ValueError(f"year is outside {_MIN_YEAR} to {_MAX_YEAR}")
    iso_date = date(year, month or 1, day or 1).isoformat()
    if not month:
        return iso_date[: len("YYYY")]
    return iso_date if day else iso_date[: len("YYYY-MM")]


def _format_year_range(first_year: int, last_year: int) -> str:
    return str(first_year) if first_year == last_year else f"{first_year}/{last_year}"


def _parse_year_month_day(components: list[str], day_first: bool | None) -> list[int]:
    numbers = [component for component in components if component.isdecimal()]
    named_months = [get_month_number(component) for component in components if not component.isdecimal()]
    if not numbers or len(components) > _MAX_COMPONENT_COUNT or len(named_months) > 1 or None in named_months:
        raise ValueError("text is not a date")
    is_year_first = len(numbers[0]) == len("YYYY")
    year = numbers.pop(0 if is_year_first else -1)
    if len(year) == len("YY") and len(components) == _MAX_COMPONENT_COUNT and int(year) >= _MIN_TWO_DIGIT_YEAR:
        year = "19" + year
    if len(year) != len("YYYY"):
        raise ValueError("text has no unambiguous year")
    month_and_day = [month for month in named_months if month] + [int(number) for number in numbers]
    if len(month_and_day) == 2 and not named_months and not is_year_first:
        month_and_day = _order_month_and_day(month_and_day[0], month_and_day[1], day_first)
    return [int(year), *month_and_day]


def _order_month_and_day(first_number: int, second_number: int, day_first: bool | None) -> list[int]:
    month_day_pairs = list_month_day_pairs(first_number, second_number, day_first=None)
    if len(month_day_pairs) > 1:
        if day_first is None:
            raise AmbiguousDateError
        month_day_pairs = list_month_day_pairs(first_number, second_number, day_first)
    if not month_day_pairs:
        raise ValueError(f"neither number is a month from 1 to {MONTH_COUNT}")
    return list(month_day_pairs[0])
