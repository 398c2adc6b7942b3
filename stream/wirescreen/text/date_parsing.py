"""The date logic that payment fields, free text and birth dates share: month names, short years and day order."""

from functools import cache

from wirescreen.files.resources import read_gazetteer_lines
from wirescreen.text.ascii_folding import fold_to_ascii

MONTH_COUNT = 12


def get_month_number(name: str) -> int | None:
    """Return the number of the month `name`, which may be abbreviated and in any letter case, or None."""
    return _load_month_numbers().get(fold_to_ascii(name))


def list_free_text_month_names() -> list[str]:
    """Return the month names that are distinctive enough to indicate a date in free text."""
    return [name for line in read_gazetteer_lines("months.txt") for name in line.partition("|")[0].split()]


def expand_two_digit_year(two_digit_year: int, century_pivot: int) -> int:
    """Return the year in the 1900s if `two_digit_year` is at least `century_pivot`, and else in the 2000s."""
    return two_digit_year + (1900 if two_digit_year >= century_pivot else 2000)


def list_month_day_pairs(left: int, right: int, day_first: bool | None) -> list[tuple[int, int]]:
    """Return each possible `(month, day)` for the two numbers before a year. With `day_first`, there is at most one."""
    pairs = {(right, left), (left, right)} if day_first is None else {(right, left) if day_first else (left, right)}
    return sorted((month, day) for month, day in pairs if month <= MONTH_COUNT)


@cache
def _load_month_numbers() -> dict[str, int]:
    return {
        fold_to_ascii(name): month_number
        for month_number, line in enumerate(read_gazetteer_lines("months.txt"), 1)
        for name in line.replace("|", "").split()
    }
