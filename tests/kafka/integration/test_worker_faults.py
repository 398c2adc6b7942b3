"""Every payment has exactly one outcome while workers are killed, frozen, added and removed."""

import random
import signal
import time

import pytest

from support.fault_injection import FAULT_LOG_MARKER, POISON_TEXT
from support.kafka_broker import wait_until
from tests.kafka.integration.payment_factories import generate_realistic_payments

pytestmark = pytest.mark.kafka


def test_worker_killed_three_times_screens_100_000_payments_once(harness, shared):
    harness.lists = shared / "lists" / "ofac_sdn"
    harness.payments = generate_realistic_payments(shared)
    harness.create_topic()
    for _ in range(10):
        harness.send_generated_payments(10_000)
        harness.producer.flush()
    for _ in range(3):
        worker = harness.start_worker("--instance", "a").wait_for_payments(5000)
        time.sleep(random.uniform(0, 0.3))
        worker.kill()
    assert sum(harness.fetch_committed_offsets().values()) < 100_000
    harness.start_worker("--instance", "a")
    report = harness.assert_exactly_once()
    assert report.result_count == 100_000
    assert report.alert_count > 500


def test_worker_killed_at_each_commit_step_screens_once(harness):
    harness.create_topic().send_generated_payments(3000)
    for step in ("produced", "offsets-sent", "committing", "committed"):
        worker = harness.start_worker("--instance", "a", fault=f"kill:{step}", worker_batch_records=100)
        assert worker.process.wait(120) == -signal.SIGKILL
    harness.start_worker("--instance", "a")
    assert harness.assert_exactly_once().alert_count


def test_group_with_workers_joining_stopping_and_killed_screens_once(harness):
    harness.create_topic(partition_count=6)
    with harness.generate_load():
        static_members = [harness.start_worker("--instance", name) for name in "ab"]
        for worker in static_members:
            worker.wait_for_payments()
        dynamic_member = harness.start_worker().wait_for_payments()
        static_members[1].stop()  # a static member keeps its partitions until its session expires
        wait_until(lambda: dynamic_member.get_partition_count() == 3, "a balanced assignment")
        time.sleep(random.uniform(0, 0.3))
        dynamic_member.kill()
        wait_until(lambda: static_members[0].get_partition_count() == 6, "the assignment of every partition")
    harness.assert_exactly_once()


@pytest.mark.parametrize(
    ("step", "transaction_timeout_ms"),
    [("produced", 60_000), ("offsets-sent", 3000)],  # fenced by the group, or by the transaction timeout
)
def test_frozen_worker_resumed_after_rebalance_aborts_its_batch(harness, step, transaction_timeout_ms):
    harness.create_topic()
    with harness.generate_load():
        frozen_worker = harness.start_worker(
            fault=f"freeze:{step}", kafka_transaction_timeout_ms=transaction_timeout_ms
        )
        wait_until(lambda: FAULT_LOG_MARKER in frozen_worker.read_log(), "the worker to freeze")
        other_worker = harness.start_worker().wait_for_payments(100)
        frozen_worker.process.send_signal(signal.SIGCONT)
        frozen_worker.wait_for_payments(100)
        assert frozen_worker.get_metric("transactions_total", agent="screening", outcome="aborted")
    harness.assert_exactly_once()
    assert other_worker.is_running()


def test_worker_after_transaction_timeout_continues(harness):
    harness.create_topic(partition_count=1).send_generated_payments(500)
    worker = harness.start_worker(fault="freeze:offsets-sent", worker_batch_records=50, kafka_session_timeout_ms=60_000)
    wait_until(lambda: FAULT_LOG_MARKER in worker.read_log(), "the worker to freeze")
    assert len(harness.read_topic(".enriched")) < 500  # blocks until the broker aborts the open transaction
    worker.process.send_signal(signal.SIGCONT)
    harness.assert_exactly_once()


def test_two_workers_with_default_settings_share_host(harness):
    harness.create_topic()
    with harness.generate_load():
        workers = [harness.start_worker(use_defaults=True) for _ in range(2)]
        for worker in workers:
            worker.wait_until_ready()
        for worker in workers:
            worker.wait_for_payments(100)
    harness.assert_exactly_once()
    assert any("is in use; serving HTTP on a free port" in worker.read_log() for worker in workers)


def test_worker_with_duplicate_instance_name_stops_first_worker(harness):
    harness.create_topic()
    with harness.generate_load():
        first_worker = harness.start_worker("--instance", "a").wait_for_payments()
        harness.start_worker("--instance", "a")
        assert first_worker.process.wait(120) == 2
    assert "same `--instance`" in first_worker.read_log()
    harness.assert_exactly_once()


def test_worker_on_sigterm_commits_and_exits_within_timeout(harness):
    harness.create_topic()
    with harness.generate_load(2000):
        worker = harness.start_worker().wait_for_payments(500)
        worker.stop()
    assert '"stopped"' in worker.read_log()
    assert len(harness.read_topic(".enriched")) == sum(harness.fetch_committed_offsets().values()) >= 500
    harness.start_worker()
    harness.assert_exactly_once()


def test_worker_with_error_on_every_payment_exits_without_dead_letters(harness):
    harness.create_topic(partition_count=1).send_generated_payments(50)
    harness.send_payment({"text": POISON_TEXT})
    harness.send_generated_payments(500)
    worker = harness.start_worker(fault="broken")
    assert worker.process.wait(120) == 2
    assert "built-in payment" in worker.read_log().splitlines()[-1]
    assert not harness.read_topic(".dlq")
    harness.start_worker()
    harness.assert_exactly_once()
