"""Unusual topics and messages, dead letters, and the `dlq` and `reconcile` commands."""

import json
import os
import random

import pytest
from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource, NewPartitions

from support.fault_injection import POISON_TEXT
from support.kafka_broker import wait_until
from support.output_audit import get_sequence_number

pytestmark = pytest.mark.kafka

TRACE_HEADER = ("traceparent", b"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01")
LONG_TEXT = " ".join(f"INVOICE {number} FROM JOHN SMITH IN LEEDS" for number in range(150))


def set_max_message_bytes(harness, suffix, max_bytes):
    entry = ConfigEntry("max.message.bytes", str(max_bytes), incremental_operation=AlterConfigOpType.SET)
    resource = ConfigResource("topic", harness.topic + suffix, incremental_configs=[entry])
    harness.admin_client.incremental_alter_configs([resource])[resource].result()

    def is_applied():
        return harness.admin_client.describe_configs([resource])[resource].result()[entry.name].value == str(max_bytes)

    wait_until(is_applied, "the new max.message.bytes")


def test_worker_with_aborted_input_new_partitions_and_multi_payment_message_screens_once(harness):
    plain_producer = harness.create_topic(partition_count=2).producer
    aborted_numbers: list[int] = []
    worker = harness.start_worker().wait_until_ready()
    harness.producer = Producer(harness.client_properties | {"transactional.id": harness.topic})
    harness.producer.init_transactions(60)
    for should_commit in (True, False, True, False):
        harness.producer.begin_transaction()
        harness.send_generated_payments(50)
        harness.producer.flush()
        if should_commit:
            harness.producer.commit_transaction(60)
        else:
            harness.producer.abort_transaction(60)
            aborted_numbers += range(harness.sent_count - 50, harness.sent_count)
    harness.wait_until_drained()  # including the aborted transaction at the end
    wait_until(lambda: worker.get_metric("consumer_lag", agent="screening") == 0, "zero lag")

    harness.producer = plain_producer
    harness.admin_client.create_partitions([NewPartitions(harness.topic, 4)])[harness.topic].result()
    wait_until(
        lambda: len(plain_producer.list_topics(harness.topic).topics[harness.topic].partitions) == 4,
        "the new partitions",
    )
    for partition in (2, 3) * 20:
        harness.send_payment(next(harness.payments), partition=partition)
    harness.send_bytes(json.dumps([{"id": str(harness.sent_count + index), "text": "RENT"} for index in range(30)]))
    harness.sent_count += 29  # that message used 30 sequence numbers
    harness.assert_exactly_once(absent=aborted_numbers)
    assert harness.run_command("reconcile").stdout == "141 records: 170 results, 0 dead letters, 0 discrepancies\n"


def test_worker_on_compacted_topic_skips_gaps_and_dead_letters_tombstone(local_harness):
    harness = local_harness.create_topic(
        partition_count=1, cleanup_policy="compact", segment_ms=100, min_cleanable_dirty_ratio=0
    )
    harness.send_generated_payments(600)
    tombstone_number = harness.sent_count
    harness.send_bytes(None, key="deleted")

    def read_retained_numbers():
        return {get_sequence_number(message) for message in harness.read_topic("")}

    def roll_segment_and_check_compaction():
        harness.send_payment({"text": "ROLL"}, key=f"roll-{harness.sent_count}")  # only closed segments are compacted
        harness.producer.flush()
        return 0 not in read_retained_numbers()

    wait_until(roll_segment_and_check_compaction, "compaction")
    compacted_numbers = set(range(harness.sent_count)) - read_retained_numbers()
    harness.start_worker()
    report = harness.assert_exactly_once(dead_lettered=[tombstone_number], absent=compacted_numbers)
    assert report.dead_letters[tombstone_number].value() is None


def test_worker_with_invalid_messages_dead_letters_them_intact_and_retry_screens_once(harness):
    oversized_value = json.dumps({"text": "A " * 400_000}).encode()
    invalid_values = [b'{"text": "A', b"\xff\xfe\x00", None, b"42", b"{}", oversized_value]
    harness.create_topic(partition_count=1)
    harness.send_payment({"text": "RENT"}, headers=[TRACE_HEADER, ("other", b"x")])
    for value in invalid_values:
        harness.send_bytes(value, key=b"\x00key", headers=[("empty", None)])
    harness.send_payment({"text": POISON_TEXT, "creditor": {"country": "IR"}}, headers=[TRACE_HEADER])
    harness.send_generated_payments(20)
    worker = harness.start_worker(fault="poison")
    dead_letters = harness.assert_exactly_once(dead_lettered=range(1, 8)).dead_letters
    assert harness.read_topic(".enriched")[0].headers() == [TRACE_HEADER]
    for sequence_number, value in enumerate(invalid_values, 1):
        dead_letter = dead_letters[sequence_number]
        headers = dict(dead_letter.headers())
        assert (dead_letter.key(), dead_letter.value(), headers["empty"]) == (b"\x00key", value, None)
        assert headers["__connect.errors.offset"] == str(sequence_number).encode()
    wait_until(lambda: worker.get_metric("dead_letters_total") == 7, "the dead-letter metric")
    assert POISON_TEXT not in worker.read_log()

    assert "internal-error: 1\n  partition 0, offset 7" in harness.run_command("dlq").stdout
    for expected_summary in ("1 screened, 6 rejected again", "0 screened, 6 rejected again"):
        process = harness.run_command("dlq", "--retry")
        assert (process.returncode, process.stdout.splitlines()[-1]) == (1, expected_summary), process.stderr
    last_result = harness.read_topic(".enriched")[-1]
    assert (json.loads(last_result.value())["source"]["offset"], last_result.headers()) == (7, [TRACE_HEADER])
    assert (len(harness.read_topic("")), len(harness.read_topic(".dlq"))) == (28, 7)
    assert harness.run_command("reconcile").stdout == "28 records: 22 results, 6 dead letters, 0 discrepancies\n"


def test_worker_with_outputs_over_broker_limit_dead_letters_and_truncates(harness):
    harness.create_topic(partition_count=1).create_topic(".enriched").create_topic(".dlq", max_message_bytes=4000)
    worker = harness.start_worker().wait_until_ready()
    set_max_message_bytes(harness, ".enriched", 8000)  # after the worker has read the limit
    harness.send_generated_payments(100)
    harness.send_payment({"text": LONG_TEXT})
    harness.send_bytes(os.urandom(50_000))
    harness.send_generated_payments(100)
    dead_letters = harness.assert_exactly_once(dead_lettered=[100, 101]).dead_letters
    assert dict(dead_letters[100].headers())["wirescreen.cause"] == b"output-too-large"
    assert dict(dead_letters[101].headers())["wirescreen.truncated"] == b"50000"
    assert worker.is_running()
    set_max_message_bytes(harness, ".enriched", 1_000_000)
    assert harness.run_command("dlq", "--retry", "--cause", "output-too-large").returncode == 0
    results = [json.loads(message.value()) for message in harness.read_topic(".enriched")]
    assert [result["payment"]["text"] for result in results if result["id"] == "100"] == [LONG_TEXT]


def test_worker_with_long_texts_of_common_names_aborts_no_transaction(harness, shared):
    names = ["MOHAMMED", "ALI", "AHMED", "JOSE", "MARIA", "GARCIA", "KIM", "LI", "WANG", "HASSAN", "AL", "BANK"]
    rng = random.Random(0)
    harness.lists = shared / "lists" / "ofac_sdn"
    harness.create_topic(partition_count=1)
    for _ in range(10):
        harness.send_payment({"text": " ".join(rng.choices(names, k=2000))[:10_000]})
        harness.send_generated_payments(10)
    worker = harness.start_worker()
    assert harness.assert_exactly_once().result_count == 110
    assert not worker.get_metric("transactions_total", agent="screening", outcome="aborted")


def test_worker_after_retention_deletes_unscreened_offsets_reports_them(harness):
    harness.create_topic(partition_count=1).send_generated_payments(10)
    worker = harness.start_worker()
    harness.wait_until_drained()
    worker.stop()
    harness.send_generated_payments(40)
    harness.producer.flush()
    for future in harness.admin_client.delete_records([TopicPartition(harness.topic, 0, 30)]).values():
        future.result()
    worker = harness.start_worker()
    harness.assert_exactly_once(absent=range(10, 30))
    assert worker.get_metric("skipped_records_total") == 20
    assert '"level":"error"' in next(line for line in worker.read_log().splitlines() if "offsets 10 to 29" in line)
    assert "offsets 0 to 29 are deleted" in harness.run_command("reconcile", "--from", "0").stderr


def test_reconcile_with_missing_and_duplicate_outcomes_lists_payments(harness):
    harness.create_topic(partition_count=1).send_generated_payments(10)
    worker = harness.start_worker("--guarantee", "at-least-once")
    harness.assert_exactly_once()
    worker.stop()
    harness.producer.produce(f"{harness.topic}.enriched", harness.read_topic(".enriched")[3].value())
    harness.send_generated_payments(1)
    harness.producer.flush()
    process = harness.run_command("reconcile")
    assert process.returncode == 1
    assert process.stdout.splitlines()[:2] == [
        'partition 0, offset 3: 2 outcomes ["3"]',
        'partition 0, offset 10: no outcome yet ["10"]',
    ]
    assert harness.run_command("reconcile", "--from", "4", "--to", "10").returncode == 0


def test_run_with_changed_state_partition_count_exits_with_error(harness):
    harness.create_topic(name=f"{harness.group}.{harness.topic}.changelog", partition_count=5)
    process = harness.run_command("run", http="127.0.0.1:0")
    assert process.returncode == 2
    assert "has 5 partitions" in process.stderr
