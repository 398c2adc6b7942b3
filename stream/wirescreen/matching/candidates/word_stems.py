"""Relates words that differ only in their endings: BANKING and BANK, KOREAN and KOREA, IMPERSKIY and IMPERIAL."""

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable, get_value
from wirescreen.kernels.jit import int64, jitable
from wirescreen.matching.candidates.word_similarity import (
    MAX_FUZZY_WORD_LENGTH,
    AsciiArray,
    KeyArray,
    SpellingTables,
    compute_edit_distance,
    write_phonetic_form,
    write_skeleton_keys,
)
from wirescreen.matching.word_flags import NUMERAL, ORDINARY_WORD, PERSONAL_NAME, PLACE_NAME
from wirescreen.text.tokenizer import compute_key, update_hash

DICTIONARY_WORD_MASK = ORDINARY_WORD | PLACE_NAME
MIN_UNKNOWN_STEM_LENGTH = 8  # of a stem that relates two words, neither of which is an ordinary word or a place

_MIN_STEM_LENGTH, _MAX_ENDING_LENGTH = 4, 10
_MIN_UNKNOWN_ENDING_LENGTH = 3  # a shorter ending on an unknown word makes a brand name, not an inflection
_MIN_FUZZY_STEM_LENGTH, _MAX_STEM_COST = 6, 2
_STEM_KEY_TAG = 1


@jitable
def _get_stem_length(word: AsciiArray, ending_table: HashTable) -> int:
    """Remove the longest ending repeatedly, and return the remaining length. Only one ending leaves the minimum."""
    length = len(word)
    start = max(_MIN_STEM_LENGTH, length - _MAX_ENDING_LENGTH)
    while start < length:
        if get_value(ending_table, compute_key(word, start, length)) >= 0:
            length, start = start, max(_MIN_STEM_LENGTH + 1, start - _MAX_ENDING_LENGTH)
        else:
            start += 1
    return length


@jitable
def write_stem(word: AsciiArray, flags: int, tables: SpellingTables, output: AsciiArray) -> int:
    """Write the phonetic form of the stem of `word` to `output`, and return its length, or 0 if it has no stem."""
    is_dictionary_word = flags & DICTIONARY_WORD_MASK != 0
    if not _MIN_STEM_LENGTH <= len(word) <= MAX_FUZZY_WORD_LENGTH or flags & NUMERAL:
        return 0
    if flags & PERSONAL_NAME and not is_dictionary_word:
        return 0
    stem_length = _get_stem_length(word, tables.ending_table)
    if not is_dictionary_word and len(word) - stem_length < _MIN_UNKNOWN_ENDING_LENGTH:
        return 0
    return write_phonetic_form(word[:stem_length], tables.phonetic_rules[0], output)


@jitable
def write_stem_key(stem: AsciiArray, tables: SpellingTables, keys: KeyArray) -> None:
    """Write the fuzzy key of `stem` to `keys[0]`, overwriting `keys[1]`."""
    write_skeleton_keys(stem, False, tables.skeleton_letters, keys)
    keys[0] = update_hash(keys[1], int64(_STEM_KEY_TAG))


@jitable
def are_stems_equal(
    stem: AsciiArray, other_stem: AsciiArray, tables: SpellingTables, row_buffer: NDArray[np.int64]
) -> bool:
    """Return whether two phonetic stems are equal, apart from one transliteration difference in long stems."""
    max_cost = _MAX_STEM_COST if min(len(stem), len(other_stem)) >= _MIN_FUZZY_STEM_LENGTH else int64(0)
    costs, optional_letters = tables.edit_costs[0], tables.optional_letters[0]
    return compute_edit_distance(stem, other_stem, costs, optional_letters, max_cost, row_buffer) <= max_cost
