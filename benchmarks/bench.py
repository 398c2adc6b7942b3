"""`make bench`: measures every speed target as a ratio within one run. Requires Java, Maven and ../shared."""

import argparse
import random
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

import yaml

from benchmarks.bar_chart import render_bar_chart
from benchmarks.interface_timing import (
    hash_results,
    measure_command,
    measure_cpu_per_payment,
    measure_http_cpu,
    write_payment_file,
)
from benchmarks.stream_timing import open_stream_benchmark
from benchmarks.workload import WATCHLIST_FLAGS, WATCHLIST_PATHS, PaymentWorkload
from support.kafka_broker import LocalKafkaCluster
from wirescreen import Screener
from wirescreen.rules.behaviour.offline_runner import OfflineBehaviourRunner

SECTIONS = ("worker", "latency", "scaling", "files", "calls", "growth")

_BATCH_SIZE = 1000
_LATENCY_PAYMENTS_PER_SECOND = 1000
# Message counts at --scale 1.
_THROUGHPUT_MESSAGE_COUNT = 100_000
_LATENCY_MESSAGE_COUNT = 30_000
_BROKER_WARM_UP_COUNT = 20_000
_WORKER_WARM_UP_COUNT = 5000
_WARM_UP_COUNT = 2000
_MIN_MESSAGE_COUNT = 1000

_MIN_TWO_JOB_SPEEDUP = 1.7
_WORKER_CHART_LABEL = "wirescreen, every feature on"
_TABLE_HEADER = (
    "| Measurement | Value | Baseline | Baseline value | Ratio | Maximum ratio | Status |\n" + "|---" * 7 + "|"
)


class BenchmarkRow(NamedTuple):
    """A measured value, its baseline, and the target for their ratio. `str` formats it as a Markdown table row."""

    label: str
    value: float
    baseline_label: str
    baseline_value: float
    unit: str
    max_ratio: float | None

    def __str__(self) -> str:
        ratio = self.value / self.baseline_value
        target = status = ""
        if self.max_ratio:
            target = f"{self.max_ratio:.3g}"
            status = "met" if ratio <= self.max_ratio else "**missed**"
        value, baseline_value = self._format_value(self.value), self._format_value(self.baseline_value)
        cells = (self.label, value, self.baseline_label, baseline_value, f"{ratio:.2f}", target, status)
        return f"| {' | '.join(cells)} |"

    def _format_value(self, value: float) -> str:
        decimal_places = 0 if value >= 20 else 2
        return f"{value:,.{decimal_places}f} {self.unit}"


class SpeedBenchmark:
    """For each name in `SECTIONS`, the method `measure_NAME` yields that section's rows."""

    def __init__(self, brokers: str, work_directory: Path, seed: int, scale: float) -> None:
        self._brokers = brokers
        self._work_directory = work_directory
        self._workload = PaymentWorkload(seed)
        self._scale = scale
        self.cpu_microseconds_by_label: dict[str, float] = {}  # per payment, for the chart

    def measure_worker(self) -> Iterator[BenchmarkRow]:
        messages = self._generate_scaled_messages(_THROUGHPUT_MESSAGE_COUNT)
        worker_cpu, megabytes = self._measure_worker_usage(messages)
        self.cpu_microseconds_by_label[_WORKER_CHART_LABEL] = worker_cpu
        # The slower baselines process only a fraction of the messages.
        for label, module_name, message_divisor, max_ratio in (
            ("Reference pipeline", "reference_pipeline", 10, 0.1),
            ("Stock Faust, copying", "stock_faust", 3, 1),
        ):
            with open_stream_benchmark(self._brokers) as stream:
                stream.start_baseline(module_name)
                stream.send_and_wait(self._generate_scaled_messages(_WARM_UP_COUNT))
                baseline_cpu = stream.measure_cpu_per_message(messages[: len(messages) // message_divisor])
            self.cpu_microseconds_by_label[label] = baseline_cpu
            yield BenchmarkRow("Worker, CPU per payment", worker_cpu, label, baseline_cpu, "µs", max_ratio)
        yield BenchmarkRow("Worker, memory", megabytes, "Limit", 500, "MB", 1)

    def measure_latency(self) -> Iterator[BenchmarkRow]:
        rate = _LATENCY_PAYMENTS_PER_SECOND
        with open_stream_benchmark(self._brokers) as stream:
            stream.start_baseline("copy_loop")
            stream.send_and_wait(self._generate_scaled_messages(_WARM_UP_COUNT))
            # This unreported run lets the broker's JVM compile its hot paths.
            stream.measure_latencies(self._generate_scaled_messages(_BROKER_WARM_UP_COUNT), rate)
            baseline_latencies = stream.measure_latencies(self._generate_scaled_messages(_LATENCY_MESSAGE_COUNT), rate)
        custom_list_path = self._work_directory / "custom.csv"
        custom_list_path.write_text("name\nBrindlewick Tooling Ltd\n")
        with open_stream_benchmark(self._brokers) as stream:
            stream.start_worker(str(custom_list_path))
            stream.send_and_wait(self._generate_scaled_messages(_WORKER_WARM_UP_COUNT))
            steady_latencies = stream.measure_latencies(self._generate_scaled_messages(_LATENCY_MESSAGE_COUNT), rate)
            updated_list = f"name\nBrindlewick Tooling Ltd\nHarrowgate Mills {random.getrandbits(32)} Ltd\n"
            messages = self._generate_scaled_messages(_LATENCY_MESSAGE_COUNT)
            threading.Timer(1, custom_list_path.write_text, [updated_list]).start()
            reload_latencies = stream.measure_latencies(messages, rate)
        for statistic, latencies, percentile, max_ratio in (
            ("median", steady_latencies, 50, None),
            ("p99", steady_latencies, 99, 1.5),
            ("p99 across a list reload", reload_latencies, 99, 1.5),
        ):
            yield BenchmarkRow(
                f"Latency at {rate:,} payments/s, {statistic}",
                _compute_percentile(latencies, percentile),
                "Transactional copy loop",
                _compute_percentile(baseline_latencies, percentile),
                "ms",
                max_ratio,
            )

    def measure_scaling(self) -> Iterator[BenchmarkRow]:
        single_worker_cpu = self._get_single_worker_cpu()
        for worker_count, partition_count in ((1, 24), (2, 8), (4, 24)):
            messages = self._generate_scaled_messages(_THROUGHPUT_MESSAGE_COUNT)
            worker_cpu, _ = self._measure_worker_usage(messages, worker_count, partition_count)
            label = f"CPU per payment, {worker_count} worker(s) on {partition_count} partitions"
            yield BenchmarkRow(label, worker_cpu, "1 worker on 4 partitions", single_worker_cpu, "µs", None)

    def measure_files(self) -> Iterator[BenchmarkRow]:
        payment_count = int(1_000_000 * self._scale)
        small_path, large_path = self._work_directory / "small.jsonl", self._work_directory / "large.jsonl"
        results_path = self._work_directory / "results.jsonl"
        write_payment_file(small_path, self._workload, payment_count // 10)
        write_payment_file(large_path, self._workload, payment_count)
        small_run = measure_command("screen", str(small_path), *WATCHLIST_FLAGS)
        large_runs, result_hashes = [], set()
        for job_count in ("1", "2"):
            arguments = ("screen", str(large_path), "--jobs", job_count, *WATCHLIST_FLAGS)
            large_runs.append(measure_command(*arguments, output_path=results_path))
            result_hashes.add(hash_results(results_path))
            results_path.unlink()  # the file is large
        if len(result_hashes) > 1:
            raise SystemExit("the output of --jobs 2 differs from that of --jobs 1")
        serial_run, parallel_run = large_runs
        screen_cpu = serial_run.cpu_seconds / payment_count * 1e6
        self.cpu_microseconds_by_label["wirescreen screen, on a file"] = screen_cpu
        label = f"`screen`, {payment_count:,} lines"
        yield BenchmarkRow(f"{label}, CPU per payment", screen_cpu, "Worker", self._get_single_worker_cpu(), "µs", 1)
        yield BenchmarkRow(
            f"{label}, memory", serial_run.peak_megabytes, "A tenth of the lines", small_run.peak_megabytes, "MB", 1.1
        )
        yield BenchmarkRow(
            f"{label}, elapsed time with `--jobs 2`",
            parallel_run.elapsed_seconds,
            "`--jobs 1`",
            serial_run.elapsed_seconds,
            "s",
            1 / _MIN_TWO_JOB_SPEEDUP,
        )

    def measure_calls(self) -> Iterator[BenchmarkRow]:
        screener, workload = self._create_warm_screener(), self._workload
        payment_count = int(20_000 * self._scale)
        batches = _split_into_batches(workload.generate_payments(payment_count))
        batch_cpu = measure_cpu_per_payment(screener.screen_batch, batches, payment_count)
        single_cpu = measure_cpu_per_payment(screener.screen, workload.generate_payments(payment_count), payment_count)
        yield BenchmarkRow("Library, one payment", single_cpu, f"In a batch of {_BATCH_SIZE:,}", batch_cpu, "µs", 3)
        http_cpu, empty_handler_cpu = measure_http_cpu(workload, payment_count)
        http_budget = single_cpu + 2 * empty_handler_cpu
        yield BenchmarkRow(
            "HTTP, one payment", http_cpu, "Library call plus twice an empty handler", http_budget, "µs", 1
        )
        text_runs = [measure_command("screen", "--text", workload.generate_text(), *WATCHLIST_FLAGS) for _ in range(4)]
        slowest_seconds = max(run.elapsed_seconds for run in text_runs[1:])
        yield BenchmarkRow("`screen --text`, after the first run", slowest_seconds, "Limit", 2, "s", 1)
        yield BenchmarkRow("`--help`", measure_command("--help").elapsed_seconds, "Limit", 0.5, "s", 1)

    def measure_growth(self) -> Iterator[BenchmarkRow]:
        payment_count = int(10_000 * self._scale)
        screener = self._create_warm_screener()
        baseline_cpu = self._measure_text_cpu(screener, payment_count)
        long_text_cpu = self._measure_text_cpu(screener, payment_count, texts_per_payment=10)
        yield BenchmarkRow("Ten times the text length", long_text_cpu, "A text-only payment", baseline_cpu, "µs", 10)

        rule_document = yaml.safe_load(screener.policy.current.rules.files[0].read_text())
        rule_document["rules"] += [
            rule | {"id": f"{rule['id']}-{copy_index}"} for copy_index in range(9) for rule in rule_document["rules"]
        ]
        rules_path = self._work_directory / "rules.yaml"
        rules_path.write_text(yaml.safe_dump(rule_document))
        many_rules_cpu = self._measure_text_cpu(self._create_warm_screener(rules_path), payment_count)
        yield BenchmarkRow("Ten times the rules", many_rules_cpu, "A text-only payment", baseline_cpu, "µs", 10)

        few_accounts_cpu = self._measure_behaviour_cpu(screener, payment_count)
        many_accounts_cpu = self._measure_behaviour_cpu(screener, 10 * payment_count)
        yield BenchmarkRow(
            "Behaviour rules, ten times the accounts",
            many_accounts_cpu,
            f"{2 * payment_count:,} accounts",
            few_accounts_cpu,
            "µs",
            None,
        )

    def _generate_scaled_messages(self, unscaled_count: int) -> list[bytes]:
        return self._workload.generate_messages(max(int(unscaled_count * self._scale), _MIN_MESSAGE_COUNT))

    def _create_warm_screener(self, rules_path: Path | None = None) -> Screener:
        screener = Screener(lists=WATCHLIST_PATHS, rules=rules_path)
        screener.screen_batch(self._workload.generate_payments(_WARM_UP_COUNT))
        return screener

    def _measure_worker_usage(
        self, messages: list[bytes], worker_count: int = 1, partition_count: int = 4
    ) -> tuple[float, float]:
        """Return the CPU microseconds per message, and the resident megabytes of the largest worker."""
        with open_stream_benchmark(self._brokers, partition_count) as stream:
            for _ in range(worker_count):
                stream.start_worker()
            stream.wait_for_workers()
            stream.send_and_wait(self._generate_scaled_messages(_WORKER_WARM_UP_COUNT * worker_count))
            return stream.measure_cpu_per_message(messages), stream.get_max_resident_megabytes()

    def _get_single_worker_cpu(self) -> float:
        """Return the `worker` section's CPU figure, or measure it if that section has not run."""
        if _WORKER_CHART_LABEL in self.cpu_microseconds_by_label:
            return self.cpu_microseconds_by_label[_WORKER_CHART_LABEL]
        worker_cpu, _ = self._measure_worker_usage(self._generate_scaled_messages(_THROUGHPUT_MESSAGE_COUNT))
        return worker_cpu

    def _measure_text_cpu(self, screener: Screener, payment_count: int, texts_per_payment: int = 1) -> float:
        payments = [
            {"text": " ".join(self._workload.generate_text() for _ in range(texts_per_payment))}
            for _ in range(payment_count)
        ]
        return measure_cpu_per_payment(screener.screen_batch, _split_into_batches(payments), payment_count)

    def _measure_behaviour_cpu(self, screener: Screener, payment_count: int) -> float:
        """Return the CPU microseconds per payment of the behaviour rules, excluding screening."""
        replay_runner = OfflineBehaviourRunner(screener.policy.current.rules.behaviour)
        cpu_microseconds = 0.0
        for payments in _split_into_batches(self._workload.generate_payments(payment_count)):
            records = [screener.reader.read_object(payment) for payment in payments]
            calls = [(records, screener.screen_records(records))]
            cpu_microseconds += measure_cpu_per_payment(
                lambda arguments: replay_runner.process_batch(*arguments), calls, payment_count
            )
        return cpu_microseconds


def _compute_percentile(values: list[float], percentile: int) -> float:
    return quantiles(values, n=100)[percentile - 1]


def _split_into_batches(payments: list[dict]) -> list[list[dict]]:
    return [payments[start : start + _BATCH_SIZE] for start in range(0, len(payments), _BATCH_SIZE)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="random by default")
    parser.add_argument("--scale", type=float, default=1, help="a multiplier for the payment counts, such as 0.1")
    parser.add_argument("--chart", type=Path, help="write a chart of the CPU figures to this SVG file")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as directory,
        LocalKafkaCluster(Path(directory, "kafka"), jvm_options=("-Xmx1g",)) as kafka,
    ):
        benchmark = SpeedBenchmark(kafka.bootstrap_servers, Path(directory), arguments.seed, arguments.scale)
        print(f"Seed {arguments.seed}\n\n{_TABLE_HEADER}")
        for section in arguments.only:
            for row in getattr(benchmark, f"measure_{section}")():
                print(row, flush=True)
    if arguments.chart:
        chart = render_bar_chart("CPU per payment, in microseconds", benchmark.cpu_microseconds_by_label)
        arguments.chart.write_text(chart)


if __name__ == "__main__":
    main()
