"""Behaviour rules on a real broker give the same episodes as on a file, for any key, under kills and rebalances."""

import json
import random
import time
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from support.fault_injection import FAULT_LOG_MARKER
from support.kafka_broker import wait_until
from support.output_audit import read_committed_messages

pytestmark = pytest.mark.kafka

START_TIME = datetime(2026, 3, 2, tzinfo=UTC)
ACCOUNT_COUNT = 150
STRUCTURING_HOURS = (0, 7, 23)
NON_STRUCTURING_HOURS = (0, 7, 7, 168)  # one payment is a duplicate, and one is outside the window


def build_payment(account, hours):
    return {
        "id": f"{account}-{hours}",
        "time": None if hours is None else (START_TIME + timedelta(hours=hours)).isoformat(),
        "amount": "9500.00",
        "currency": "USD",
        "debtor": {"name": "Ida Quist", "account": account},
        "creditor": {"account": f"9{account}"},
    }


def send_payments(harness, payments):
    """Send `payments` with keys that are unrelated to their accounts."""
    for payment in payments:
        harness.send_bytes(json.dumps(payment).encode())
    harness.producer.flush()


def parse_episodes(alert_values):
    alerts = [alert for alert in map(json.loads, alert_values) if alert["kind"] == "behaviour"]
    return sorted((alert["id"], alert["findings"][0]["rule"], alert["payment_ids"]) for alert in alerts)


def test_behaviour_agent_under_kills_and_rebalances_alerts_once_like_file_screening(harness, tmp_path):
    account_indexes = range(ACCOUNT_COUNT)
    structuring = [build_payment(f"1{index}", hours) for index in account_indexes for hours in STRUCTURING_HOURS]
    benign = [build_payment(f"2{index}", hours) for index in account_indexes for hours in NON_STRUCTURING_HOURS]
    payments = random.Random(0).sample(structuring + benign, len(structuring + benign))
    unsent_payments = iter(payments)
    harness.create_topic()

    first_worker = harness.start_worker(fault="kill:offsets-sent@behaviour").wait_until_ready()
    while first_worker.is_running():  # it is killed with alerts and state written, but not committed
        send_payments(harness, islice(unsent_payments, 20))
        time.sleep(0.25)
    assert FAULT_LOG_MARKER in first_worker.read_log()
    second_worker = harness.start_worker().wait_until_ready()
    send_payments(harness, islice(unsent_payments, 300))
    wait_until(lambda: second_worker.get_metric("alerts_total", kind="behaviour"), "an episode")
    third_worker = harness.start_worker().wait_until_ready()
    send_payments(harness, islice(unsent_payments, 200))
    wait_until(lambda: third_worker.get_metric("behaviour_accounts"), "state to move to the third worker")
    send_payments(harness, [*unsent_payments, *structuring[:90]])
    second_worker.kill()
    harness.wait_until_behaviour_drained()
    episodes = parse_episodes(message.value() for message in harness.read_topic(".alerts"))

    expected_ids = [[f"1{index}-{hours}" for hours in STRUCTURING_HOURS] for index in account_indexes]
    assert sorted(payment_ids for _, _, payment_ids in episodes) == sorted(expected_ids)
    payments_path, alerts_path = tmp_path / "payments.jsonl", tmp_path / "alerts"
    payments_path.write_text("\n".join(map(json.dumps, payments)))
    assert harness.run_command("screen", str(payments_path), "--alerts", str(alerts_path)).returncode == 0
    assert parse_episodes(alerts_path.read_text().splitlines()) == episodes
    for suffix in ("activity", "changelog"):
        messages = read_committed_messages(harness.client_properties, f"{harness.group}.{harness.topic}.{suffix}")
        assert not any(b"Quist" in (message.value() or b"") for message in messages)


def test_backtest_of_topic_uses_kafka_timestamps_and_writes_nothing(harness, tmp_path):
    harness.create_topic(partition_count=1)
    send_payments(harness, [build_payment("1", None) | {"id": payment_id} for payment_id in "abcd"])
    empty_rules_path = tmp_path / "empty.yaml"
    empty_rules_path.write_text("format: 1")
    process = harness.run_command("backtest", "--from", "1", "--new-rules", str(empty_rules_path), "--json")
    changes = json.loads(process.stdout)["changes"]
    assert [(change["change"], change["payment_ids"]) for change in changes] == [("lost", list("bcd"))]
    assert harness.fetch_committed_offsets() == {}
    topic_names = harness.admin_client.list_topics(timeout=30).topics
    assert [name for name in topic_names if harness.topic in name] == [harness.topic]
