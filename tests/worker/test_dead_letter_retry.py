import json

import pytest

from support.fake_kafka import DEFAULT_TIMESTAMP_MS, FakeKafkaCluster, build_message
from wirescreen import Screener
from wirescreen.errors import Rejected
from wirescreen.kafka.producer import OutputMessage
from wirescreen.worker.dead_letter_retry import read_pending_dead_letters, retry_dead_letters
from wirescreen.worker.dead_letters import build_dead_letter

VALID_PAYMENT = b'{"text": "RENT"}'
LONG_TEXT = "RENT " * 400 + "END"


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"], topic="in")


@pytest.fixture
def cluster(screener):
    cluster = FakeKafkaCluster(screener.settings)
    cluster.ensure_worker_topics()
    return cluster


def add_dead_letter(cluster, value, cause="internal-error", max_bytes=100_000):
    """Append `value` to the input topic and its dead letter to the dead-letter topic, and return the dead letter."""
    original = cluster.broker.append_message(OutputMessage("in", value, b"key"))
    output = build_dead_letter(original, Rejected(cause, "reason"), "group", "in.dlq", max_bytes)
    cluster.broker.append_message(output)
    return output


def add_truncated_dead_letter(cluster):
    add_dead_letter(cluster, json.dumps({"text": LONG_TEXT}).encode(), max_bytes=1024)


def run_retry(cluster, screener, causes=()):
    """Return the offset of each retried dead letter, with the cause of its new rejection or None."""
    outcomes = retry_dead_letters(cluster, screener, causes)
    return [(dead_letter.offset, rejection and rejection.cause) for dead_letter, rejection in outcomes]


def get_pending_offsets(cluster):
    return [dead_letter.offset for dead_letter in read_pending_dead_letters(cluster)]


def get_results(cluster):
    return [json.loads(message.value()) for message in cluster.broker.get_messages("in.enriched")]


def test_read_pending_with_foreign_message_skips_it(cluster):
    cluster.broker.append_message(OutputMessage("in.dlq", b"written by another program"))
    add_dead_letter(cluster, VALID_PAYMENT)
    assert get_pending_offsets(cluster) == [0]


def test_retry_with_valid_and_invalid_payments_screens_valid_once(cluster, screener):
    add_dead_letter(cluster, b"{", "broken-json")
    add_dead_letter(cluster, VALID_PAYMENT)
    assert run_retry(cluster, screener) == [(0, "broken-json"), (1, None)]
    assert run_retry(cluster, screener) == [(0, "broken-json")]
    assert get_pending_offsets(cluster) == [0]
    (result,) = get_results(cluster)
    assert (result["source"]["topic"], result["source"]["offset"]) == ("in", 1)
    assert [len(cluster.broker.get_messages(topic)) for topic in ("in", "in.dlq")] == [2, 2]


def test_retry_on_success_writes_marker_in_stored_format(cluster, screener):
    add_dead_letter(cluster, VALID_PAYMENT)
    run_retry(cluster, screener)
    (marker,) = cluster.broker.get_messages(cluster.topics.retried)
    assert (marker.key(), marker.value()) == (b"0:0:%d" % DEFAULT_TIMESTAMP_MS, b'{"format":1}')


def test_retry_with_causes_leaves_other_causes_pending(cluster, screener):
    add_dead_letter(cluster, VALID_PAYMENT, "internal-error")
    add_dead_letter(cluster, VALID_PAYMENT, "output-too-large")
    assert run_retry(cluster, screener, ["output-too-large"]) == [(1, None)]
    assert get_pending_offsets(cluster) == [0]


def test_retry_with_duplicate_dead_letters_publishes_one_result(cluster, screener):
    cluster.broker.append_message(add_dead_letter(cluster, VALID_PAYMENT))
    assert run_retry(cluster, screener) == [(0, None)]
    assert len(get_results(cluster)) == 1
    assert get_pending_offsets(cluster) == []


def test_retry_with_truncated_dead_letter_screens_original_message(cluster, screener):
    add_truncated_dead_letter(cluster)
    assert run_retry(cluster, screener) == [(0, None)]
    assert [result["payment"]["text"] for result in get_results(cluster)] == [LONG_TEXT]


def test_retry_with_truncated_dead_letter_and_deleted_original_rejects_it(cluster, screener):
    add_truncated_dead_letter(cluster)
    cluster.broker.topics["in"].low_watermark = 1
    assert run_retry(cluster, screener) == [(0, "truncated")]
    assert get_results(cluster) == []


def test_retry_with_truncated_dead_letter_and_recreated_input_rejects_it(cluster, screener):
    add_truncated_dead_letter(cluster)
    cluster.broker.topics["in"].partitions[0] = [build_message(VALID_PAYMENT, timestamp_ms=DEFAULT_TIMESTAMP_MS + 1)]
    assert run_retry(cluster, screener) == [(0, "truncated")]
    assert get_results(cluster) == []
