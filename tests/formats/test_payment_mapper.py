import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.helpers import (
    LISTED_NAME,
    capture_rejection,
    get_payments,
    load_sample,
    read_file,
    read_records,
    read_single_record,
    triggers_alert,
)
from wirescreen.config.settings import InputSettings
from wirescreen.errors import ConfigError
from wirescreen.events import Party
from wirescreen.formats import json_payments
from wirescreen.formats.message_reader import MessageReader

SAMPLE_JSON_LINES = load_sample("payments.jsonl")
SAMPLE_OBJECTS = [json.loads(line) for line in SAMPLE_JSON_LINES.splitlines()]


def test_json_numbers_nulls_and_unknown_fields_are_mapped():
    record = read_single_record(
        '{"id": 7, "amount": 0.10, "text": null, "debtor": {"account": 12, "nick": "Bo"}, "a": [{"b": "c"}]}'
    )
    assert (record.payment.id, str(record.payment.amount), record.payment.debtor) == ("7", "0.10", Party(account="12"))
    assert record.unmapped == {"debtor.nick": "Bo", "a.0.b": "c"}


@given(st.lists(st.sampled_from(["meta", "creditor", "name", "Text", "amount", "a.b", 0]), min_size=1, max_size=4))
def test_screening_name_at_any_path_triggers_alert_or_is_rejected(screener, path):
    value = LISTED_NAME
    for segment in reversed(path):
        value = [value] if segment == 0 else {segment: value}
    assert triggers_alert(screener, json.dumps({"text": "Rent", "extra": value}))
    if isinstance(value, dict):
        records, rejected_messages = read_file(message := json.dumps({"text": "Rent", **value}))
        assert triggers_alert(screener, message) if records else rejected_messages[0].error.cause == "wrong-shape"


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (None, "tombstone"),
        (b"", "no-payment"),
        ("[]", "no-payment"),
        ('{"text": "a"', "broken-json"),
        (b'{"text": "\xff"}', "broken-bytes"),
        (r'{"text": "\ud800"}', "broken-bytes"),
        ("[1]", "wrong-shape"),
        ('{"debtor": "Ines"}', "wrong-shape"),
        ('{"text": ["a"]}', "wrong-shape"),
        ("{}", "nothing-to-screen"),
        ('{"id": "1", "amount": 5, "text": " "}', "nothing-to-screen"),
        ('{"text": "a", "text": "b"}', "repeated-key"),
        ('{"debtor": {"name": "a", "name": "b"}}', "repeated-key"),
        ("hello", "unknown-format"),
        (b"\0\0\0\0\1abc", "unknown-format"),
        (json.dumps({"text": "a" * 50_001}), "too-large"),
        ('{"a":' * 101 + '"b"' + "}" * 101, "too-deep"),
        ("[" * 100_000, "too-deep"),
        (b"{" * (16 << 20 | 1), "too-large"),
        (json.dumps({"text": "a", "b": [1] * 50_001}), "too-large"),
    ],
    ids=range(20),
)
def test_reader_invalid_record_is_rejected_with_cause(message, cause):
    assert capture_rejection(message).cause == cause


def test_reader_field_at_length_limit_is_not_truncated():
    assert len(read_single_record(json.dumps({"text": "a" * 50_000})).payment.text) == 50_000


FIELD_VALUES = st.sampled_from(
    [None, "", " ", "EUR", "eur", "1.5", "1,5", "NaN", 1, 1.5, "2027-01-04T10:00:00Z", "2027-01-04"]
)


@given(st.dictionaries(st.sampled_from(["id", "amount", "currency", "time", "rail", "other"]), FIELD_VALUES))
def test_fast_path_arbitrary_fields_match_mapper(fields):
    data = json.dumps({"text": "Rent", **fields}).encode()
    if fast_path_result := json_payments.decode_canonical_payment(data):
        (record,) = MessageReader(InputSettings()).mapper.map_document(json_payments.decode_json(data))
        assert (record.unmapped, record.unreadable) == ({}, [])
        for name in fast_path_result.__struct_fields__:
            value = getattr(fast_path_result, name)
            assert getattr(record.payment, name) == (None if value in ("", " ") else value)


JSON_FILE_VARIANTS = {
    "an array": json.dumps(SAMPLE_OBJECTS),
    "an indented array": json.dumps(SAMPLE_OBJECTS, indent=2),
    "an array with one object per line": "[\n" + ",\n".join(SAMPLE_JSON_LINES.splitlines()) + "\n]",
    "indented objects": "\n".join(json.dumps(item, indent=2) for item in SAMPLE_OBJECTS),
    "blank lines and CRLF": "\r\n" + SAMPLE_JSON_LINES.replace("\n", "\r\n\r\n"),
    "a byte-order mark": SAMPLE_JSON_LINES.encode("utf-8-sig"),
    "UTF-16": SAMPLE_JSON_LINES.encode("utf-16"),
    "other key case": SAMPLE_JSON_LINES.replace('"creditor"', '"Creditor"').replace('"amount"', '"AMOUNT"'),
}


@pytest.mark.parametrize("variant", JSON_FILE_VARIANTS)
def test_json_file_variants_yield_same_payments(variant):
    records, rejected_messages = read_file(JSON_FILE_VARIANTS[variant])
    assert (get_payments(records), rejected_messages) == (get_payments(read_records(SAMPLE_JSON_LINES)), [])
    assert len(records) == 2


def test_json_lines_malformed_line_is_rejected_and_other_lines_are_read():
    records, (rejected_message,) = read_file(SAMPLE_JSON_LINES.replace("\n", '\n{"text": \n', 1))
    assert ([record.source.position for record in records], rejected_message.position) == ([1, 3], 2)


def test_format_detection_json_after_comment_is_not_csv():
    records, (rejected_message,) = read_file("// January\n" + JSON_FILE_VARIANTS["an indented array"])
    assert (records, rejected_message.error.cause) == ([], "broken-json")


def test_mapping_with_paths_minor_units_and_epoch_time_populates_payment():
    mapping = {
        "amount": "value.cents", "currency": "value.ccy", "time": "at", "debtor": "from", "text": ["memo", "lines"],
        "creditor": {"name": ["to.first", "to.last"]}, "intermediaries.*.bic": "$.hops[*].code",
    }  # fmt: skip
    message = {
        "value": {"cents": 125050, "ccy": "eur"}, "at": 1799055000000, "from": {"name": "Ines Varga", "country": "HU"},
        "to": {"first": "Tomas", "last": "Reyl"}, "memo": "Rent", "lines": ["May"], "hops": [{"code": "MIDDFRPP"}],
        "trace": {"host": "a"}, "channel": "web",
    }  # fmt: skip
    record = read_single_record(
        json.dumps(message), mapping=mapping, amount_unit="minor", time_format="epoch_ms", ignore=("trace",)
    )
    payment = record.payment
    assert (payment.amount, payment.currency) == (Decimal("1250.50"), "EUR")
    assert payment.time == datetime(2027, 1, 4, 9, 30, tzinfo=UTC)
    assert (payment.debtor, payment.creditor) == (Party("Ines Varga", country="HU"), Party("Tomas Reyl"))
    assert (payment.text, payment.intermediaries) == ("Rent\nMay", [Party(bic="MIDDFRPP")])
    assert record.unmapped == {"channel": "web"}


def test_root_setting_with_envelope_keeps_envelope_as_unmapped():
    event = {"specversion": "1.0", "subject": "Ines Varga", "data": SAMPLE_OBJECTS[0]}
    record = read_single_record(json.dumps(event), root="data")
    assert (record.payment, record.unmapped["subject"]) == (read_records(SAMPLE_JSON_LINES)[0].payment, "Ines Varga")


def test_root_setting_with_change_event_reads_new_row():
    settings = {"root": "payload.after", "ignore": ("schema", "payload.source"), "mapping": {"creditor.name": "payee"}}
    change_event = {"before": None, "after": {"payee": "Ines Varga"}, "source": {"db": "core"}, "op": "c"}
    record = read_single_record(json.dumps({"schema": {"type": "struct"}, "payload": change_event}), **settings)
    assert (record.payment.creditor.name, record.unmapped) == ("Ines Varga", {"payload.op": "c"})
    assert capture_rejection(json.dumps({"payload": {**change_event, "after": None}}), **settings).cause == "no-payment"


@pytest.mark.parametrize("file_name", ["pacs008.xml", "mt103.txt"])
def test_mapping_to_message_field_parses_embedded_message(file_name):
    records = read_records(
        json.dumps({"body": load_sample(file_name), "note": "by phone"}), mapping={"message": "body"}
    )
    assert get_payments(records) == get_payments(read_records(load_sample(file_name)))
    assert {record.unmapped["note"] for record in records} == {"by phone"}


@pytest.mark.parametrize(
    ("settings", "expected_text"),
    [
        ({"mapping": {"payee.name": "creditor.name"}}, "expected `FIELD: PATH`"),
        ({"mapping": {"text": 5}}, "must be a path"),
        ({"format": "edifact"}, "unknown input format"),
        ({"timezone": "Mars"}, "timezone"),
        ({"encoding": "x"}, "encoding"),
        ({"time_format": "epoch"}, "epoch_ms"),
        ({"format": "avro"}, "registry.url"),
    ],
)
def test_reader_invalid_settings_raise_config_error(settings, expected_text):
    with pytest.raises(ConfigError, match=expected_text):
        MessageReader(InputSettings(**settings))
