from decimal import Decimal

import pytest

from wirescreen.config.settings import InputSettings
from wirescreen.formats.value_parser import ValueParser


def parse_amount(value, currency=None, **settings):
    return ValueParser(InputSettings(**settings)).parse_amount(value, currency, from_csv=True)[0]


def parse_time_to_iso(value, **settings):
    timestamp = ValueParser(InputSettings(**settings)).parse_time(value)
    return timestamp and timestamp.isoformat()


@pytest.mark.parametrize(
    "value", ["1234.5", "1234,50", "1,234.50", "1.234,50", "1 234,50", "1'234.50", "€1,234.50", "1234.50 EUR", 1234.5]
)
def test_parse_amount_unambiguous_value_returns_decimal(value):
    assert parse_amount(value) == Decimal("1234.5")


@pytest.mark.parametrize(
    "value", ["1,234", "1.234", "12,34,5", "1e3", "NaN", "1_000", "ten", "--5", "5 USD", True, float("inf")]
)
def test_parse_amount_ambiguous_or_invalid_value_returns_none(value):
    assert parse_amount(value, "EUR") is None


def test_parse_amount_with_settings_or_currency_resolves_ambiguity():
    assert (parse_amount("1,234", decimal_mark="."), parse_amount("1,234", decimal_mark=",")) == (
        1234,
        Decimal("1.234"),
    )
    assert (parse_amount("1.234", "KWD"), parse_amount("(5.00)"), parse_amount("5,00-")) == (Decimal("1.234"), -5, -5)
    minor_unit_amounts = [parse_amount(1234, currency, amount_unit="minor") for currency in ("EUR", "JPY", "KWD", None)]
    assert minor_unit_amounts == [Decimal("12.34"), 1234, Decimal("1.234"), None]


@pytest.mark.parametrize(
    "value",
    [
        "2027-01-14",
        "20270114",
        "14/01/2027",
        "1/14/2027",
        "14.01.2027",
        "14-Jan-27",
        "January 14th, 2027",
        "14 janvier 2027",
    ],
)
def test_parse_time_unambiguous_date_returns_timestamp(value):
    assert parse_time_to_iso(value) == "2027-01-14T00:00:00+00:00"


@pytest.mark.parametrize("value", ["01/02/2027", "14/01/27", "2027-02-30", "0001-01-01", "46401", 1799055000, "soon"])
def test_parse_time_ambiguous_or_invalid_date_returns_none(value):
    assert parse_time_to_iso(value) is None


def test_parse_time_with_settings_resolves_ambiguity():
    assert parse_time_to_iso("01/02/2027 1:05 PM", date_order="mdy") == "2027-01-02T13:05:00+00:00"
    assert parse_time_to_iso("01/02/2027", date_order="dmy", timezone="Europe/Berlin") == "2027-02-01T00:00:00+01:00"
    assert parse_time_to_iso("27.032", time_format="%y.%j") == "2027-02-01T00:00:00+00:00"
    assert parse_time_to_iso(1799055000, time_format="epoch_s") == "2027-01-04T09:30:00+00:00"
    assert parse_time_to_iso(1799055000, time_format="epoch_ms") is None
