"""The detection rates of the default behaviour rules on a synthetic month, and the CPU and memory cost of their state.

python -m benchmarks.behaviour [month] [accounts] [flood] [--size 1000000] [--seed 1] [--rules FILE]
"""

import argparse
import gc
import resource
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from time import process_time

from msgspec.structs import replace

from benchmarks.synthetic_traffic import HARD_NEGATIVE_KINDS, MONTH_START, SCHEME_PATTERNS, SyntheticMonth
from support.fake_kafka import FAKE_HASH_KEY, FakeKafkaCluster
from wirescreen import Payment, Screener
from wirescreen.config.settings import Settings, WorkerSettings
from wirescreen.events import Alert, Party, Record, Result, Source
from wirescreen.rules.behaviour.changelog import BehaviourChangelog
from wirescreen.rules.behaviour.state_records import ActivityBatch, decode_state_record
from wirescreen.rules.behaviour.watermark import WatermarkTracker
from wirescreen.worker.behaviour_handler import ActivityRouter

_PARTITION_COUNT = 4
_BATCH_SIZE = 1000
_ACCOUNT_STRIDE = 7919  # a prime, so that the creditors are a permutation of the accounts
_ACTIVE_PERIOD_SECONDS = 80_000  # the time span of a scenario's payments: less than a day
_FLOOD_CREDITOR_COUNT = 1000


class InProcessBehaviourPipeline:
    """The worker's activity producer and behaviour detector, exchanging encoded records without a broker.

    If `changelog_directory` is given, each page that the compacted topic would hold is stored there as a file.
    """

    def __init__(self, screener: Screener, changelog_directory: Path | None = None) -> None:
        cluster = FakeKafkaCluster(Settings(worker=WorkerSettings(state_partitions=_PARTITION_COUNT)))
        self._screener = screener
        self._changelog_directory = changelog_directory
        self._activity_router = ActivityRouter(screener, cluster)
        self._watermarks = [WatermarkTracker() for _ in range(_PARTITION_COUNT)]
        self._changelogs = [BehaviourChangelog(FAKE_HASH_KEY) for _ in range(_PARTITION_COUNT)]
        self._cpu_seconds = 0.0
        self.alerts: list[Alert] = []
        self.payment_count = 0

    def process_batch(self, records: list[Record], results: list[Result]) -> None:
        behaviour_rules, versions = self._screener.policy.current.rules.behaviour, results[0].versions
        start_time = process_time()
        changed_partitions = set()
        for output in self._activity_router.build_outputs(records, results, [0] * len(records)):
            activity_batch = decode_state_record(output.value, ActivityBatch)
            detector = self._changelogs[output.partition].detector
            self.alerts += self._changelogs[output.partition].add_batch(activity_batch, behaviour_rules, versions)
            watermark = self._watermarks[output.partition]
            detector.watermark = watermark.update(activity_batch.progress_ms, activity_batch.input_partition_count, 0)
            changed_partitions.add(output.partition)
        changed_pages = [
            (partition, key, page)
            for partition in changed_partitions
            for key, page in self._changelogs[partition].flush_changes()
        ]
        self._cpu_seconds += process_time() - start_time
        self.payment_count += len(records)
        if self._changelog_directory:
            for partition, key, page in changed_pages:
                page_path = self._changelog_directory / f"{key.decode()}.{partition}"
                if page is None:
                    page_path.unlink()
                else:
                    page_path.write_bytes(page)

    def restore_from_files(self) -> None:
        """Discard the state, and restore it from the changelog directory."""
        self._changelogs = [BehaviourChangelog(FAKE_HASH_KEY) for _ in range(_PARTITION_COUNT)]
        for page_path in sorted(self._changelog_directory.iterdir(), key=lambda path: int(path.stem)):
            partition = int(page_path.suffix.removeprefix("."))
            self._changelogs[partition].restore_record(page_path.stem.encode(), page_path.read_bytes())
        for changelog in self._changelogs:
            changelog.finish_restore()

    def format_cpu_cost(self) -> str:
        return f"{self._cpu_seconds / self.payment_count * 1e6:.1f} µs of CPU per payment"

    def iter_packed_histories(self) -> Iterator[bytes]:
        for changelog in self._changelogs:
            detector = changelog.detector
            yield from detector.encoded_histories.values()

    def count_accounts(self) -> int:
        return sum(1 for _ in self.iter_packed_histories())


def iter_record_batches(payments: Iterable[Payment]) -> Iterator[list[Record]]:
    records = (Record(payment, Source(offset=offset, index=0, count=1)) for offset, payment in enumerate(payments))
    while record_batch := list(islice(records, _BATCH_SIZE)):
        yield record_batch


def process_without_screening(
    screener: Screener, payments: Iterable[Payment], changelog_directory: Path | None = None
) -> InProcessBehaviourPipeline:
    """Evaluate only the behaviour rules. `payments` have no text, so screening would add nothing that they read."""
    pipeline = InProcessBehaviourPipeline(screener, changelog_directory)
    template_result = screener.screen({"text": "1"})
    for records in iter_record_batches(payments):
        results = [replace(template_result, id=record.payment.id, payment=record.payment) for record in records]
        pipeline.process_batch(records, results)
    return pipeline


def create_transfer(index: int, elapsed_seconds: float, debtor_number: int, creditor_number: int) -> Payment:
    return Payment(
        id=f"{index:032x}",
        time=MONTH_START + timedelta(seconds=elapsed_seconds),
        amount=Decimal(500 + index % 900),
        currency="USD",
        debtor=Party(account=f"{debtor_number:012}"),
        creditor=Party(account=f"{creditor_number:012}"),
    )


def get_peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6


def measure_detection_rates(screener: Screener, payment_count: int, seed: int) -> None:
    """Run a month through the whole pipeline, since the rules exempt payments by the purpose in their text."""
    month = SyntheticMonth(payment_count, seed)
    pipeline = InProcessBehaviourPipeline(screener)
    gc.freeze()
    for records in iter_record_batches(month.iter_payments()):
        pipeline.process_batch(records, screener.screen_records(records))
    rule_ids_by_account: dict[str, set[str]] = {}
    for alert in pipeline.alerts:
        rule_ids_by_account.setdefault((alert.debtor or alert.creditor).account, set()).add(alert.findings[0].rule)
    alert_count = len(pipeline.alerts)
    print(f"A month of {pipeline.payment_count:,} payments: {alert_count:,} alerts; {pipeline.format_cpu_cost()}")
    print_recall(month, rule_ids_by_account)
    print_false_positive_rates(month, rule_ids_by_account)


def print_recall(month: SyntheticMonth, rule_ids_by_account: dict[str, set[str]]) -> None:
    for label in (*SCHEME_PATTERNS, "all schemes"):
        is_detected = [
            pattern in rule_ids_by_account.get(account, ())
            for account, pattern in month.scheme_by_account.items()
            if label in (pattern, "all schemes")
        ]
        detected_count, scheme_count = sum(is_detected), len(is_detected)
        print(f"  {label:<30}{detected_count:>6,} of {scheme_count:>7,} {detected_count / scheme_count:>8.1%}")


def print_false_positive_rates(month: SyntheticMonth, rule_ids_by_account: dict[str, set[str]]) -> None:
    all_kinds = set(month.kind_by_account.values())
    ordinary_kinds = all_kinds - set(HARD_NEGATIVE_KINDS)
    kinds_by_label = {kind: {kind} for kind in [*sorted(ordinary_kinds), *HARD_NEGATIVE_KINDS]}
    kinds_by_label |= {"all but the last three": ordinary_kinds, "all legitimate": all_kinds}
    for label, kinds in kinds_by_label.items():
        accounts = [account for account, kind in month.kind_by_account.items() if kind in kinds]
        alerted_accounts = [account for account in accounts if account in rule_ids_by_account]
        rule_counts = Counter(rule_id for account in alerted_accounts for rule_id in rule_ids_by_account[account])
        rule_summary = ", ".join(f"{rule_id} {count}" for rule_id, count in rule_counts.most_common())
        rate = len(alerted_accounts) / (len(accounts) or 1)
        print(f"  {label:<30}{len(alerted_accounts):>6,} of {len(accounts):>7,} {rate:>8.3%}  {rule_summary}")


def measure_many_accounts(screener: Screener, account_count: int, seed: int) -> None:
    """Each account sends two payments and receives two within a day, so the state retains every account."""
    payments = (
        create_transfer(
            index,
            elapsed_seconds=index * _ACTIVE_PERIOD_SECONDS / (2 * account_count),
            debtor_number=1 + index % account_count,
            creditor_number=1 + (index * _ACCOUNT_STRIDE + seed + index // account_count) % account_count,
        )
        for index in range(2 * account_count)
    )
    print(f"Peak memory with no accounts: {get_peak_megabytes():,} MB")
    with tempfile.TemporaryDirectory() as directory:
        pipeline = process_without_screening(screener, payments, Path(directory))
        changelog_megabytes = sum(path.stat().st_size for path in Path(directory).iterdir()) // 10**6
        print(f"{pipeline.count_accounts():,} active accounts: {pipeline.format_cpu_cost()}")
        print(f"  peak process memory {get_peak_megabytes():,} MB; changelog size {changelog_megabytes:,} MB")
        start_time = process_time()
        pipeline.restore_from_files()
        cpu_seconds = process_time() - start_time
    print(f"  {pipeline.count_accounts():,} restored in {cpu_seconds:.1f} s of CPU; peak {get_peak_megabytes():,} MB")


def measure_single_busy_account(screener: Screener, payment_count: int, seed: int) -> None:
    """One account sends all of a day's payments, to a thousand creditors."""
    payments = (
        create_transfer(
            index,
            elapsed_seconds=index * _ACTIVE_PERIOD_SECONDS / payment_count,
            debtor_number=1,
            creditor_number=2 + (index + seed) % _FLOOD_CREDITOR_COUNT,
        )
        for index in range(payment_count)
    )
    pipeline = process_without_screening(screener, payments)
    print(f"One account with {payment_count:,} payments: {len(pipeline.alerts)} alerts; {pipeline.format_cpu_cost()}")
    print(f"  the largest history takes {max(map(len, pipeline.iter_packed_histories())) / 1024:,.0f} kB")


def main() -> None:
    # `accounts` runs first, because it reports the peak memory of the process.
    scenarios = {
        "accounts": measure_many_accounts,
        "flood": measure_single_busy_account,
        "month": measure_detection_rates,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", choices=list(scenarios))
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rules")
    arguments = parser.parse_args()
    screener = Screener(lists=["sample"], rules=arguments.rules)
    warm_up_payments = (create_transfer(index, index, 1, 2) for index in range(20))
    process_without_screening(screener, warm_up_payments)  # compiles the kernels
    for name, run_scenario in scenarios.items():
        if name in arguments.scenarios or not arguments.scenarios:
            run_scenario(screener, arguments.size, arguments.seed)


if __name__ == "__main__":
    main()
