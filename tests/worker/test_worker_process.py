"""`wirescreen run` on the mock broker: startup, probes, metrics and shutdown."""

import json
import socket

import pytest

from support.kafka_broker import LOOPBACK_HOST, find_free_ports, wait_until
from support.output_audit import audit_outputs
from support.worker_harness import WorkerHarness
from tests.formats.helpers import LISTED_NAME, load_sample
from wirescreen.kafka.mock_broker import MockBroker


@pytest.fixture
def harness(tmp_path):
    with MockBroker([]) as broker, WorkerHarness(broker.address, tmp_path) as harness:
        harness.environment |= {"WIRESCREEN_WORKER_GUARANTEE": "at-least-once", "WIRESCREEN_HTTP": f"{LOOPBACK_HOST}:0"}
        yield harness


@pytest.fixture
def stalled_list_url():
    """The URL of a watchlist whose server never responds."""
    with socket.create_server((LOOPBACK_HOST, 0)) as server_socket:
        yield f"http://{LOOPBACK_HOST}:{server_socket.getsockname()[1]}/list.csv"


@pytest.fixture
def unused_address():
    return f"{LOOPBACK_HOST}:{find_free_ports(1)[0]}"


def test_run_with_valid_and_invalid_messages_publishes_results_and_dead_letters(harness):
    harness.send_payment({"text": "RENT", "creditor": {"name": "Bank Tevrazian"}})
    harness.send_bytes(b'{"text": "SECRET')
    harness.send_generated_payments(200)
    worker = harness.start_worker().wait_until_ready()
    wait_until(
        lambda: worker.get_metric("payments_total") == 201 and worker.get_metric("latency_seconds_count") == 202,
        "every message to be committed",
    )
    report = audit_outputs(harness.client_properties, harness.topic, harness.sent_count)
    assert (report.violations, report.result_count, list(report.dead_letters)) == ({}, 201, [1])
    assert worker.get_metric("alerts_total", kind="payment") == report.alert_count > 0
    assert worker.get_metric("dead_letters_total", cause="broken-json") == 1
    for name in ("entities_total", "matches_total", "stage_seconds_count", "list_entries", "version_info"):
        assert worker.get_metric(name) > 0
    wait_until(lambda: worker.get_metric("behaviour_accounts"), "behaviour state")
    worker.stop()
    assert json.loads(worker.read_log().splitlines()[-1])["message"] == "stopped"
    assert "SECRET" not in worker.read_log()
    assert "Tevrazian" not in worker.read_log()


def test_run_with_bank_messages_serves_alerts_on_first_request_and_masks_cards(harness):
    text = f"{LISTED_NAME}\nCARD 4111111111111111"
    harness.send_bytes(load_sample("pacs008.xml").replace("oak flooring", text).encode())
    harness.send_bytes(load_sample("mt103.txt").replace("OAK FLOORING", text).encode())
    worker = harness.start_worker().wait_until_ready()
    wait_until(lambda: worker.get_metric("payments_total") == 3, "the results")
    status, body = worker.send_get_request("/v1/alerts")
    assert (status, sorted(alert["payment_ids"] for alert in json.loads(body))) == (200, [["E2E-1"], ["REF-103"]])
    values = [message.value() for suffix in (".enriched", ".alerts") for message in harness.read_topic(suffix)]
    assert len(values) == 5
    assert "41111111" not in f"{values}{worker.send_get_request('/metrics')}{worker.read_log()}"


def test_run_during_slow_startup_is_live_unready_and_stoppable(harness, stalled_list_url, unused_address):
    worker = harness.start_worker(lists=stalled_list_url, http=unused_address)
    wait_until(lambda: "connected to Kafka" in worker.read_log() or not worker.is_running(), "the Kafka connection")
    worker.http_address = unused_address
    assert (worker.send_get_request("/healthz"), worker.send_get_request("/readyz")) == (
        (200, "ok\n"),
        (503, "starting\n"),
    )
    worker.stop()


def test_run_with_wrong_broker_address_exits_before_lists_load(harness, stalled_list_url, unused_address):
    process = harness.run_command("run", brokers=unused_address, lists=stalled_list_url, worker_connect_seconds=0.1)
    (error_line,) = process.stderr.splitlines()
    assert process.returncode == 2
    assert "Connection refused" in error_line


@pytest.mark.parametrize(("settings", "expected_text"), [({"lists": ""}, "--list"), ({"model": "absent"}, "absent")])
def test_run_with_missing_list_or_model_exits_before_kafka_connects(harness, unused_address, settings, expected_text):
    process = harness.run_command("run", brokers=unused_address, worker_connect_seconds=3600, **settings)
    (error_line,) = process.stderr.splitlines()
    assert process.returncode == 2
    assert expected_text in error_line
