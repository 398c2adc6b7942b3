"""Escaping of untrusted text, such as payment fields, list entries and file names, for output to a terminal."""

import logging
import sys
from collections.abc import Iterable

_REPLACEMENT_CHARACTER = "\ufffd"


def escape_for_terminal(text: str) -> str:
    """Replace non-printable whitespace with a space, and every other non-printable character with U+FFFD.

    The result is one line with no control sequences. It has the length of `text`, so match offsets remain valid.
    """
    if text.isprintable():
        return text
    return "".join([_escape_character(character) for character in text])


def print_escaped(line: str, *, to_stderr: bool = False) -> None:
    """Escape `line`, and print it to standard output or standard error."""
    print(escape_for_terminal(line), file=sys.stderr if to_stderr else sys.stdout)


def print_escaped_lines(lines: Iterable[str]) -> None:
    """Escape each of `lines`, and print it to standard output."""
    for line in lines:
        print_escaped(line)


class EscapingLogFormatter(logging.Formatter):
    """Formats a log record as its escaped message."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return escape_for_terminal(super().formatMessage(record))


def _escape_character(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else _REPLACEMENT_CHARACTER
