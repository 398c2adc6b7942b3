"""Splits a batch of texts into tokens, once, for all stages.

A token is a run of letters and digits, or one symbol. Marks and invisible characters never split a run. Offsets refer
to the original text, and the folded forms are in a separate buffer, so normalisation cannot move an offset.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.jit import jitable, kernel
from wirescreen.text.character_table import (
    CHAR_DIGIT,
    CHAR_IGNORED,
    CHAR_LETTER,
    CHAR_LINE_BREAK,
    CHAR_SPACE,
    CHAR_SYMBOL,
    CHAR_UNCLASSIFIED,
    CHARACTER_TABLE,
    SCRIPT_LATIN,
    CharacterTable,
    classify_characters,
)

TOKEN_WORD, TOKEN_NUMBER, TOKEN_ALPHANUMERIC, TOKEN_PUNCTUATION = range(4)
# The whitespace before a token. The first token of a text has GAP_NEWLINE.
GAP_NONE, GAP_SPACE, GAP_MULTIPLE_SPACES, GAP_NEWLINE = range(4)

TOKEN_DTYPE = np.dtype(
    [
        ("key", "u8"),  # hash of the folded form
        ("original_hash", "u8"),  # hash of the original form, case-sensitive, with every digit as 0
        ("start", "i4"),  # code point offsets in the token's text
        ("end", "i4"),
        ("folded_start", "i4"),  # offsets in `Tokens.folded`, where consecutive tokens are contiguous
        ("folded_end", "i4"),
        ("text_index", "i4"),
        ("kind", "u1"),
        ("gap", "u1"),
        ("script", "u1"),
    ],
    align=True,
)
type TokenArray = NDArray[np.void]  # TOKEN_DTYPE records

HASH_SEED = np.uint64(0xCBF29CE484222325)  # 64-bit FNV-1a
_HASH_PRIME = np.uint64(0x100000001B3)
_ZERO_CODE_POINT = np.uint32(ord("0"))


class Tokens(NamedTuple):
    """The tokens of several texts. Those of text `i` are `rows[token_offsets[i] : token_offsets[i + 1]]`."""

    texts: Sequence[str]
    rows: TokenArray
    token_offsets: NDArray[np.int32]
    folded: NDArray[np.uint8]  # lower-case ASCII
    code_points: NDArray[np.uint32]  # the concatenated texts
    text_offsets: NDArray[np.int32]  # the start of each text in `code_points`, then the end of the last


def tokenize(texts: Sequence[str]) -> Tokens:
    """Tokenise `texts` in one pass."""
    joined_text = "".join(texts)
    code_points = np.frombuffer(joined_text.encode("utf-32-le", "surrogatepass"), np.uint32)
    text_lengths = np.fromiter(map(len, texts), np.int32, len(texts))
    while (folded_capacity := _compute_folded_capacity(code_points, CHARACTER_TABLE)) < 0:
        classify_characters(set(joined_text))
    rows = np.empty(len(code_points), TOKEN_DTYPE)
    token_offsets = np.empty(len(texts) + 1, np.int32)
    text_offsets = np.empty(len(texts) + 1, np.int32)
    folded = np.empty(folded_capacity, np.uint8)
    token_count, folded_size = _split_texts(
        code_points, text_lengths, CHARACTER_TABLE, rows, token_offsets, folded, text_offsets
    )
    return Tokens(texts, rows[:token_count], token_offsets, folded[:folded_size], code_points, text_offsets)


def split_folded_words(texts: Sequence[str]) -> list[list[str]]:
    """Return the folded words and numbers of each of `texts`, without punctuation."""
    tokens = tokenize(texts)
    folded = tokens.folded.tobytes().decode()
    word_rows = tokens.rows[tokens.rows["kind"] != TOKEN_PUNCTUATION]
    words_by_text: list[list[str]] = [[] for _ in texts]
    for text_index, start, end in word_rows[["text_index", "folded_start", "folded_end"]].tolist():
        words_by_text[text_index].append(folded[start:end])
    return words_by_text


@kernel
def update_hash(key: np.uint64, value: int | np.unsignedinteger) -> np.uint64:
    """Return `key` after one FNV-1a step with `value`. A hash starts at `HASH_SEED`."""
    return (np.uint64(key) ^ np.uint64(value)) * _HASH_PRIME


@kernel
def compute_key(folded: NDArray[np.uint8], start: int, end: int) -> np.uint64:
    """Return the `key` of a token whose folded form is `folded[start:end]`."""
    key = HASH_SEED
    for i in range(start, end):
        key = update_hash(key, folded[i])
    return key


@kernel
def _compute_folded_capacity(code_points: NDArray[np.uint32], characters: CharacterTable) -> int:
    """Return an upper bound for the folded buffer's size, or -1 if a code point is not classified yet."""
    capacity = 0
    for code_point in code_points:
        if characters[code_point]["kind"] == CHAR_UNCLASSIFIED:
            return -1
        capacity += max(1, characters[code_point]["folded_length"])
    return capacity


@jitable
def _find_token_end(code_points: NDArray[np.uint32], start: int, text_end: int, characters: CharacterTable) -> int:
    """Return the end offset of the token that starts at `start`.

    A word concatenated with a number (`INV2291`, `0025WEST`) is two tokens. Any other mix of letters and digits
    (`A1234BC`, `H0S5EIN`, `B2`) is one.
    """
    previous_kind = characters[code_points[start]]["kind"]
    transition_count = 0
    last_transition = end = start + 1
    for i in range(start + 1, text_end):
        kind = characters[code_points[i]]["kind"]
        if kind == CHAR_IGNORED:
            end = i + 1
            continue
        if kind != CHAR_LETTER and kind != CHAR_DIGIT:
            break
        if kind != previous_kind:
            transition_count += 1
            last_transition, previous_kind = i, kind
        end = i + 1
    if transition_count == 1 and last_transition - start > 1 and end - last_transition > 1:
        return last_transition
    return end


@jitable
def _fill_token(
    code_points: NDArray[np.uint32],
    start: int,
    end: int,
    characters: CharacterTable,
    folded: NDArray[np.uint8],
    token: np.void,
) -> None:
    """Set the kind, script, folded form and hashes of `token`, whose text is `code_points[start:end]`."""
    letter_count = digit_count = latin_count = non_homoglyph_count = 0
    script = SCRIPT_LATIN
    original_hash = HASH_SEED
    for i in range(start, end):
        character = characters[code_points[i]]
        is_digit = character["kind"] == CHAR_DIGIT
        digit_count += is_digit
        original_hash = update_hash(original_hash, _ZERO_CODE_POINT if is_digit else code_points[i])
        if character["kind"] == CHAR_LETTER:
            letter_count += 1
            if character["script"] == SCRIPT_LATIN:
                latin_count += 1
            else:
                script = character["script"]
                non_homoglyph_count += character["homoglyph"] == 0

    # A Cyrillic "Н" folds to "h" in a Latin word, and to "n" in a Russian word.
    is_latin_word = latin_count > 0 and non_homoglyph_count == 0
    folded_end = token["folded_start"]
    for i in range(start, end):
        character = characters[code_points[i]]
        if is_latin_word and character["homoglyph"]:
            folded[folded_end] = character["homoglyph"]
            folded_end += 1
        else:
            for j in range(character["folded_length"]):
                folded[folded_end] = character["folded"][j]
                folded_end += 1

    token["folded_end"] = folded_end
    token["key"] = compute_key(folded, token["folded_start"], folded_end)
    token["original_hash"] = original_hash
    token["script"] = SCRIPT_LATIN if is_latin_word else script
    if letter_count:
        token["kind"] = TOKEN_ALPHANUMERIC if digit_count else TOKEN_WORD
    else:
        token["kind"] = TOKEN_NUMBER if digit_count else TOKEN_PUNCTUATION


@kernel
def _split_texts(
    code_points: NDArray[np.uint32],
    text_lengths: NDArray[np.int32],
    characters: CharacterTable,
    rows: TokenArray,
    token_offsets: NDArray[np.int32],
    folded: NDArray[np.uint8],
    text_offsets: NDArray[np.int32],
) -> tuple[int, int]:
    """Fill the last four arrays, and return the token count and the used size of `folded`."""
    token_count = folded_size = offset = 0
    for text_index in range(len(text_lengths)):
        token_offsets[text_index] = token_count
        text_offsets[text_index] = text_start = offset
        text_end = text_start + text_lengths[text_index]
        gap = GAP_NEWLINE
        while offset < text_end:
            kind = characters[code_points[offset]]["kind"]
            end = offset + 1
            if kind == CHAR_LINE_BREAK:
                gap = GAP_NEWLINE
            elif kind == CHAR_SPACE:
                gap = max(gap, min(gap + 1, GAP_MULTIPLE_SPACES))
            elif kind != CHAR_IGNORED:
                if kind != CHAR_SYMBOL:
                    end = _find_token_end(code_points, offset, text_end, characters)
                token = rows[token_count]
                token["start"], token["end"] = offset - text_start, end - text_start
                token["text_index"], token["gap"], token["folded_start"] = text_index, gap, folded_size
                _fill_token(code_points, offset, end, characters, folded, token)
                token_count += 1
                folded_size = token["folded_end"]
                gap = GAP_NONE
            offset = end
    token_offsets[len(text_lengths)] = token_count
    text_offsets[len(text_lengths)] = offset
    return token_count, folded_size
