from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirescreen.watchlists.loaders.birth_dates import parse_birth_date


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("circa 1960", "1959/1961"),
        ("1966 to 1970", "1966/1970"),
        ("Mar 1968", "1968-03"),
        ("March 1st, 1968", "1968-03-01"),
    ],
)
def test_parse_birth_date_partial_or_textual_date_is_normalized(text, expected):
    assert parse_birth_date(text) == expected


@given(st.dates(date(1900, 1, 1), date(2030, 1, 1)), st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d %b %Y"]))
def test_parse_birth_date_any_supported_format_returns_iso_date(day, date_format):
    assert parse_birth_date(f"{day:{date_format}}") == day.isoformat()
