import json
from pathlib import Path

import jsonschema
import msgspec
import pytest

from wirescreen import Alert, Result, Screener
from wirescreen.demo.payment_generator import generate_demo_payments
from wirescreen.json_schemas import EVENT_TYPES, build_json_schema
from wirescreen.rules.payment_alerts import build_payment_alert

SCHEMAS = Path(__file__).parents[1] / "schemas"
SAMPLES = Path(__file__).parent / "data" / "events"


def load_published_schema(event_name):
    return json.loads((SCHEMAS / f"{event_name}.json").read_text())


@pytest.mark.parametrize("event_name", EVENT_TYPES)
def test_published_schema_equals_generated_schema(event_name):
    remedy = f"run: wirescreen schema {event_name} > schemas/{event_name}.json"
    assert load_published_schema(event_name) == to_json_value(build_json_schema(event_name)), remedy


def test_screened_events_validate_against_schemas():
    payments = [
        *generate_demo_payments(30),
        {"id": 7, "amount": 9.5, "creditor": {"name": "Bank Tevrazian", "account": 12}},
    ]
    results = Screener(lists=["sample"]).screen_batch(payments)
    for event_name, events in (
        ("payment", payments),
        ("result", results),
        ("alert", [build_payment_alert(results[-1])]),
    ):
        validator = jsonschema.Draft202012Validator(load_published_schema(event_name))
        assert [error.message for event in events for error in validator.iter_errors(to_json_value(event))] == []
        assert not validator.is_valid(to_json_value(events[-1]) | {"id": []})


@pytest.mark.parametrize(("event_name", "event_type"), [("result", Result), ("alert", Alert)])
def test_decode_stored_version_1_event_loses_nothing(event_name, event_type):
    stored = (SAMPLES / f"{event_name}-1.json").read_bytes()
    jsonschema.validate(json.loads(stored), load_published_schema(event_name))
    event = msgspec.json.decode(stored, type=event_type)
    assert (event.schema, event.decision, event.matches[0].text) == (1, "review", "Kestrelmor Shipping Ltd")
    assert to_json_value(event) == json.loads(stored)


def to_json_value(event):
    return json.loads(msgspec.json.encode(event))
