import threading

import pytest
from confluent_kafka import KafkaError

from support.fake_kafka import FakeConsumer, FakeKafkaCluster, build_error_event
from support.kafka_broker import wait_until
from wirescreen.kafka.producer import OutputMessage
from wirescreen.worker import recent_alerts
from wirescreen.worker.recent_alerts import RecentAlertCache


def stop_reader_threads():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recent_alerts, "_IDLE_TIMEOUT_SECONDS", 0)
        wait_until(lambda: all(thread.name != "recent-alerts" for thread in threading.enumerate()), "an idle exit", 10)


@pytest.fixture
def cluster():
    cluster = FakeKafkaCluster(partition_count=2)
    cluster.ensure_worker_topics()
    yield cluster
    stop_reader_threads()


def publish_alert(cluster, value, timestamp_ms, partition=0):
    cluster.broker.append_message(OutputMessage(cluster.topics.alerts, value, partition=partition), timestamp_ms)


def test_get_alerts_with_several_partitions_sorts_by_timestamp_and_skips_tombstones(cluster):
    publish_alert(cluster, b"first", 1)
    publish_alert(cluster, b"third", 3)
    publish_alert(cluster, b"second", 2, partition=1)
    publish_alert(cluster, None, 4, partition=1)
    assert RecentAlertCache(cluster).get_alerts() == [b"first", b"second", b"third"]


def test_get_alerts_over_count_limit_returns_newest(cluster):
    for index in range(1000):
        publish_alert(cluster, b"%d" % index, index + 1)
    assert RecentAlertCache(cluster).get_alerts() == [b"%d" % index for index in range(700, 1000)]


def test_get_alerts_over_byte_limit_returns_newest(cluster):
    for index in range(3):
        publish_alert(cluster, b"%d" % index * 3_000_000, index + 1)
    assert [alert[:1] for alert in RecentAlertCache(cluster).get_alerts()] == [b"1", b"2"]


def test_get_alerts_after_new_alert_includes_it(cluster):
    cache = RecentAlertCache(cluster)
    assert cache.get_alerts() == []
    publish_alert(cluster, b"new", 1)
    assert wait_until(cache.get_alerts, "the new alert", 10) == [b"new"]


def test_get_alerts_after_idle_timeout_restarts_reader(cluster):
    cache = RecentAlertCache(cluster)
    publish_alert(cluster, b"first", 1)
    assert cache.get_alerts() == [b"first"]
    stop_reader_threads()
    publish_alert(cluster, b"second", 2)
    assert cache.get_alerts() == [b"first", b"second"]


def test_get_alerts_with_missing_topic_logs_warning_and_returns_nothing(cluster, monkeypatch, caplog):
    monkeypatch.setattr(recent_alerts, "_ERROR_BACKOFF_SECONDS", 0.2)
    del cluster.broker.topics[cluster.topics.alerts]
    assert RecentAlertCache(cluster).get_alerts() == []
    assert "transactions.alerts does not exist" in caplog.text


def test_get_alerts_with_consumer_error_logs_it(cluster, monkeypatch, caplog):
    monkeypatch.setattr(recent_alerts, "_ERROR_BACKOFF_SECONDS", 0.2)
    events = [build_error_event(KafkaError.TOPIC_AUTHORIZATION_FAILED, partition=partition) for partition in (0, 1)]
    monkeypatch.setattr(FakeConsumer, "consume", lambda *_: events)
    assert RecentAlertCache(cluster).get_alerts() == []
    assert "grant the ACLs" in caplog.text
