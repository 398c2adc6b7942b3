from datetime import UTC, datetime

import pytest

from wirescreen.worker.reconciliation import find_deleted_offsets

START_TIME = datetime(2027, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("requested_start", "resolved_range", "low_watermark", "expected_range"),
    [
        (None, range(40, 90), 40, None),
        (10, range(40, 90), 40, range(10, 40)),
        (40, range(40, 90), 40, None),
        (START_TIME, range(40, 90), 40, range(40)),
        (START_TIME, range(40, 40), 40, range(40)),
        (START_TIME, range(41, 90), 40, None),
        (START_TIME, range(90), 0, None),
    ],
)
def test_find_deleted_offsets_with_start_before_retention_reports_gap(
    requested_start, resolved_range, low_watermark, expected_range
):
    deleted_offsets = find_deleted_offsets(requested_start, {0: resolved_range}, {0: range(low_watermark, 90)})
    assert deleted_offsets.get(0) == expected_range
