"""The most recent alerts of the whole deployment, read from the alerts topic."""

import logging
import threading
import time
from contextlib import closing
from typing import NamedTuple

from confluent_kafka import TopicPartition

from wirescreen.errors import WirescreenError
from wirescreen.kafka.admin import KafkaCluster
from wirescreen.kafka.messages import ConsumedMessage, consume_messages
from wirescreen.kafka.range_reader import check_consumer_errors, create_standalone_consumer, resolve_offset_ranges

log = logging.getLogger(__name__)

_MAX_ALERT_COUNT = 300
_MAX_TOTAL_BYTES = 8_000_000
_IDLE_TIMEOUT_SECONDS = 60
_ERROR_BACKOFF_SECONDS = 30
_INITIAL_READ_TIMEOUT_SECONDS = 5
_POLL_TIMEOUT_SECONDS = 0.25
_MAX_CONSUME_COUNT = 1000


class _CachedAlert(NamedTuple):
    timestamp_ms: int
    alert_json: bytes


class RecentAlertCache:
    """Consumes the alerts topic only while `get_alerts` is being called, so that an unused cache costs nothing."""

    def __init__(self, cluster: KafkaCluster) -> None:
        self._cluster = cluster
        self._cached_alerts: list[_CachedAlert] = []  # replaced, never mutated, so readers need no lock
        self._last_request_time = 0.0
        self._reader_lock = threading.Lock()  # held while the reader thread runs
        self._caught_up_event = threading.Event()

    def get_alerts(self) -> list[bytes]:
        """Return each alert's JSON, oldest first. The first call after an idle period waits for the initial read."""
        self._last_request_time = time.monotonic()
        if self._reader_lock.acquire(blocking=False):
            threading.Thread(target=self._run_reader, name="recent-alerts", daemon=True).start()
        self._caught_up_event.wait(_INITIAL_READ_TIMEOUT_SECONDS)
        return [cached.alert_json for cached in self._cached_alerts]

    def _run_reader(self) -> None:
        try:
            self._consume_until_idle()
        except WirescreenError as error:
            log.warning("cannot read recent alerts for the web page: %s", error)
            self._caught_up_event.set()
            time.sleep(_ERROR_BACKOFF_SECONDS)
        finally:
            self._caught_up_event.clear()
            self._cached_alerts = []
            self._reader_lock.release()

    def _consume_until_idle(self) -> None:
        topic = self._cluster.topics.alerts
        offset_ranges = resolve_offset_ranges(self._cluster, topic)
        # Transaction markers occupy up to half of the offsets.
        assignment = [
            TopicPartition(topic, partition, max(offsets.start, offsets.stop - 2 * _MAX_ALERT_COUNT))
            for partition, offsets in offset_ranges.items()
        ]
        with (
            closing(create_standalone_consumer(self._cluster)) as consumer,
            self._cluster.client_factory.translate_errors(f"read {topic}"),
        ):
            consumer.assign(assignment)
            lagging_partitions = set(offset_ranges)
            while time.monotonic() - self._last_request_time < _IDLE_TIMEOUT_SECONDS:
                messages = consume_messages(consumer, _MAX_CONSUME_COUNT, _POLL_TIMEOUT_SECONDS)
                self._cache_alerts(messages)
                check_consumer_errors(self._cluster, topic, messages)
                # Any remaining error event is the end of a partition.
                lagging_partitions -= {message.partition() for message in messages if message.error()}
                if not lagging_partitions:
                    self._caught_up_event.set()

    def _cache_alerts(self, messages: list[ConsumedMessage]) -> None:
        new_alerts = [
            _CachedAlert(message.timestamp()[1], value)
            for message in messages
            if not message.error() and (value := message.value())
        ]
        alerts = sorted(self._cached_alerts + new_alerts, key=lambda cached: cached.timestamp_ms)[-_MAX_ALERT_COUNT:]
        excess_bytes = sum(len(cached.alert_json) for cached in alerts) - _MAX_TOTAL_BYTES
        while excess_bytes > 0:
            excess_bytes -= len(alerts.pop(0).alert_json)
        self._cached_alerts = alerts
