import pytest

from tests.formats.helpers import capture_rejection, load_sample, read_file, read_records
from wirescreen.formats import limits

TWO_ROW_CSV = "name\nInes\nTomas\n"


@pytest.mark.parametrize(
    "message",
    [
        '[{"text": "a"}, {"text": "b"}]',
        '{"text": "a"}\n{"text": "b"}',
        TWO_ROW_CSV,
        load_sample("mt940.sta"),
        load_sample("pacs008.xml"),
    ],
    ids=["array", "lines", "csv", "mt", "iso"],
)
def test_payment_limit_exceeded_in_message_is_rejected(message, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAYMENTS_PER_MESSAGE", 2)
    assert len(read_records(message)) == 2
    monkeypatch.setattr(limits, "MAX_PAYMENTS_PER_MESSAGE", 1)
    assert capture_rejection(message).cause == "too-large"


def test_payment_limit_exceeded_in_file_is_accepted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAYMENTS_PER_MESSAGE", 1)
    assert len(read_file(TWO_ROW_CSV)[0]) == 2


@pytest.mark.parametrize(
    "extra_headings", [",x" * limits.MAX_COLUMN_COUNT, "," + "x" * (limits.MAX_PATH_LENGTH + 1)], ids=["wide", "long"]
)
def test_csv_header_over_limit_is_rejected(extra_headings):
    assert capture_rejection(TWO_ROW_CSV.replace("name", "name" + extra_headings)).cause == "too-large"
