"""Converts tokens into the words of names. Listed names and payment fields go through the same steps.

An apostrophe does not split a word (SA'D), a code splits into its letter and digit runs (INV2291MAHAN), each Chinese
or Korean character is a word, and Arabic keeps its long vowels.
"""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.jit import int64, jitable, kernel
from wirescreen.matching.candidates.word_similarity import AsciiArray
from wirescreen.text.character_table import (
    CHAR_DIGIT,
    CHAR_LETTER,
    CHARACTER_TABLE,
    SCRIPT_ARABIC,
    SCRIPT_CYRILLIC,
    SCRIPT_HAN,
    SCRIPT_LATIN,
    CharacterTable,
)
from wirescreen.text.tokenizer import (
    GAP_NONE,
    TOKEN_ALPHANUMERIC,
    TOKEN_NUMBER,
    TOKEN_PUNCTUATION,
    TOKEN_WORD,
    Tokens,
    compute_key,
)

ARABIC_BLOCK_START = 0x600

_APOSTROPHE, _BACKTICK, _HYPHEN, _PERIOD, _COMMA, _QUOTE = b"'`-.,\""
_LETTER_A, _INITIAL_ALIF, _DIGIT_NINE = b"a29"
_LETTER_B, _LETTER_G, _LETTER_K, _LETTER_N, _LETTER_P = b"bgknp"
_ORDINAL_SUFFIXES = tuple(int.from_bytes(suffix) for suffix in (b"st", b"nd", b"rd", b"th"))
_MAX_ORDINAL_DIGITS = 3
_LATIN_I = (ord("i"), ord("I"))  # often typed for the Ukrainian and Belarusian letter
_FIRST_CJK_CODE_POINT = 0x2E80
_FIRST_HANGUL_CODE_POINT, _LAST_HANGUL_CODE_POINT = 0xAC00, 0xD7A3
_ZERO_WIDTH_NON_JOINER = 0x200C  # separates the parts of a Persian compound
_MAX_DISGUISED_DIGIT_RUN = 3
_MAX_HOMOGLYPH_WORD_LENGTH = 4
_SCRIPT_CONTEXT_LENGTH = 20  # code points on each side of a word
_NON_LATIN_LETTER_WEIGHT = 3  # one non-Latin letter in the context offsets this many Latin ones


class WordGap(IntEnum):
    """What precedes a word, in ascending order of separation."""

    NONE = 0
    SPACE = 1
    COMMA = 2
    BOUNDARY = 3  # the start of the field, or punctuation that ends a name


class NameWord(NamedTuple):
    """A row of a `WordArray`. The last four fields are set by `find_term_hits`."""

    key: int
    letter_start: int  # the folded word is `letters[letter_start:letter_end]`; the next word follows immediately
    letter_end: int
    start: int  # code point offsets in the field
    end: int
    field_index: int
    kind: int
    script: int
    gap: int  # a `WordGap`
    flags: int  # see `word_flags`
    significant_rank: int  # the number of significant words before this one
    first_hit_index: int
    in_split_legal_form: int  # whether it spells a legal form when concatenated with adjacent words


type WordArray = NDArray[np.void]
type WordRecord = np.void
type _CodePointArray = NDArray[np.uint32]

WORD_DTYPE = np.dtype([(name, "u8" if name == "key" else "i8") for name in NameWord._fields])


class NameWords(NamedTuple):
    """The words of several fields. Those of field `i` are `rows[field_offsets[i] : field_offsets[i + 1]]`."""

    rows: WordArray
    field_offsets: NDArray[np.int64]
    letters: AsciiArray

    def get_folded_words(self) -> list[str]:
        """Return the folded text of every word."""
        letters = self.letters.tobytes().decode()
        return [letters[start:end] for start, end in self.rows[["letter_start", "letter_end"]].tolist()]

    def group_by_field(self) -> list[list[str]]:
        """Return the folded words of each field."""
        folded_words = self.get_folded_words()
        return [folded_words[start:end] for start, end in pairwise(self.field_offsets.tolist())]


def split_name_words(tokens: Tokens, arabic_letters: AsciiArray) -> NameWords:
    """Split tokenised fields into words. `arabic_letters` transliterates the code points of the Arabic block."""
    rows = np.empty(len(tokens.code_points) + 1, WORD_DTYPE)
    field_offsets = np.empty(len(tokens.token_offsets), np.int64)
    letters = np.empty(len(tokens.folded) + len(tokens.code_points), np.uint8)
    word_count, letter_count = _write_words(
        tokens.rows,
        tokens.token_offsets,
        tokens.folded,
        tokens.code_points,
        tokens.text_offsets,
        CHARACTER_TABLE,
        arabic_letters,
        rows,
        field_offsets,
        letters,
    )
    return NameWords(rows[:word_count], field_offsets, letters[:letter_count])


@jitable
def get_letter_count(record: np.void) -> int:
    """Return the folded length of a word, a term or a term hit."""
    return int(record["letter_end"] - record["letter_start"])


@jitable
def _classify_punctuation(symbol: int) -> int:
    if symbol == _APOSTROPHE or symbol == _BACKTICK:  # noqa: SIM109 (a tuple is slow in a kernel)
        return WordGap.NONE.value
    if symbol in (_HYPHEN, _PERIOD, _QUOTE):
        return WordGap.SPACE.value
    return WordGap.COMMA.value if symbol == _COMMA else WordGap.BOUNDARY.value


@jitable
def _is_reference_code(folded_token: AsciiArray) -> bool:
    """Return whether an alphanumeric token is a reference, and not a word with digits for letters (H0S5EIN)."""
    digit_count = run_length = 0
    for letter in folded_token:
        run_length = run_length + 1 if letter <= _DIGIT_NINE else 0
        digit_count += letter <= _DIGIT_NINE
        if run_length > _MAX_DISGUISED_DIGIT_RUN:
            return True
    return digit_count > len(folded_token) // 2 + 1


@jitable
def _is_homoglyph_word(text: _CodePointArray, characters: CharacterTable, start: int, end: int) -> bool:
    """Return whether `text[start:end]` has only homoglyphs of Latin letters, in a mostly Latin context.

    A long word is read as written: РОСТЕХ is Rostec, although each of its letters looks Latin.
    """
    if end - start > _MAX_HOMOGLYPH_WORD_LENGTH:
        return False
    latin_balance = 0
    for i in range(max(0, start - _SCRIPT_CONTEXT_LENGTH), min(len(text), end + _SCRIPT_CONTEXT_LENGTH)):
        character = characters[text[i]]
        if character["kind"] == CHAR_LETTER and not character["homoglyph"]:
            if start <= i < end:
                return False
            latin_balance += 1 if character["script"] == SCRIPT_LATIN else -_NON_LATIN_LETTER_WEIGHT
    return latin_balance > 0


@jitable
def _has_stray_latin_letter(text: _CodePointArray, characters: CharacterTable, start: int, end: int) -> bool:
    """Return whether `text[start:end]` is a Cyrillic word with one Latin letter, in a context without others."""
    if (
        end - start <= _MAX_HOMOGLYPH_WORD_LENGTH
        or characters[text[start]]["script"] == characters[text[end - 1]]["script"] == SCRIPT_LATIN
    ):
        return False
    latin_count = non_homoglyph_count = 0
    for i in range(max(0, start - _SCRIPT_CONTEXT_LENGTH), min(len(text), end + _SCRIPT_CONTEXT_LENGTH)):
        character = characters[text[i]]
        if character["kind"] == CHAR_LETTER:
            latin_count += character["script"] == SCRIPT_LATIN and (start <= i < end or text[i] not in _LATIN_I)
            non_homoglyph_count += character["script"] == SCRIPT_CYRILLIC and not character["homoglyph"]
    return latin_count == 1 and non_homoglyph_count > 0


@jitable
def _is_ordinal_suffix(letters: AsciiArray, start: int, end: int) -> bool:
    return end - start == 2 and int64(letters[start]) << 8 | int64(letters[start + 1]) in _ORDINAL_SUFFIXES


@jitable
def _devoice_final_consonant(letters: AsciiArray, start: int, end: int) -> None:
    """Spell the end of the Hangul syllable `letters[start:end]` as romanisations do: BAK, not BAG."""
    if letters[end - 1] == _LETTER_B:
        letters[end - 1] = _LETTER_P
    elif letters[end - 1] == _LETTER_G and end - start > 1 and letters[end - 2] != _LETTER_N:
        letters[end - 1] = _LETTER_K


@jitable
def _append_character(
    code_point: int,
    character: np.void,
    starts_word: bool,
    arabic_letters: AsciiArray,
    letters: AsciiArray,
    letter_count: int,
) -> int:
    """Append the folded form of one character to `letters`, and return the new `letter_count`."""
    arabic_index = code_point - ARABIC_BLOCK_START
    if 0 <= arabic_index < len(arabic_letters) and arabic_letters[arabic_index]:
        letter = arabic_letters[arabic_index]
        letters[letter_count] = _INITIAL_ALIF if starts_word and letter == _LETTER_A else letter
        return letter_count + 1
    for i in range(character["folded_length"]):
        letters[letter_count + i] = character["folded"][i]
    return letter_count + int(character["folded_length"])


@kernel
def _write_words(
    token_rows: NDArray[np.void],
    token_offsets: NDArray[np.int32],
    folded_text: AsciiArray,
    code_points: _CodePointArray,
    text_offsets: NDArray[np.int32],
    characters: CharacterTable,
    arabic_letters: AsciiArray,
    rows: WordArray,
    field_offsets: NDArray[np.int64],
    letters: AsciiArray,
) -> tuple[int, int]:
    """Fill `rows`, `field_offsets` and `letters`, and return the number of words and of letters."""
    word_count = letter_count = int64(0)
    for field_index in range(len(field_offsets) - 1):
        field_offsets[field_index] = word_count
        gap = WordGap.BOUNDARY.value
        text = code_points[text_offsets[field_index] : text_offsets[field_index + 1]]
        for token in token_rows[token_offsets[field_index] : token_offsets[field_index + 1]]:
            gap = max(gap, WordGap.NONE.value if token["gap"] == GAP_NONE else WordGap.SPACE.value)
            if token["kind"] == TOKEN_PUNCTUATION:
                gap = max(gap, _classify_punctuation(folded_text[token["folded_start"]]))
                continue
            offset, token_end, script = int64(token["start"]), int64(token["end"]), token["script"]
            has_homoglyphs = script != SCRIPT_LATIN and _is_homoglyph_word(text, characters, offset, token_end)
            is_refolded = script == SCRIPT_LATIN and _has_stray_latin_letter(text, characters, offset, token_end)
            if is_refolded:
                script = np.uint8(SCRIPT_CYRILLIC)
            is_syllabic = script == SCRIPT_HAN or _FIRST_HANGUL_CODE_POINT <= text[offset] <= _LAST_HANGUL_CODE_POINT
            is_code = token["kind"] == TOKEN_ALPHANUMERIC and _is_reference_code(
                folded_text[token["folded_start"] : token["folded_end"]]
            )
            while offset < token_end:
                start, letter_start, kind = offset, letter_count, token["kind"]
                if has_homoglyphs or is_refolded or is_syllabic or is_code or script == SCRIPT_ARABIC:
                    kind = TOKEN_NUMBER if characters[text[offset]]["kind"] == CHAR_DIGIT else TOKEN_WORD
                    while offset < token_end:
                        character = characters[text[offset]]
                        if character["kind"] == (CHAR_LETTER if kind == TOKEN_NUMBER else CHAR_DIGIT):
                            break
                        if (
                            is_syllabic
                            and offset > start
                            and max(text[offset], text[offset - 1]) > _FIRST_CJK_CODE_POINT
                        ):
                            break
                        if script == SCRIPT_ARABIC and offset > start and text[offset - 1] == _ZERO_WIDTH_NON_JOINER:
                            break
                        if has_homoglyphs and character["homoglyph"]:
                            letters[letter_count] = character["homoglyph"]
                            letter_count += 1
                        else:
                            starts_word = letter_count == letter_start
                            letter_count = _append_character(
                                text[offset], character, starts_word, arabic_letters, letters, letter_count
                            )
                        offset += 1
                else:
                    for i in range(token["folded_start"], token["folded_end"]):
                        letters[letter_count] = folded_text[i]
                        letter_count += 1
                    offset = token_end
                if letter_count == letter_start:
                    continue
                if _FIRST_HANGUL_CODE_POINT <= text[start] <= _LAST_HANGUL_CODE_POINT:
                    _devoice_final_consonant(letters, letter_start, letter_count)
                if gap == WordGap.NONE and kind != TOKEN_NUMBER:
                    previous = rows[word_count - 1]
                    if (
                        previous["kind"] == TOKEN_NUMBER
                        and previous["gap"] != WordGap.NONE
                        and get_letter_count(previous) <= _MAX_ORDINAL_DIGITS
                        and not is_code
                        and _is_ordinal_suffix(letters, letter_start, letter_count)
                    ):
                        previous["end"], letter_count = offset, letter_start  # 66TH is the word 66
                        continue
                    if previous["kind"] != TOKEN_NUMBER and start > previous["end"]:
                        # Only an apostrophe separates this word from the previous one, so merge them.
                        word_count -= 1
                        start, letter_start, gap = previous["start"], previous["letter_start"], previous["gap"]
                        kind = max(kind, previous["kind"])
                word = rows[word_count]
                word["key"] = compute_key(letters, letter_start, letter_count)
                word["letter_start"], word["letter_end"] = letter_start, letter_count
                word["start"], word["end"], word["field_index"] = start, offset, field_index
                word["kind"], word["script"], word["gap"] = kind, SCRIPT_LATIN if has_homoglyphs else script, gap
                word_count += 1
                gap = WordGap.NONE.value
    field_offsets[len(field_offsets) - 1] = word_count
    return word_count, letter_count
