"""Tracks the event time of the input partitions. State expires when the watermark passes its expiry time."""

from collections.abc import Mapping

MIN_WATERMARK_MS = -(2**62)  # the initial watermark, at which nothing expires

_MIN_SAMPLE_SIZE = 50
_MAX_CLOCK_STEP_SECONDS = 5.0
_IDLE_TIMEOUT_SECONDS = 900.0


class EventTimeEstimator:
    """Estimates one partition's event time as the first decile of its recent timestamps, which ignores outliers."""

    def __init__(self) -> None:
        self._sample_ms: list[int] = []
        self._estimate_ms = MIN_WATERMARK_MS

    def update_estimate(self, timestamps_ms: list[int]) -> int:
        """Add the `timestamps_ms` of a batch, which must not be empty, and return the estimate."""
        self._sample_ms += timestamps_ms
        if len(self._sample_ms) >= _MIN_SAMPLE_SIZE:
            self._estimate_ms = sorted(self._sample_ms)[len(self._sample_ms) // 10]
            self._sample_ms = []
        return min(self._estimate_ms, max(timestamps_ms))  # a retried batch may be shorter than its first attempt


class WatermarkTracker:
    """Tracks the minimum event time of the partitions. One that is idle for 15 minutes of traffic is ignored."""

    def __init__(self) -> None:
        self._last_reports: dict[int, tuple[int, float]] = {}  # by partition: event time, `_active_seconds` at report
        self._active_seconds = 0.0  # advances only with traffic, so that a global pause makes no partition idle
        self._last_clock_seconds: float | None = None

    def update(self, event_times_ms: Mapping[int, int], partition_count: int, clock_seconds: float) -> int:
        """Record the `event_times_ms` of some partitions at the monotonic `clock_seconds`, and return the watermark."""
        if self._last_clock_seconds is not None:
            self._active_seconds += min(clock_seconds - self._last_clock_seconds, _MAX_CLOCK_STEP_SECONDS)
        self._last_clock_seconds = clock_seconds
        for partition, event_time_ms in event_times_ms.items():
            self._last_reports[partition] = (event_time_ms, self._active_seconds)
        reports = dict.fromkeys(range(partition_count), (MIN_WATERMARK_MS, 0.0)) | self._last_reports
        active_event_times_ms = (
            event_time_ms
            for event_time_ms, reported_at_seconds in reports.values()
            if self._active_seconds - reported_at_seconds < _IDLE_TIMEOUT_SECONDS
        )
        return min(active_event_times_ms, default=MIN_WATERMARK_MS)
