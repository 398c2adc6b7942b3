"""Extracts the aliases that some publishers embed, together with remarks, in a name field."""

import re
import unicodedata
from collections.abc import Iterator

from wirescreen.text.countries import get_country_code

_ALIAS_MARKER = r"(?:[afn][./]k[./]a\b\.?|also known as|formerly(?: known as)?|d[./]b[./]a\b\.?|original script)[:,]?"
_ALIAS_MARKER_PATTERN = re.compile(_ALIAS_MARKER, re.IGNORECASE)
_NAME_SEPARATOR_PATTERN = re.compile(rf";|\b{_ALIAS_MARKER}", re.IGNORECASE)
# Parentheses inside a name, as in `Alpha (Hong Kong) Ltd`, are part of it unless they start with an alias marker.
_PARENTHETICAL_PATTERN = re.compile(rf" \((?={_ALIAS_MARKER}|[^()]*\) ?(?:[;,().]|$))([^()]*)\)", re.IGNORECASE)
_EXPANDED_NAME_PATTERN = re.compile(r"[A-Z][^\d\s,]*(?: [^\d\s,]+){2,}")  # three or more words
_REMARK_PATTERN = re.compile(r"\b(?:and (?:any|all|its) (?:successor|sub)|born (?:on |in )?\d).*", re.IGNORECASE)
_QUOTE_CHARACTERS = '"“”'
_MAX_TEXT_LENGTH = 1000
_MAX_NESTING_DEPTH = 3


def extract_embedded_names(text: str) -> Iterator[tuple[str, bool]]:
    """Yield `(name, is_weak)` for each name in `text`. An abbreviation or a location in parentheses is weak."""
    if len(text) > _MAX_TEXT_LENGTH:
        return
    outer_text = _REMARK_PATTERN.sub("", text)
    parentheticals = []
    for _ in range(_MAX_NESTING_DEPTH):
        parentheticals += _PARENTHETICAL_PATTERN.findall(outer_text)
        outer_text = _PARENTHETICAL_PATTERN.sub("", outer_text)
    for name in _split_names(outer_text):
        yield name, False
    for parenthetical in parentheticals:
        for name in _split_names(parenthetical):
            yield name.strip(_QUOTE_CHARACTERS), not _is_strong_alias(name, parenthetical, outer_text)


def _is_strong_alias(name: str, parenthetical: str, outer_text: str) -> bool:
    if parenthetical[0] in _QUOTE_CHARACTERS:  # as in `IMO 1234567 ("AVAX")`
        return True
    is_abbreviation = name.isascii() and name.isalpha() and name.isupper()
    if is_abbreviation or get_country_code(name):
        return False
    return bool(
        _ALIAS_MARKER_PATTERN.match(parenthetical)
        or ";" in parenthetical
        or _detect_script(name) != _detect_script(outer_text)
        or _EXPANDED_NAME_PATTERN.fullmatch(name)
    )


def _split_names(text: str) -> list[str]:
    names = (name.strip(" ,:").removeprefix("and ") for name in _NAME_SEPARATOR_PATTERN.split(text))
    return [name if name.count("(") == name.count(")") else name.strip("() ") for name in names if _detect_script(name)]


def _detect_script(text: str) -> str:
    """Return the script of the first letter in `text`, such as `LATIN`, or an empty string if there is no letter."""
    return next((unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha()), "")
