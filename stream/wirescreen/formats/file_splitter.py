"""Splits a file into messages lazily, so that memory use does not depend on the file size."""

import io
import shutil
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from wirescreen.errors import Rejected
from wirescreen.events import Record, Source
from wirescreen.formats import limits
from wirescreen.formats.message_reader import MessageChunk, MessageReader, assign_sources
from wirescreen.formats.work_budget import WorkBudget

_XML_STREAMING_THRESHOLD_BYTES = limits.MEBIBYTE


class RejectedMessage(NamedTuple):
    """A message in a file that was not screened. `position` is its line number."""

    file: str
    position: int
    error: Rejected

    def __str__(self) -> str:
        return f"{self.file}:{self.position}: {self.error}"


def split_file(reader: MessageReader, stream: io.BufferedReader[Any], file_name: str) -> Iterator[MessageChunk]:
    """Yield the messages of a file. A file with none yields one error, so that no input is skipped silently."""
    first_bytes = stream.peek()
    input_format = reader.detect_format(first_bytes)
    is_empty = True
    line_number = 1
    try:
        if first_bytes:
            for line_number, content in _split_by_format(reader, input_format, stream, file_name):
                is_empty = False
                yield line_number, content
        if is_empty:
            raise Rejected("no-payment", "the file contains no payment")
    except Rejected as error:
        yield line_number, error


def parse_chunks(
    reader: MessageReader, file_name: str, chunks: list[MessageChunk]
) -> tuple[list[Record], list[RejectedMessage]]:
    """Finish parsing `chunks` from `split_file`, and return their records and their rejected messages."""
    records = []
    rejected_messages = []
    for line_number, content in chunks:
        if isinstance(content, bytes):
            try:
                content = reader.read_json(content, Source(file=file_name, position=line_number, index=0, count=1))
            except Rejected as error:
                content = error
        if isinstance(content, Rejected):
            rejected_messages.append(RejectedMessage(file_name, line_number, content))
        else:
            records += content
    return records, rejected_messages


def _split_by_format(
    reader: MessageReader, input_format: str, stream: IO[bytes], file_name: str
) -> Iterator[MessageChunk]:
    source = Source(file=file_name, position=1, index=0, count=1)
    if input_format == "iso20022":
        yield from _split_xml(reader, stream, source)
    elif input_format == "registry":
        yield 1, reader.read(stream.read(limits.MAX_MESSAGE_BYTES + 1), source)
    else:
        for line_number, content in reader.split_stream(input_format, stream):
            if isinstance(content, list):
                assign_sources(content, Source(file=file_name, position=line_number, index=0, count=1))
            yield line_number, content


def _split_xml(reader: MessageReader, stream: IO[bytes], source: Source) -> Iterator[MessageChunk]:
    first_bytes = stream.read(_XML_STREAMING_THRESHOLD_BYTES)
    if len(first_bytes) < _XML_STREAMING_THRESHOLD_BYTES:
        for record in assign_sources(
            reader.iso_parser.parse_message(first_bytes, WorkBudget(len(first_bytes))), source
        ):
            yield 1, [record]
    elif stream.seekable():
        yield from _stream_large_xml(reader, stream, source)
    else:
        with TemporaryFile() as seekable_copy:
            seekable_copy.write(first_bytes)
            shutil.copyfileobj(stream, seekable_copy)
            yield from _stream_large_xml(reader, seekable_copy, source)


def _stream_large_xml(reader: MessageReader, stream: IO[bytes], source: Source) -> Iterator[MessageChunk]:
    """Read `stream` twice, because every record's `source.count` is the number of payments in the document."""
    payment_count = reader.iso_parser.count_payments(stream)
    yielded_count = 0
    try:
        for record in reader.iso_parser.stream_records(stream):
            record.source = Source(file=source.file, position=1, index=yielded_count, count=payment_count)
            yield 1, [record]
            yielded_count += 1
    except Rejected as error:
        message = f"{error.message}; only {yielded_count:,} of {payment_count:,} payments were screened"
        raise Rejected(error.cause, message) from None
