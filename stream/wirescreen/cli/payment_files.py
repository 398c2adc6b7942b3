"""Reads a command's payment files in batches, shows a progress bar, and counts rejected messages."""

import io
import os
import select
import sys
import time
from collections.abc import Buffer, Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from wirescreen.errors import ConfigError
from wirescreen.terminal_escaping import print_escaped

if TYPE_CHECKING:
    from wirescreen.events import Record
    from wirescreen.formats.file_splitter import RejectedMessage
    from wirescreen.formats.message_reader import MessageChunk, MessageReader

type SubmitBatch = Callable[[str, list[MessageChunk]], None]

STDIN_NAME = "-"
MAX_BATCH_MESSAGES = 500
_MAX_BATCH_BYTES = 1 << 20
_READ_BUFFER_BYTES = 1 << 20
_PIPE_LINGER_SECONDS = 0.05  # the maximum time that a partial batch waits for more input from a pipe
_MIN_BYTES_FOR_PROGRESS = 2 << 20
_PROGRESS_INTERVAL_SECONDS = 0.2


class PaymentFiles:
    """Reads files in order. A directory expands to the files under it, and `-` means standard input."""

    def __init__(self, reader: MessageReader, paths: Sequence[str | Path], *, show_progress: bool = True) -> None:
        self.reader = reader
        self.file_names = [file_name for path in paths for file_name in _expand_path(str(path))]
        self.rejected_count = 0
        self._on_idle: Callable[[], None] = lambda: None  # called before a read from a pipe blocks
        self._completed_bytes = 0
        total_bytes = sum(map(_get_file_size, self.file_names))
        may_be_slow = total_bytes > _MIN_BYTES_FOR_PROGRESS or self.file_names == [STDIN_NAME]
        has_progress_bar = show_progress and may_be_slow and sys.stderr.isatty()
        self._progress_bar = _ReadProgressBar(total_bytes) if has_progress_bar else None

    def iter_record_batches(self) -> Iterator[list[Record]]:
        """Yield non-empty batches of decoded records. Rejected messages are reported and counted."""
        from wirescreen.formats.file_splitter import parse_chunks

        for file_name, messages in self.iter_files():
            while message_batch := list(islice(messages, MAX_BATCH_MESSAGES)):
                records, rejections = parse_chunks(self.reader, file_name, message_batch)
                self.report_rejections(rejections)
                if records:
                    yield records

    def submit_batches(self, submit_batch: SubmitBatch, wait_for_results: Callable[[], None]) -> None:
        """Pass each batch of undecoded messages to `submit_batch`.

        When a pipe has no data available, submit the partial batch and call `wait_for_results`.
        """
        for file_name, messages in self.iter_files():
            batcher = _MessageBatcher(file_name, submit_batch, wait_for_results)
            self._on_idle = batcher.flush_and_wait
            for message in messages:
                batcher.add_message(message)
            batcher.flush_batch()

    def iter_files(self) -> Iterator[tuple[str, Iterator[MessageChunk]]]:
        """Yield each file's display name, and an iterator over its messages."""
        from wirescreen.formats.file_splitter import split_file

        try:
            for file_name in self.file_names:
                raw_file = _MonitoredFile(file_name, on_idle=self._handle_idle, on_progress=self._update_progress)
                with io.BufferedReader(raw_file, _READ_BUFFER_BYTES) as stream:
                    display_name = os.fsencode(file_name).decode(errors="replace")
                    yield display_name, split_file(self.reader, stream, display_name)
                self._completed_bytes += _get_file_size(file_name)
        finally:
            if self._progress_bar:
                self._progress_bar.close()

    def report_rejections(self, rejections: Sequence[RejectedMessage]) -> None:
        """Count `rejections`, and print each on standard error."""
        self.rejected_count += len(rejections)
        for rejection in rejections:
            print_escaped(f"wirescreen: rejected {rejection}", to_stderr=True)

    def _handle_idle(self) -> None:
        self._on_idle()

    def _update_progress(self, file_offset: int) -> None:
        if self._progress_bar:
            self._progress_bar.set_completed_bytes(self._completed_bytes + file_offset)


class _MessageBatcher:
    """Groups one file's messages into batches that are limited by message count and by size."""

    def __init__(self, file_name: str, submit_batch: SubmitBatch, wait_for_results: Callable[[], None]) -> None:
        self._file_name = file_name
        self._submit_batch = submit_batch
        self._wait_for_results = wait_for_results
        self._messages: list[MessageChunk] = []
        self._byte_count = 0

    def add_message(self, message: MessageChunk) -> None:
        self._messages.append(message)
        _, content = message
        if isinstance(content, bytes):
            self._byte_count += len(content)
        if len(self._messages) >= MAX_BATCH_MESSAGES or self._byte_count > _MAX_BATCH_BYTES:
            self.flush_batch()

    def flush_batch(self) -> None:
        messages, self._messages = self._messages, []
        self._byte_count = 0
        if messages:
            self._submit_batch(self._file_name, messages)

    def flush_and_wait(self) -> None:
        self.flush_batch()
        self._wait_for_results()


class _MonitoredFile(io.FileIO):
    """A file that passes its offset to `on_progress` periodically, and calls `on_idle` before a read blocks."""

    def __init__(self, file_name: str, on_idle: Callable[[], None], on_progress: Callable[[int], None]) -> None:
        is_stdin = file_name == STDIN_NAME
        try:
            super().__init__(sys.stdin.fileno() if is_stdin else file_name, closefd=not is_stdin)
        except OSError as error:
            raise ConfigError(f"{file_name}: {error.strerror}") from None
        self._on_idle = on_idle
        self._on_progress = on_progress
        self._bytes_read = 0
        self._last_progress_time = time.monotonic()
        self._linger_deadline = 0.0

    def readinto(self, buffer: Buffer) -> int | None:
        now = time.monotonic()
        if not self.seekable() and not self._wait_until_readable(max(self._linger_deadline - now, 0)):
            self._on_idle()
            self._linger_deadline = time.monotonic() + _PIPE_LINGER_SECONDS
        byte_count = super().readinto(buffer)
        self._bytes_read += byte_count or 0
        if now - self._last_progress_time > _PROGRESS_INTERVAL_SECONDS:
            self._last_progress_time = now
            self._on_progress(self.tell() if self.seekable() else self._bytes_read)
        return byte_count

    def _wait_until_readable(self, timeout_seconds: float) -> bool:
        readable_files, _, _ = select.select([self], [], [], timeout_seconds)
        return bool(readable_files)


class _ReadProgressBar:
    """A progress bar on standard error. It appears at the first update, so a short run shows none."""

    def __init__(self, total_bytes: int) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

        columns = ("Screening", BarColumn(), DownloadColumn(), TimeRemainingColumn())
        self._progress = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._task_id = self._progress.add_task("", total=total_bytes or None)

    def set_completed_bytes(self, byte_count: int) -> None:
        self._progress.start()
        self._progress.update(self._task_id, completed=byte_count, refresh=True)

    def close(self) -> None:
        self._progress.stop()


def _get_file_size(file_name: str) -> int:
    return 0 if file_name == STDIN_NAME else Path(file_name).stat().st_size


def _expand_path(path_name: str) -> list[str]:
    """Return the names of the non-hidden files under a directory, or `path_name` itself if it is not a directory."""
    if path_name == STDIN_NAME:
        return [path_name]
    path = Path(path_name)
    try:
        path.stat()
    except OSError as error:
        raise ConfigError(f"{path_name}: {error.strerror}") from None
    if _is_stdout_file(path):
        raise ConfigError(f"{path_name}: this input file is also the output")
    if not path.is_dir():
        return [path_name]
    file_names = sorted(str(file) for file in path.rglob("[!.]*") if file.is_file() and not _is_stdout_file(file))
    if not file_names:
        raise ConfigError(f"{path_name}: the directory contains no files")
    return file_names


def _is_stdout_file(path: Path) -> bool:
    """Detect `screen . > results.jsonl`, which would otherwise screen its own results in an infinite loop."""
    with suppress(OSError):  # standard output may have no file descriptor
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False
