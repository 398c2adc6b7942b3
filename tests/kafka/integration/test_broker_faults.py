"""The worker recovers from broker restarts, long outages, and the loss of leaders and coordinators."""

import signal
import time

import pytest

from support.kafka_broker import LocalKafkaCluster, wait_until
from support.worker_harness import WorkerHarness

pytestmark = pytest.mark.kafka

OUTAGE_SECONDS = 22  # longer than every client timeout of the test that uses it


def test_worker_after_broker_restart_and_outage_beyond_timeouts_recovers(local_harness, local_cluster):
    harness = local_harness.create_topic()
    with harness.generate_load():
        worker = harness.start_worker(kafka_socket_timeout_ms=3000, kafka_max_poll_interval_ms=15_000)
        worker.wait_for_payments(100)
        stopping_worker = harness.start_worker().wait_for_payments()
        local_cluster.kill_node(0, signal.SIGTERM)
        local_cluster.start_nodes(0)
        worker.wait_for_payments(100)
        local_cluster.kill_node(0)
        try:
            outage_end_time = time.monotonic() + OUTAGE_SECONDS
            wait_until(lambda: worker.send_get_request("/readyz")[0] == 503, "the readiness probe to fail")
            assert worker.send_get_request("/healthz")[0] == 200
            stopping_worker.stop()  # must exit within 10 s even during the outage
            time.sleep(max(0, outage_end_time - time.monotonic()))
        finally:
            local_cluster.start_nodes(0)
        worker.wait_for_payments(100).wait_until_ready()
    harness.assert_exactly_once()


@pytest.mark.soak
def test_worker_after_loss_of_leader_and_coordinators_recovers(tmp_path):
    with (
        LocalKafkaCluster(tmp_path / "kafka", broker_count=3) as cluster,
        WorkerHarness(cluster.bootstrap_servers, tmp_path) as harness,
    ):

        def fetch_leader_id(topic):
            return harness.admin_client.list_topics(timeout=60).topics[topic].partitions[0].leader

        def are_replicas_in_sync():
            topics = harness.admin_client.list_topics(timeout=60).topics.values()
            return all(len(partition.isrs) == 3 for topic in topics for partition in topic.partitions.values())

        harness.create_topic(partition_count=3)
        with harness.generate_load():
            worker = harness.start_worker(worker_state_partitions=1).wait_for_payments(100)
            # Each internal topic has one partition, whose leader is the coordinator.
            remaining_topics = {harness.topic, "__consumer_offsets", "__transaction_state"}
            while remaining_topics:
                wait_until(are_replicas_in_sync, "every replica to be in sync")
                node_id = fetch_leader_id(min(remaining_topics))
                remaining_topics = {topic for topic in remaining_topics if fetch_leader_id(topic) != node_id}
                cluster.kill_node(node_id)
                worker.wait_for_payments(200)
                if remaining_topics:
                    cluster.start_nodes(node_id)
        harness.assert_exactly_once()


@pytest.mark.soak
def test_worker_with_default_settings_after_six_minute_outage_recovers(local_harness, local_cluster):
    harness = local_harness.create_topic()
    with harness.generate_load():
        worker = harness.start_worker(use_defaults=True, http="127.0.0.1:0").wait_for_payments(100)
        local_cluster.kill_node(0)
        time.sleep(360)
        liveness_status, _ = worker.send_get_request("/healthz")
        local_cluster.start_nodes(0)
        worker.wait_for_payments(1000)
    assert liveness_status == 200
    harness.assert_exactly_once()
