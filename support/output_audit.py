"""Verifies a deployment's outputs as a `read_committed` consumer. It shares no code with the worker under test."""

import time
from collections import Counter
from contextlib import closing

import msgspec
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, Message, TopicPartition
from msgspec import Struct

from support.kafka_broker import wait_until

SEQUENCE_HEADER = "number"  # the header of an input message that holds its sequence number
_READ_TIMEOUT_SECONDS = 120


class AuditedSource(Struct):
    partition: int
    offset: int
    index: int


class AuditedResult(Struct):
    id: str
    decision: str
    source: AuditedSource


class AuditedAlert(Struct):
    id: str
    kind: str
    payment_ids: list[str]


class AuditReport(Struct):
    result_count: int = 0
    alert_count: int = 0
    behaviour_alerts: list[AuditedAlert] = []
    dead_letters: dict[int, Message] = {}  # by sequence number
    violations: dict[str, str] = {}  # by kind: a count and examples


def get_sequence_number(message):
    return int(dict(message.headers())[SEQUENCE_HEADER])


def fetch_end_offsets(client_properties, topic):
    """Return the end offset of each partition, including open transactions."""
    with _open_consumer(client_properties, "read_uncommitted") as consumer:

        def try_fetch():
            try:
                partitions = consumer.list_topics(topic, timeout=10).topics[topic].partitions
                return {
                    partition: consumer.get_watermark_offsets(TopicPartition(topic, partition), timeout=10)[1]
                    for partition in partitions
                }
            except KafkaException:
                return None

        return wait_until(try_fetch, f"the end offsets of {topic}")


def read_committed_messages(client_properties, topic):
    """Yield every committed message, waiting for the transactions that are currently open to end."""
    end_offsets = {
        partition: offset for partition, offset in fetch_end_offsets(client_properties, topic).items() if offset
    }
    with _open_consumer(client_properties, "read_committed") as consumer:
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in end_offsets])
        deadline = time.monotonic() + _READ_TIMEOUT_SECONDS
        while end_offsets:
            assert time.monotonic() < deadline, f"timed out reading {topic} up to offsets {end_offsets}"
            for message in consumer.consume(2000, 0.05):
                deadline = time.monotonic() + _READ_TIMEOUT_SECONDS
                if not message.error():
                    yield message
                elif _is_partition_eof(message) and message.offset() >= end_offsets.get(message.partition(), 0):
                    end_offsets.pop(message.partition(), None)


def audit_outputs(client_properties, topic, sent_count, absent=()):
    """Check that each sequence number below `sent_count` has one outcome, in order, and one alert if it requires one.

    The sequence numbers in `absent` must have no outcome.
    """
    report = AuditReport()
    absent = set(absent)
    outcome_counts = bytearray(sent_count)
    alert_deficits: Counter[int] = Counter()  # expected minus actual
    last_positions: dict[tuple[int, bytes], tuple[int, int, int]] = {}
    out_of_order = []

    result_decoder = msgspec.json.Decoder(AuditedResult)
    for message in read_committed_messages(client_properties, f"{topic}.enriched"):
        result = result_decoder.decode(message.value())
        sequence_number = int(result.id)
        outcome_counts[sequence_number] += 1
        report.result_count += 1
        if result.decision != "clear":
            alert_deficits[sequence_number] += 1
        # The results of one input partition and key must be in one output partition, in input order.
        ordering_key = (result.source.partition, message.key())
        position = (message.partition(), result.source.offset, result.source.index)
        previous_position = last_positions.get(ordering_key)
        if previous_position and (previous_position >= position or previous_position[0] != message.partition()):
            out_of_order.append(sequence_number)
        last_positions[ordering_key] = position

    for message in read_committed_messages(client_properties, f"{topic}.dlq"):
        sequence_number = get_sequence_number(message)
        outcome_counts[sequence_number] += 1
        report.dead_letters[sequence_number] = message

    alerts = [
        msgspec.json.decode(message.value(), type=AuditedAlert)
        for message in read_committed_messages(client_properties, f"{topic}.alerts")
    ]
    report.alert_count = len(alerts)
    report.behaviour_alerts = [alert for alert in alerts if alert.kind == "behaviour"]
    alert_deficits.subtract(int(alert.payment_ids[0]) for alert in alerts if alert.kind == "payment")

    input_counts = bytearray(sent_count)  # a producer may repeat a message when a broker crashes
    for message in read_committed_messages(client_properties, topic):
        input_counts[get_sequence_number(message)] += 1

    lost, duplicated = [], []
    for sequence_number, (input_count, outcome_count) in enumerate(zip(input_counts, outcome_counts, strict=True)):
        if outcome_count < max(input_count, 0 if sequence_number in absent else 1):
            lost.append(sequence_number)
        if outcome_count > max(input_count, 1):
            duplicated.append(sequence_number)
    alert_id_counts = Counter(alert.id for alert in alerts)
    ids_by_violation: dict[str, list] = {
        "lost": lost,
        "duplicated": duplicated,
        "should be absent": [sequence_number for sequence_number in absent if outcome_counts[sequence_number]],
        "out of order": out_of_order,
        "alerts missing or unexpected": [sequence_number for sequence_number, count in alert_deficits.items() if count],
        "alerts duplicated": [alert_id for alert_id, count in alert_id_counts.items() if count > 1],
    }
    report.violations = {kind: f"{len(ids)}, such as {ids[:5]}" for kind, ids in ids_by_violation.items() if ids}
    return report


def _open_consumer(client_properties, isolation_level):
    consumer_properties = {
        "group.id": "audit",
        "isolation.level": isolation_level,
        "enable.auto.commit": False,
        "enable.partition.eof": True,
        "fetch.wait.max.ms": 50,
        "fetch.queue.backoff.ms": 10,
    }
    return closing(Consumer(client_properties | consumer_properties))


def _is_partition_eof(message):
    return message.error().code() == KafkaError._PARTITION_EOF
