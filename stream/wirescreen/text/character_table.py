"""The kind, script and lower-case ASCII form of each code point.

Rows are filled on first use, since all of Unicode takes seconds and most feeds use a few hundred characters.
"""

import re
import sys
import threading
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wirescreen.files.resources import read_gazetteer_lines
from wirescreen.text.ascii_folding import fold_to_ascii

# CHAR_UNCLASSIFIED marks a row that is not filled yet. CHAR_IGNORED is a combining mark or an invisible character.
CHAR_UNCLASSIFIED, CHAR_SPACE, CHAR_LINE_BREAK, CHAR_LETTER, CHAR_DIGIT, CHAR_SYMBOL, CHAR_IGNORED = range(7)
SCRIPT_LATIN, SCRIPT_CYRILLIC, SCRIPT_GREEK, SCRIPT_ARABIC, SCRIPT_HAN, SCRIPT_OTHER = range(6)

_MAX_FOLDED_LENGTH = 12
_CHARACTER_DTYPE = np.dtype(
    [
        ("kind", "u1"),
        ("script", "u1"),
        ("homoglyph", "u1"),  # the Latin letter that looks the same, or 0
        ("folded_length", "u1"),
        ("folded", "u1", _MAX_FOLDED_LENGTH),
    ]
)
type CharacterTable = NDArray[np.void]  # _CHARACTER_DTYPE records, indexed by code point

CHARACTER_TABLE: CharacterTable = np.zeros(sys.maxunicode + 1, _CHARACTER_DTYPE)  # untouched pages cost no memory

_SCRIPT_BY_UNICODE_PREFIX = {
    "LATIN": SCRIPT_LATIN,
    "MODIFIER": SCRIPT_LATIN,
    "CYRILLIC": SCRIPT_CYRILLIC,
    "GREEK": SCRIPT_GREEK,
    "ARABIC": SCRIPT_ARABIC,
    "CJK": SCRIPT_HAN,
}
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_FILLER_LETTERS = "\u115f\u1160\u3164\uffa0\u0640"  # Hangul fillers and the Arabic tatweel
_FIRST_VOWEL_MARK, _LAST_VOWEL_MARK = "\u0900", "\u109f"  # the Indic and South-East Asian scripts
_NON_ALPHANUMERIC_PATTERN = re.compile("[^a-z0-9]")
_write_lock = threading.Lock()


def classify_characters(characters: Iterable[str]) -> None:
    """Fill the rows of `CHARACTER_TABLE` for `characters`."""
    with _write_lock:
        for character in characters:
            row = CHARACTER_TABLE[ord(character)]
            if row["kind"] == CHAR_UNCLASSIFIED:
                kind = _get_kind(character)
                folded = _fold_character(character, kind)
                row["script"] = _get_script(character) if kind == CHAR_LETTER else SCRIPT_LATIN
                row["homoglyph"] = ord(_load_homoglyphs().get(character, "\0"))
                row["folded_length"] = len(folded)
                row["folded"][: len(folded)] = tuple(folded)
                row["kind"] = kind  # written last: it tells a reader on another thread that the row is complete


def _get_kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in _LINE_BREAKS:
        return CHAR_LINE_BREAK
    if character.isspace():
        return CHAR_SPACE
    if category[0] == "M" or category in ("Cf", "Cc") or character in _FILLER_LETTERS:
        return CHAR_IGNORED
    normalized = unicodedata.normalize("NFKC", character)
    if len(normalized) == 1 and normalized.isdecimal():
        return CHAR_DIGIT
    is_letter = category[0] == "L" or (len(normalized) == 1 and normalized.isalpha())
    return CHAR_LETTER if is_letter else CHAR_SYMBOL


def _fold_character(character: str, kind: int) -> bytes:
    if kind in (CHAR_SPACE, CHAR_LINE_BREAK):
        return b""
    folded = fold_to_ascii(character)
    if kind == CHAR_SYMBOL:
        return folded.encode() if len(folded) == 1 and not folded.isalnum() else b"?"
    if kind == CHAR_IGNORED and not _is_vowel_mark(character):
        return b""
    return _NON_ALPHANUMERIC_PATTERN.sub("", folded).encode()[:_MAX_FOLDED_LENGTH]


def _is_vowel_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" and _FIRST_VOWEL_MARK <= character <= _LAST_VOWEL_MARK


def _get_script(character: str) -> int:
    unicode_name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "")
    return _SCRIPT_BY_UNICODE_PREFIX.get(unicode_name.partition(" ")[0], SCRIPT_OTHER)


@cache
def _load_homoglyphs() -> dict[str, str]:
    rows = (line.split() for line in read_gazetteer_lines("look_alikes.txt"))
    return {homoglyph: latin_letter for latin_letter, *homoglyphs in rows for homoglyph in homoglyphs}
