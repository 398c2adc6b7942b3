"""The outcome of each message in a batch."""

import json
import time
from types import SimpleNamespace

import pytest

from support.fake_kafka import FakeKafkaCluster, build_message
from tests.formats.helpers import LISTED_NAME, load_sample
from wirescreen import Screener
from wirescreen.errors import TransientError
from wirescreen.kafka.producer import BatchProducer
from wirescreen.observability.metrics import Metrics
from wirescreen.observability.self_check import SelfCheckError
from wirescreen.worker import screening_handler
from wirescreen.worker.screening_handler import ScreeningHandler

VALID_PAYMENT = b'{"text": "RENT"}'
POISON_PAYMENT = b'{"text": "POISON"}'


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"], topic="in")


@pytest.fixture
def cluster(screener):
    return FakeKafkaCluster(screener.settings, partition_count=6)


def create_handler(screener, cluster, max_message_bytes=1_000_000):
    output_topics = cluster.get_screening_output_topics()
    for topic in output_topics:
        cluster.broker.create_topic(topic, partition_count=4).config["max.message.bytes"] = str(max_message_bytes)
    producer = BatchProducer(cluster, "screening", output_topics)
    producer.open()
    return ScreeningHandler(screener, cluster, producer, Metrics(screener))


@pytest.fixture
def screened_ids(screener, monkeypatch):
    """The id of each payment that is passed to the screener, once per call."""
    payment_ids = []
    screen_records = screener.screen_records

    def screen_and_record_ids(records):
        payment_ids.extend(record.payment.id for record in records)
        return screen_records(records)

    monkeypatch.setattr(screener, "screen_records", screen_and_record_ids)
    return payment_ids


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The handler's monotonic clock, which advances only when a test sets `seconds`."""
    clock = SimpleNamespace(seconds=0, time=time.time, perf_counter=time.perf_counter)
    clock.monotonic = lambda: clock.seconds
    monkeypatch.setattr(screening_handler, "time", clock)
    return clock


@pytest.fixture
def handle_values(screener, cluster):
    """A function that handles one batch, and returns each payment's decision or the cause of its dead letter."""
    handler = create_handler(screener, cluster, max_message_bytes=20_000)

    def handle_values(*values):
        messages = [build_message(value, partition=5, offset=offset, key=b"key") for offset, value in enumerate(values)]
        outcomes = []
        for output in handler.handle_batch(messages):
            if output.topic == cluster.topics.enriched:
                result = json.loads(output.value)
                outcomes.append((result["source"]["offset"], result["decision"]))
            elif output.topic == cluster.topics.dlq:
                headers = dict(output.headers)
                outcomes.append((int(headers["__connect.errors.offset"]), headers["wirescreen.cause"].decode()))
        handler.on_commit()
        return [outcome for _, outcome in sorted(outcomes)]

    return handle_values


def inject_error(monkeypatch, screener, error, should_raise=lambda payment: payment.text == "POISON"):
    original_screen_records = screener.screen_records

    def screen_records_with_error(records):
        if any(should_raise(record.payment) for record in records):
            raise error
        return original_screen_records(records)

    monkeypatch.setattr(screener, "screen_records", screen_records_with_error)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b'{"text": "A', "broken-json"),
        (None, "tombstone"),
        (b"[1]", "wrong-shape"),
        (b'{"amount": "5"}', "nothing-to-screen"),
        (b'{"text": "%s"}' % (b"A " * 30_000), "too-large"),
        (b'{"text": "%s"}' % (b"A " * 10_000), "output-too-large"),
        (POISON_PAYMENT, "internal-error"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_handle_batch_with_invalid_message_dead_letters_only_it(handle_values, screener, monkeypatch, value, cause):
    inject_error(monkeypatch, screener, ZeroDivisionError())
    outcomes = handle_values(VALID_PAYMENT, VALID_PAYMENT, value, VALID_PAYMENT, VALID_PAYMENT)
    assert outcomes == ["clear", "clear", cause, "clear", "clear"]


def test_handle_batch_with_bank_messages_returns_result_per_payment(handle_values):
    pacs008 = load_sample("pacs008.xml").replace("Fernhill Trust", LISTED_NAME).encode()
    mt103 = load_sample("mt103.txt").replace("OAK FLOORING", LISTED_NAME).encode()
    assert handle_values(pacs008, pacs008[:-200], mt103) == ["clear", "review", "broken-xml", "review"]


def test_handle_batch_when_self_check_fails_raises(handle_values, screener, monkeypatch):
    inject_error(monkeypatch, screener, ZeroDivisionError(), should_raise=lambda payment: True)
    with pytest.raises(SelfCheckError, match="built-in payment"):
        handle_values(VALID_PAYMENT, VALID_PAYMENT)


def test_handle_batch_over_consecutive_failure_limit_raises(handle_values, screener, monkeypatch):
    inject_error(monkeypatch, screener, ZeroDivisionError())
    poison_payments = [POISON_PAYMENT] * 15
    assert handle_values(*poison_payments, VALID_PAYMENT, *poison_payments).count("internal-error") == 30
    with pytest.raises(SelfCheckError, match="21 consecutive records"):
        handle_values(*poison_payments)


def test_handle_batch_on_transient_error_propagates_it(handle_values, screener, monkeypatch):
    inject_error(monkeypatch, screener, TransientError("the schema registry is unavailable"))
    with pytest.raises(TransientError):
        handle_values(VALID_PAYMENT, POISON_PAYMENT)


@pytest.mark.parametrize(
    "options", [{"key": b"k" * 500_000}, {"headers": [("tracestate", b"t" * 500_000)]}], ids=["key", "header"]
)
def test_screen_batch_with_metadata_repeated_past_limit_rejects_unscreened(screener, cluster, screened_ids, options):
    message = build_message(json.dumps([{"text": "RENT"}] * 4000).encode(), **options)
    outcome = create_handler(screener, cluster).screen_batch([message])
    assert [rejection.cause for _, rejection in outcome.rejections] == ["output-too-large"]
    assert (outcome.outputs, screened_ids) == ([], [])


def test_screen_batch_over_output_budget_covers_only_leading_messages(screener, cluster, screened_ids):
    value = json.dumps([{"text": "RENT"}] * 10).encode()
    messages = [build_message(value, offset=offset, key=b"k" * 100_000) for offset in range(100)]
    outcome = create_handler(screener, cluster).screen_batch(messages)
    assert outcome.message_count == 10
    assert len(screened_ids) == len(outcome.results) == 100


def test_handle_batch_over_time_budget_covers_only_leading_messages(screener, cluster, clock, monkeypatch):
    screen_records = screener.screen_records

    def screen_slowly(records):
        clock.seconds += 0.4 * len(records)
        return screen_records(records)

    monkeypatch.setattr(screener, "screen_records", screen_slowly)
    messages = [build_message(b'{"text": "%s"}' % (b"A " * 15_000), offset=offset) for offset in range(30)]
    handler = create_handler(screener, cluster)
    assert len(handler.handle_batch(messages)) == handler.count_handled_messages(messages) == 3


@pytest.mark.parametrize(("text", "expected_count"), [("A " * 9900, 1), ("POISON", 2)], ids=["oversized", "raising"])
def test_handle_batch_with_failing_message_screens_others_at_most_twice(
    handle_values, screener, monkeypatch, request, text, expected_count
):
    inject_error(monkeypatch, screener, ZeroDivisionError())
    screened_ids = request.getfixturevalue("screened_ids")
    values = [json.dumps({"id": str(index), "text": text if index == 0 else "RENT"}).encode() for index in range(64)]
    assert handle_values(*values)[1:] == ["clear"] * 63
    assert {screened_ids.count(str(index)) for index in range(64)} == {expected_count}


def test_handle_batch_with_card_in_key_and_tracestate_masks_all_but_dead_letters(screener, cluster):
    card = b"4111111111111111"
    blocked_payment = json.dumps({"creditor": {"name": LISTED_NAME}}).encode()
    keyed_values = [(card, blocked_payment), (card, VALID_PAYMENT), (b"4111110000091111", VALID_PAYMENT), (card, b"{")]
    messages = [build_message(value, key=key, headers=[("tracestate", b"pan=" + card)]) for key, value in keyed_values]
    *outputs, dead_letter = create_handler(screener, cluster).handle_batch(messages)
    assert cluster.topics.alerts in {output.topic for output in outputs}
    assert not any(card in output.key + dict(output.headers)["tracestate"] for output in outputs)
    first_key, second_key, other_key = (output.key for output in outputs if output.topic == cluster.topics.enriched)
    assert first_key == second_key != other_key
    assert (dead_letter.key, dead_letter.headers[0]) == (card, ("tracestate", b"pan=" + card))
