"""Counts and timings of the payments that the demo sends, and of the records that it reads from the output topics."""

import time
from collections import Counter, deque
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from wirescreen.events import Alert, Decision
from wirescreen.kafka.topic_names import TopicNames

_WINDOW_SECONDS = 3.0
_MAX_RECENT_ALERTS = 30


class WindowPerformance(NamedTuple):
    """Throughput and latency over the sliding window."""

    results_per_second: float
    median_latency_seconds: float
    p99_latency_seconds: float


class _ResultSummary(msgspec.Struct):
    """The fields of a result that the demo decodes."""

    id: str
    decision: Decision


class _LatencySample(NamedTuple):
    read_time: float
    latency_seconds: float


class DemoStatistics:
    """Counts outcomes, and measures the latency from sending each payment to reading its result."""

    def __init__(self, topics: TopicNames) -> None:
        self.sent_count = 0
        self.dead_letter_count = 0
        self.decision_counts: Counter[str] = Counter()
        self.alert_counts: Counter[str] = Counter()  # by alert kind
        self.recent_alerts: deque[Alert] = deque(maxlen=_MAX_RECENT_ALERTS)  # newest first
        self._topics = topics
        self._send_time_by_id: dict[str, float] = {}
        self._latency_samples: deque[_LatencySample] = deque()

    @property
    def pending_count(self) -> int:
        """The number of sent payments that have neither a result nor a dead letter."""
        return self.sent_count - self.decision_counts.total() - self.dead_letter_count

    @property
    def is_complete(self) -> bool:
        """Whether every payment has an outcome, and every result that is not clear has an alert."""
        expected_alert_count = self.decision_counts.total() - self.decision_counts["clear"]
        return self.pending_count <= 0 and self.alert_counts["payment"] >= expected_alert_count

    def record_sent_payments(self, payment_ids: list[str]) -> None:
        """Count `payment_ids` as sent at the current time."""
        self.sent_count += len(payment_ids)
        self._send_time_by_id |= dict.fromkeys(payment_ids, time.monotonic())

    def record_outputs(self, outputs: Iterable[tuple[str, bytes]]) -> None:
        """Count `outputs`, which are (topic, record value) pairs."""
        now = time.monotonic()
        for topic, value in outputs:
            if topic == self._topics.enriched:
                result = msgspec.json.decode(value, type=_ResultSummary)
                self.decision_counts[result.decision] += 1
                send_time = self._send_time_by_id.pop(result.id, now)
                self._latency_samples.append(_LatencySample(now, now - send_time))
            elif topic == self._topics.alerts:
                alert = msgspec.json.decode(value, type=Alert)
                self.recent_alerts.appendleft(alert)
                self.alert_counts[alert.kind] += 1
            else:
                self.dead_letter_count += 1
        while self._latency_samples and self._latency_samples[0].read_time < now - _WINDOW_SECONDS:
            self._latency_samples.popleft()

    def compute_performance(self) -> WindowPerformance:
        """Return the throughput and latency of the last `_WINDOW_SECONDS`, or zeros if no result was read."""
        if not self._latency_samples:
            return WindowPerformance(0, 0, 0)
        latencies = sorted(sample.latency_seconds for sample in self._latency_samples)
        elapsed_seconds = max(time.monotonic() - self._latency_samples[0].read_time, 1)
        return WindowPerformance(
            results_per_second=len(latencies) / elapsed_seconds,
            median_latency_seconds=latencies[len(latencies) // 2],
            p99_latency_seconds=latencies[len(latencies) * 99 // 100],
        )
