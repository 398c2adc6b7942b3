"""Measures the CPU time, latency and memory of processes that read one Kafka topic and write another."""

import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

import psutil
from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from benchmarks.interface_timing import get_process_cpu_seconds
from benchmarks.workload import WATCHLIST_FLAGS
from support.external_tools import fetch_text
from support.kafka_broker import SILENT_CLIENT_PROPERTIES, find_free_ports, wait_until
from wirescreen.kafka.client_factory import CONSUMER_DEFAULTS

_TIMEOUT_SECONDS = 300
_IDLE_SAMPLE_INTERVAL_SECONDS = 0.5
_MAX_IDLE_CPU_SECONDS = 0.05  # per process and sample interval


class StreamBenchmark:
    """A new input topic, its `.enriched` output topic, and the processes under test."""

    def __init__(self, brokers: str, partition_count: int, exit_stack: ExitStack) -> None:
        self._brokers = brokers
        self._topic = f"bench-{uuid.uuid4().hex[:8]}"
        self._exit_stack = exit_stack
        self._processes: list[psutil.Popen] = []
        self._worker_addresses: list[str] = []
        client_config = SILENT_CLIENT_PROPERTIES | {"bootstrap.servers": brokers}
        output_topic = f"{self._topic}.enriched"
        admin = AdminClient(client_config)
        new_topics = [NewTopic(name, partition_count) for name in (self._topic, output_topic)]
        for future in admin.create_topics(new_topics).values():
            future.result()
        wait_until(lambda: output_topic in admin.list_topics(timeout=30).topics, "the topics")
        self._producer = Producer(client_config | {"linger.ms": 1, "queue.buffering.max.messages": 0})
        self._consumer = Consumer(CONSUMER_DEFAULTS | client_config | {"group.id": "bench"})
        exit_stack.enter_context(closing(self._consumer))
        self._consumer.assign(
            [TopicPartition(output_topic, partition, OFFSET_BEGINNING) for partition in range(partition_count)]
        )

    def start_baseline(self, module_name: str) -> None:
        """Start the module `benchmarks.baselines.{module_name}`."""
        self._start_process(f"benchmarks.baselines.{module_name}", self._brokers, self._topic)

    def start_worker(self, *additional_lists: str) -> None:
        """Start a worker with the default settings, the benchmark's lists and `additional_lists`."""
        address = f"127.0.0.1:{find_free_ports(1)[0]}"
        flags = ["--brokers", self._brokers, "--topic", self._topic, "--group", self._topic, "--http", address]
        flags += WATCHLIST_FLAGS
        for list_spec in additional_lists:
            flags += ["--list", list_spec]
        self._start_process("wirescreen", "run", *flags)
        self._worker_addresses.append(address)

    def wait_for_workers(self) -> None:
        """Wait until every worker has joined the consumer group."""
        wait_until(
            lambda: all(fetch_text(f"http://{address}/readyz") for address in self._worker_addresses),
            "the workers",
            _TIMEOUT_SECONDS,
        )

    def send_and_wait(self, messages: Sequence[bytes]) -> None:
        """Send all `messages` without rate limiting, and wait for their results."""
        for index, message in enumerate(messages):
            self._producer.produce(self._topic, message, b"%d" % index)
        self._producer.flush()
        pending_count = len(messages)
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while pending_count > 0:
            self._check_processes(deadline)
            pending_count -= len(self._consumer.consume(num_messages=5000, timeout=0.2))

    def measure_cpu_per_message(self, messages: Sequence[bytes]) -> float:
        """Return the CPU microseconds per message, summed over all threads of all processes."""
        start_cpu_seconds = self._read_cpu_seconds_when_idle()
        self.send_and_wait(messages)
        return (self._read_cpu_seconds_when_idle() - start_cpu_seconds) / len(messages) * 1e6

    def measure_latencies(self, messages: Sequence[bytes], messages_per_second: int) -> list[float]:
        """Return the milliseconds from each message's scheduled send time until its committed result is read."""
        start_time = time.monotonic()
        sent_count = 0
        latencies_ms: list[float] = []
        while len(latencies_ms) < len(messages):
            while sent_count < min((time.monotonic() - start_time) * messages_per_second, len(messages)):
                self._producer.produce(self._topic, messages[sent_count], b"%d" % sent_count)
                sent_count += 1
            results = self._consumer.consume(num_messages=1000, timeout=0.001)
            elapsed_seconds = time.monotonic() - start_time
            # A result's key is the index of its message, which gives the scheduled send time.
            latencies_ms += [(elapsed_seconds - int(result.key()) / messages_per_second) * 1e3 for result in results]
            self._check_processes(start_time + _TIMEOUT_SECONDS)
        return latencies_ms

    def get_max_resident_megabytes(self) -> float:
        """Return the resident memory of the largest process."""
        return max(process.memory_info().rss for process in self._processes) / 1e6

    def _start_process(self, module_name: str, *arguments: str) -> None:
        data_directory = self._exit_stack.enter_context(tempfile.TemporaryDirectory())
        environment = os.environ | {"WIRESCREEN_LOG_LEVEL": "warning", "FAUST_DATADIR": data_directory}
        command = [sys.executable, "-m", module_name, *arguments]
        process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        self._processes.append(self._exit_stack.enter_context(process))
        self._exit_stack.callback(lambda: process.poll() is None and process.kill())

    def _check_processes(self, deadline: float) -> None:
        for process in self._processes:
            if (exit_status := process.poll()) is not None:
                raise SystemExit(f"process {process.pid} under test exited with status {exit_status}")
        if time.monotonic() > deadline:
            raise SystemExit(f"timed out after {_TIMEOUT_SECONDS} s waiting for the results of topic {self._topic!r}")

    def _read_cpu_seconds_when_idle(self) -> float:
        """Return the total CPU time once all processes are idle: the behaviour agent runs on after the last result."""
        previous_seconds, current_seconds = -1.0, 0.0
        while current_seconds - previous_seconds > _MAX_IDLE_CPU_SECONDS * len(self._processes):
            time.sleep(_IDLE_SAMPLE_INTERVAL_SECONDS)
            previous_seconds = current_seconds
            current_seconds = sum(map(get_process_cpu_seconds, self._processes))
        return current_seconds


@contextmanager
def open_stream_benchmark(brokers: str, partition_count: int = 4) -> Iterator[StreamBenchmark]:
    """Yield a `StreamBenchmark`, and kill its processes on exit."""
    with ExitStack() as exit_stack:
        yield StreamBenchmark(brokers, partition_count, exit_stack)
