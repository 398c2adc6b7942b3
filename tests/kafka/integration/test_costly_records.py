"""Records whose work or output is far larger than they are neither stall a partition nor abort a transaction."""

import json
import re

import pytest
from confluent_kafka import Producer

from support.output_audit import get_sequence_number
from tests.formats.helpers import load_sample
from tests.formats.test_schema_registry import MockSchemaRegistry

pytestmark = pytest.mark.kafka


def build_pacs008_with_shared_data(payment_count, shared_length):
    document = load_sample("pacs008.xml")
    payments = "<CdtTrfTxInf><Cdtr><Nm>Ida Quist</Nm></Cdtr></CdtTrfTxInf>" * payment_count
    shared_data = f"<SplmtryData><Envlp><Note>{'ALI 12 X ' * (shared_length // 9)}</Note></Envlp></SplmtryData>"
    return re.sub(r"<CdtTrfTxInf>.*</CdtTrfTxInf>", payments + shared_data, document, flags=re.DOTALL).encode()


def assert_no_abort(worker):
    assert not worker.get_metric("transactions_total", agent="screening", outcome="aborted")
    assert "partitions revoked" not in worker.read_log()


def test_worker_with_records_past_the_bounds_dead_letters_them_and_continues(harness):
    harness.create_topic(partition_count=1)
    harness.send_bytes(build_pacs008_with_shared_data(1300, 50_000))
    harness.send_bytes(json.dumps([{"text": "RENT"}] * 4000), key=b"k" * 500_000)
    harness.send_bytes(b"\x00\xd0\x0f\x12Ida Quist")  # bare Avro: a null, the number 1000, and a string
    harness.send_generated_payments(20)
    with MockSchemaRegistry() as registry:
        worker = harness.start_worker(input_registry_url=registry.url, kafka_message_max_bytes=10_000_000)
        dead_letters = harness.assert_exactly_once(dead_lettered=range(3)).dead_letters
        registry.shutdown()
    causes = [dict(dead_letters[number].headers())["wirescreen.cause"] for number in range(2)]
    assert causes == [b"too-large", b"output-too-large"]
    assert_no_abort(worker)


def test_worker_with_compressed_slow_texts_and_large_keys_commits_within_timeouts(harness, shared):
    harness.lists = shared / "lists" / "ofac_sdn"
    harness.create_topic(partition_count=1)
    harness.producer = Producer(harness.client_properties | {"compression.type": "zstd", "linger.ms": 500})
    for _ in range(12):
        harness.send_payment({"text": "MOHAMMED ALI " * 3800})
    for _ in range(200):
        harness.send_payment({"text": "RENT"}, key=b"k" * 500_000)
    worker = harness.start_worker(kafka_max_poll_interval_ms=30_000, kafka_compression_type="zstd")
    harness.wait_until_drained()
    dead_lettered = [get_sequence_number(message) for message in harness.read_topic(".dlq")]
    assert set(dead_lettered) <= set(range(12))
    harness.assert_exactly_once(dead_lettered=dead_lettered)
    assert_no_abort(worker)
