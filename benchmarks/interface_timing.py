"""Measures the library, the command line and the HTTP API."""

import json
import os
import socket
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, NamedTuple

import psutil

from benchmarks.workload import WATCHLIST_PATHS, PaymentWorkload
from support.kafka_broker import find_free_ports, wait_until

_MEMORY_SAMPLE_INTERVAL_SECONDS = 0.02
_WRITE_CHUNK_SIZE = 10_000
_CONTENT_LENGTH_HEADER = b"Content-Length:"


class CommandUsage(NamedTuple):
    """The resource usage of one command."""

    elapsed_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure_cpu_per_payment[Input](
    function: Callable[[Input], object], inputs: Iterable[Input], payment_count: int
) -> float:
    """Call `function` on each of `inputs`, and return the CPU microseconds divided by `payment_count`."""
    start_time = time.process_time()
    for argument in inputs:
        function(argument)
    return (time.process_time() - start_time) / payment_count * 1e6


def measure_command(*arguments: str, output_path: Path = Path(os.devnull)) -> CommandUsage:
    """Run `wirescreen` with `arguments`. The peak memory is that of the parent process only."""
    command = [sys.executable, "-m", "wirescreen", *arguments]
    start_time, start_cpu_seconds = time.perf_counter(), _get_children_cpu_seconds()
    peak_bytes = 0
    with output_path.open("wb") as output_file, psutil.Popen(command, stdout=output_file) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak_bytes = max(peak_bytes, process.memory_info().rss)
            time.sleep(_MEMORY_SAMPLE_INTERVAL_SECONDS)
    if process.returncode:
        raise SystemExit(f"`wirescreen {arguments[0]}` exited with status {process.returncode}")
    return CommandUsage(
        elapsed_seconds=time.perf_counter() - start_time,
        cpu_seconds=_get_children_cpu_seconds() - start_cpu_seconds,
        peak_megabytes=peak_bytes / 1e6,
    )


def get_process_cpu_seconds(process: psutil.Process) -> float:
    """Return the user and system CPU time of all threads of `process`."""
    cpu_times = process.cpu_times()
    return cpu_times.user + cpu_times.system


def write_payment_file(path: Path, workload: PaymentWorkload, payment_count: int) -> None:
    """Write the next `payment_count` payments of `workload` to `path`, as JSON Lines."""
    with path.open("wb") as file:
        for start in range(0, payment_count, _WRITE_CHUNK_SIZE):
            messages = workload.generate_messages(min(_WRITE_CHUNK_SIZE, payment_count - start))
            file.write(b"\n".join(messages) + b"\n")


def hash_results(results_path: Path) -> str:
    """Return the SHA-256 of a JSON Lines file of results, excluding their `screened_at` fields."""
    hasher = sha256()
    with results_path.open("rb") as lines:
        for line in lines:
            prefix, _, suffix = line.partition(b'"screened_at":')
            hasher.update(prefix + suffix.partition(b",")[2])
    return hasher.hexdigest()


def measure_http_cpu(workload: PaymentWorkload, request_count: int) -> tuple[float, float]:
    """Return the server's CPU microseconds per request, for screening one payment and for an empty handler."""
    (port,) = find_free_ports(1)
    command = [sys.executable, "-m", "benchmarks.baselines.empty_handler", f"127.0.0.1:{port}", *WATCHLIST_PATHS]
    with psutil.Popen(command) as server:
        try:
            with (
                wait_until(lambda: _try_connect(port), "the server") as connection,
                connection.makefile("rb") as response_stream,
            ):

                def measure_route(path: str) -> float:
                    bodies = workload.generate_messages(request_count)
                    start_cpu_seconds = get_process_cpu_seconds(server)
                    for body in bodies:
                        header = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
                        connection.sendall(header.encode() + body)
                        _read_response(response_stream)
                    return (get_process_cpu_seconds(server) - start_cpu_seconds) / request_count * 1e6

                measure_route("/v1/screen")  # warm-up
                return measure_route("/v1/screen"), measure_route("/empty")
        finally:
            server.kill()


def _get_children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _try_connect(port: int) -> socket.socket | None:
    with suppress(OSError):
        return socket.create_connection(("127.0.0.1", port))
    return None


def _read_response(response_stream: BinaryIO) -> None:
    """Consume one HTTP response, and exit with its error message unless the status is 200."""
    status_line, *headers = iter(response_stream.readline, b"\r\n")
    length_header = next(header for header in headers if header.startswith(_CONTENT_LENGTH_HEADER))
    body = response_stream.read(int(length_header.removeprefix(_CONTENT_LENGTH_HEADER)))
    if b" 200 " not in status_line:
        raise SystemExit(json.loads(body)["message"])
