"""Escaping of untrusted text for a terminal."""

import sys

import pytest

from wirescreen.terminal_escaping import escape_for_terminal, print_escaped_lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Müller Иван 王", "Müller Иван 王"),
        ("a\tb\r\nc", "a b  c"),
        ("\x1b[2J", "\ufffd[2J"),
        ("\x9b2J", "\ufffd2J"),
        ("a\u202eb\u2066c", "a\ufffdb\ufffdc"),
    ],
    ids=["printable", "whitespace", "escape", "c1-control", "bidirectional-control"],
)
def test_escape_for_terminal_with_each_character_class_replaces_only_non_printables(text, expected):
    assert escape_for_terminal(text) == expected


def test_escape_for_terminal_with_all_code_points_returns_printable_text_of_same_length():
    text = "".join(map(chr, range(sys.maxunicode + 1)))
    escaped_text = escape_for_terminal(text)
    assert (escaped_text.isprintable(), len(escaped_text)) == (True, len(text))


def test_print_escaped_lines_with_embedded_newline_prints_one_line_per_item(capsys):
    print_escaped_lines(["a\nb", "c"])
    assert capsys.readouterr().out == "a b\nc\n"
