"""Groups without committed offsets. test_security.py has the cases with the minimum ACLs."""

import pytest
from confluent_kafka import Producer

from support.kafka_broker import wait_until

pytestmark = pytest.mark.kafka


def test_worker_without_behaviour_rules_or_transactions_resumes_and_new_group_replays(harness):
    settings = {"worker_behaviour": "false", "worker_guarantee": "at-least-once"}
    harness.create_topic().send_generated_payments(100)
    worker = harness.start_worker(**settings)
    harness.wait_until_drained()
    worker.stop()
    harness.delete_group_offsets()
    harness.send_generated_payments(20)
    worker = harness.start_worker(**settings)
    assert harness.assert_exactly_once().result_count == 120
    worker.stop()

    harness.group += "-new"
    harness.start_worker(**settings)
    harness.wait_until_drained()
    assert len(harness.read_topic(".enriched")) == 240


def test_worker_on_recreated_input_topic_ignores_checkpoints(harness):
    harness.create_topic(partition_count=1).send_generated_payments(10)
    worker = harness.start_worker()
    harness.wait_until_drained()
    worker.stop()
    harness.admin_client.delete_topics([harness.topic])[harness.topic].result()
    wait_until(lambda: harness.topic not in harness.admin_client.list_topics(timeout=30).topics, "the deletion")
    harness.delete_group_offsets()
    harness.producer = Producer(harness.client_properties)
    harness.create_topic(partition_count=1).send_generated_payments(30)
    harness.start_worker()
    harness.wait_until_drained()
    assert len(harness.read_topic(".enriched")) == 40
