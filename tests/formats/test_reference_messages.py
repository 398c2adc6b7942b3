"""Tests on message files from real producers."""

import json
import re
from decimal import Decimal

import pytest

from tests.formats.helpers import LISTED_NAME, get_payments, read_file, read_records, triggers_alert
from wirescreen.events import Party


@pytest.fixture
def messages_directory(shared):
    return shared / "messages"


def test_reader_reference_files_yield_expected_values(messages_directory):
    expectations = [
        json.loads(line) for line in (messages_directory / "expected.jsonl").read_text("utf-8").splitlines()
    ]
    assert expectations
    for expected in expectations:
        content = (messages_directory / expected["file"]).read_bytes()
        records, rejected_messages = read_file(content)
        assert len(records) == expected["transactions"], expected["file"]
        assert [rejected_message.error.cause for rejected_message in rejected_messages] == (
            [] if records else ["no-payment"]
        )
        if not records:
            continue
        assert get_payments(read_records(content)) == get_payments(records)
        payment = records[0].payment
        assert (payment.amount, payment.currency) == (
            expected["amount"] and Decimal(expected["amount"]),
            expected["currency"],
        )
        for role in ("debtor", "creditor"):
            party = getattr(payment, role) or Party()
            assert (party.name, party.bic) == (expected[f"{role}_name"], expected.get(f"{role}_bic", party.bic)), (
                expected["file"]
            )
            if "underlying" in expected:
                assert getattr(payment, f"ultimate_{role}").name == expected["underlying"][f"{role}_name"]
        assert expected["remittance"] in (payment.text, None), expected["file"]


def test_mt940_reference_files_yield_one_payment_per_statement_line(messages_directory):
    for path in (messages_directory / "mt940").iterdir():
        records, rejected_messages = read_file(path.read_bytes())
        assert (len(records), rejected_messages) == (path.read_bytes().count(b":61:"), []), path.name
        assert all(record.payment.currency and not record.unreadable for record in records), path.name


def test_screening_name_in_any_element_of_maximal_messages_triggers_alert(messages_directory, screener):
    paths = list(messages_directory.glob("*/*.max.xml"))
    assert paths
    for path in paths:
        text = path.read_text("utf-8")
        spans = [match.span(1) for match in re.finditer(r">([^<\s][^<]*)</", text)]
        missed_offsets = [
            start for start, end in spans if not triggers_alert(screener, text[:start] + LISTED_NAME + text[end:])
        ]
        assert (len(spans) > 50, missed_offsets) == (True, []), path.name
