"""Reads a request's body as a message or as a wire text, according to its `format` query parameter."""

import re
from itertools import pairwise
from typing import Literal

from wirescreen.errors import Rejected
from wirescreen.events import Record
from wirescreen.formats.limits import MAX_FIELD_LENGTH
from wirescreen.formats.message_reader import MessageReader

type ReadMode = Literal["message", "text", "auto"]

_READ_MODES_BY_QUERY: dict[str, ReadMode] = {"": "message", "format=text": "text", "format=auto": "auto"}
_MESSAGE_SYNTAX_PATTERN = re.compile(
    r"""
      \A[\s\ufeff]*+ (?: \{ | <[?!/\w] | \[ (?!\w[^]\n]{0,80}\][ ]*\w) )  # JSON, MT or XML, but not `[TAG] text`
    | ["'][\w .-]{1,80}\\?["'][ ]{0,8}:[ ]{0,8}[\\"'{\[\dtfn-] | \{\s{0,80}"  # a JSON key
    | </\w | <\?xml | <[\w:]{1,80}[ ]xmlns | &lt;[?/]\w | <[\w:]{1,80}>\s{0,80}<\w  # XML
    | \{[1-5]: | ^[ \t]{0,80}:\d\d[A-Z]?: | :20:.{0,80}:(?:23B|32A):  # an MT block or tag
    | \A\s*+UN[ABH][+:]  # EDIFACT
    | \A\s*+[A-Za-z0-9+/]{60}[A-Za-z0-9+/=\r\n]{20,}+\s*+\Z  # Base64
    | [\x00-\x08\x0e-\x1f]  # binary data
    """,
    re.VERBOSE | re.MULTILINE,
)
# In prose, a separator is followed by a space, or is part of a number.
_CELL_SEPARATOR_PATTERN = re.compile(r"\t|\D[,;|]\S|[,;|][^\s\d]")
_CELL_SEPARATORS = ",;|\t"
_MIN_SPACED_SEPARATOR_COUNT = 3  # per line, for a table whose separators are followed by spaces


def parse_read_mode(query_string: str) -> ReadMode:
    """Return the mode that `query_string` selects."""
    if query_string not in _READ_MODES_BY_QUERY:
        raise Rejected("bad-query", "the valid queries are `format=text` and `format=auto`")
    return _READ_MODES_BY_QUERY[query_string]


def read_records(
    reader: MessageReader, body: bytes, mode: ReadMode, *, is_screened_in_batches: bool = False
) -> tuple[str, list[Record]]:
    """Return the format in which `body` was read, and its payments.

    In `auto` mode, a body that is no valid message is read as a wire text, unless it resembles a message.
    """
    if mode != "text":
        input_format = reader.detect_format(body)
        try:
            return input_format, reader.read(body, is_screened_in_batches=is_screened_in_batches)
        except Rejected as error:
            has_csv_header = input_format == "csv" and error.cause != "unknown-format"
            if mode == "message" or error.cause == "too-large" or _resembles_message(body, has_csv_header):
                raise
    try:
        return "text", [reader.read_object({"text": body.decode()})]
    except UnicodeDecodeError:
        raise Rejected("broken-bytes", "the body is not valid UTF-8") from None


def _resembles_message(body: bytes, has_csv_header: bool) -> bool:
    if len(body) > 4 * MAX_FIELD_LENGTH:  # too long for a wire text, at up to four bytes per character
        return True
    text = body.decode(errors="replace")
    lines = [line for line in text.splitlines() if line.strip()]
    if has_csv_header and (len(lines) > 1 or _CELL_SEPARATOR_PATTERN.search(text)):
        return True
    return bool(_MESSAGE_SYNTAX_PATTERN.search(text)) or any(_are_table_rows(*pair) for pair in pairwise(lines))


def _are_table_rows(first_line: str, second_line: str) -> bool:
    min_count = 1 if _CELL_SEPARATOR_PATTERN.search(first_line) else _MIN_SPACED_SEPARATOR_COUNT
    return any(
        min(first_line.count(separator), second_line.count(separator)) >= min_count for separator in _CELL_SEPARATORS
    )
