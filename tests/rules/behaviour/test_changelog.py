"""Tests persistence and expiry of behaviour state, with the worker's activity producer and no broker."""

import random

import msgspec
import pytest

from support.fake_kafka import FAKE_HASH_KEY
from tests.rules.behaviour.state_partition import ARRIVAL_TIME_MS, SAMPLES_DIRECTORY, InMemoryStatePartition
from tests.rules.factories import VERSIONS, build_transfer, detect_episodes
from wirescreen.errors import ConfigError
from wirescreen.rules.behaviour.account_state import AccountHistory, decode_history, encode_msgpack
from wirescreen.rules.behaviour.changelog import BehaviourChangelog
from wirescreen.rules.behaviour.state_records import ActivityBatch, ChangelogPage, decode_state_record
from wirescreen.rules.behaviour.watermark import MIN_WATERMARK_MS, WatermarkTracker


def test_restore_at_random_batches_gives_same_state_and_alerts_as_offline_runner(default_rules):
    rng = random.Random(1)
    payments = [
        build_transfer(
            f"p{index}",
            index / 5 + rng.uniform(-40, 0),
            rng.choice([40, 2000, 9500]),
            *map(str, rng.sample(range(1, 12), 2)),
        )
        for index in range(3000)
    ]
    state = InMemoryStatePartition(default_rules)
    for start in range(0, len(payments), 20):
        state.send_batch(payments[start : start + 20])
        if rng.random() < 0.1:
            histories_before = state.changelog.detector.encoded_histories
            state.restore_from_log(compacted=rng.random() < 0.5)
            assert state.changelog.detector.encoded_histories == histories_before
    assert len(state.alerts) > 50
    assert state.alerts == detect_episodes(default_rules, payments)


@pytest.mark.parametrize("compacted", [True, False])
def test_changelog_old_accounts_expire_from_state_and_pages(default_rules, compacted):
    state = InMemoryStatePartition(default_rules)
    state.send_background_traffic(range(0, 40 * 24, 6))
    unexpired_count = 50 * 72 // 6
    assert unexpired_count <= len(state.changelog.detector.encoded_histories) < 2 * unexpired_count
    histories_before = state.changelog.detector.encoded_histories
    state.restore_from_log(compacted)
    assert state.changelog.detector.encoded_histories == histories_before
    old_page_keys = set(state.compacted_pages)
    state.send_background_traffic(range(40 * 24, 50 * 24, 6))
    assert old_page_keys.isdisjoint(state.compacted_pages)


def test_restore_more_often_than_sweep_cycle_still_evicts_expired_accounts(default_rules):
    state = InMemoryStatePartition(default_rules)
    for hour in range(0, 12 * 24, 6):
        state.send_background_traffic([hour])
        state.restore_from_log()
    assert len(state.changelog.detector.encoded_histories) < 2 * 50 * 72 // 6


def test_restore_format_1_account_without_snapshot_in_a_cycle_is_evicted():
    changelog = BehaviourChangelog(b"")
    history = encode_msgpack(AccountHistory())
    for cycle, snapshots in enumerate([{b"expired": history, b"active": history}, {b"active": history}, {}]):
        changelog.restore_record(b"%d" % cycle, encode_msgpack({"format": 1, "round": cycle, "whole": snapshots}))
    assert list(changelog.detector.encoded_histories) == [b"active"]


def test_restore_at_any_sweep_position_loses_no_account(default_rules):
    rng, state = random.Random(2), InMemoryStatePartition(default_rules)
    for hour in range(0, 600, 3):
        state.send_batch(
            [
                build_transfer(f"{hour}-{index}", hour, 10, str(1 + rng.randrange(rng.choice([3, 900]))))
                for index in range(50)
            ]
        )
        if rng.random() < 0.15:
            histories_before = state.changelog.detector.encoded_histories
            state.restore_from_log(compacted=rng.random() < 0.5)
            assert state.changelog.detector.encoded_histories == histories_before


def test_changelog_high_volume_account_stays_bounded(default_rules):
    state = InMemoryStatePartition(default_rules)
    for batch in range(150):
        state.send_batch([build_transfer(f"{batch}-{index}", batch / 100, 1) for index in range(50)])
    histories_before = state.changelog.detector.encoded_histories
    assert sum(map(len, state.compacted_pages.values())) < 5 * 60_000
    state.restore_from_log()
    assert state.changelog.detector.encoded_histories == histories_before


def test_expiry_payment_48_hours_late_is_counted(default_rules):
    state = InMemoryStatePartition(default_rules)
    state.send_batch([build_transfer("a", 0), build_transfer("b", 0)])
    state.send_background_traffic([72] * 10)
    state.send_batch([build_transfer("c", 24)])
    assert [alert.payment_ids for alert in state.alerts] == [["a", "b", "c"]]


@pytest.mark.parametrize("has_reported", [True, False])
def test_expiry_one_partition_ahead_retains_state_for_other_partition(default_rules, has_reported):
    state = InMemoryStatePartition(default_rules, input_partition_count=2)
    state.send_background_traffic([0] * has_reported, partition=1)
    state.send_batch([build_transfer("a", 0), build_transfer("b", 1)])
    state.send_background_traffic(range(0, 30 * 24, 24))
    state.send_batch([build_transfer("c", 2)], partition=1)
    assert [alert.payment_ids for alert in state.alerts] == [["a", "b", "c"]]


def test_expiry_far_future_timestamps_evict_nothing(default_rules):
    state = InMemoryStatePartition(default_rules)
    state.send_batch([build_transfer("a", 0), build_transfer("b", 1)])
    for index in range(120):
        state.send_batch(
            [
                build_transfer(
                    f"outlier{index}", 600_000 if index % 10 == 0 else 1, 10, "111" if index == 0 else f"x{index}"
                )
            ]
        )
    state.send_batch([build_transfer("c", 2)])
    assert [alert.payment_ids for alert in state.alerts] == [["a", "b", "c"]]
    assert (
        max(
            decode_history(encoded_history).expires_at_ms
            for encoded_history in state.changelog.detector.encoded_histories.values()
        )
        < 2 * ARRIVAL_TIME_MS
    )


def test_watermark_idle_partition_is_ignored_only_after_active_timeout():
    tracker = WatermarkTracker()
    assert tracker.update({0: 100}, 2, 0) == MIN_WATERMARK_MS
    assert tracker.update({1: 50}, 2, 1) == 50
    assert tracker.update({0: 200}, 2, 50_000) == 50
    assert [tracker.update({0: 300}, 2, 50_000 + second) for second in range(1000)][800::199] == [50, 300]


def test_restore_stored_format_1_samples_raises_alert(default_rules):
    changelog = BehaviourChangelog(FAKE_HASH_KEY)
    changelog.restore_record(b"0", (SAMPLES_DIRECTORY / "page-1.msgpack").read_bytes())
    activity_batch = decode_state_record((SAMPLES_DIRECTORY / "parcel-1.msgpack").read_bytes(), ActivityBatch)
    (alert,) = changelog.add_batch(activity_batch, default_rules.behaviour, VERSIONS)
    assert alert.payment_ids == ["a", "b", "c"]


def test_restore_stored_history_is_extended_by_new_activities(default_rules):
    state = InMemoryStatePartition(default_rules)
    state.changelog_records.append((b"0", (SAMPLES_DIRECTORY / "page-1.msgpack").read_bytes()))
    state.restore_from_log()
    state.send_batch([build_transfer("b", 1), build_transfer("c", 2)])
    assert [alert.payment_ids for alert in state.alerts] == [["a", "b", "c"]]


@pytest.mark.parametrize(
    ("value", "expected_message"), [(msgspec.msgpack.encode({"format": 3}), "format 3"), (b"{}", "not behav")]
)
def test_restore_unsupported_record_raises_config_error(value, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        BehaviourChangelog(FAKE_HASH_KEY).restore_record(b"0", value)


def test_changelog_page_stored_sample_reencodes_with_same_keys_and_histories():
    stored_page = (SAMPLES_DIRECTORY / "page-1.msgpack").read_bytes()
    page = decode_state_record(stored_page, ChangelogPage)
    default_fields = {"round": 0, "evicted": [], "key_fingerprint": b"", "rule_bits": {}}
    assert msgspec.msgpack.decode(encode_msgpack(page)) == msgspec.msgpack.decode(stored_page) | default_fields
    assert page.snapshots
    assert all(encode_msgpack(decode_history(snapshot)) == snapshot for snapshot in page.snapshots.values())
