"""Finds the phrases of a gazetteer in tokenised text, ignoring case, accents and punctuation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable, create_table, get_value, put_value
from wirescreen.kernels.jit import jitable, kernel
from wirescreen.text.tokenizer import HASH_SEED, TOKEN_PUNCTUATION, TokenArray, Tokens, tokenize, update_hash

_PREFIX_ONLY = 0  # the table's value for a proper prefix of a phrase; a complete phrase has its index plus 1
_XORSHIFT_BITS = np.uint64(29)


def build_phrase_table(phrases: Sequence[str]) -> HashTable:
    """Index `phrases`. Of two phrases with the same folded form, the last one wins."""
    tokens = tokenize(phrases)
    table = create_table(len(tokens.rows))
    _insert_phrases(table, tokens.rows, tokens.token_offsets)
    return table


def find_phrases(table: HashTable, tokens: Tokens) -> list[list[int]]:
    """Return `[start_index, end_index, phrase_index]` for the longest phrase that starts at each token."""
    hit_buffer = np.empty((len(tokens.rows), 3), np.int32)
    hit_count = _collect_hits(table, tokens.rows, tokens.token_offsets, hit_buffer)
    hits: list[list[int]] = hit_buffer[:hit_count].tolist()
    return hits


@jitable
def find_longest_phrase(table: HashTable, rows: TokenArray, start_index: int, limit_index: int) -> tuple[int, int]:
    """Return the index and end of the longest phrase that `rows[start_index:limit_index]` starts with.

    Without one, return `(-1, start_index)`.
    """
    phrase_index, end_index = -1, start_index
    if rows[start_index]["kind"] == TOKEN_PUNCTUATION:
        return phrase_index, end_index
    phrase_key = HASH_SEED
    for i in range(start_index, limit_index):
        if rows[i]["kind"] != TOKEN_PUNCTUATION:
            phrase_key = extend_phrase_key(phrase_key, rows[i]["key"])
            value = get_value(table, phrase_key)
            if value < 0:
                break
            if value != _PREFIX_ONLY:
                phrase_index, end_index = value - 1, i + 1
    return phrase_index, end_index


@jitable
def extend_phrase_key(phrase_key: np.uint64, token_key: np.uint64) -> np.uint64:
    """Return the key of a phrase after one more token. A phrase key starts at `HASH_SEED`."""
    return update_hash(phrase_key ^ (phrase_key >> _XORSHIFT_BITS), token_key)


@kernel
def _insert_phrases(table: HashTable, rows: TokenArray, token_offsets: NDArray[np.int32]) -> None:
    for phrase_index in range(len(token_offsets) - 1):
        phrase_key = HASH_SEED
        for i in range(token_offsets[phrase_index], token_offsets[phrase_index + 1]):
            if rows[i]["kind"] != TOKEN_PUNCTUATION:
                phrase_key = extend_phrase_key(phrase_key, rows[i]["key"])
                put_value(table, phrase_key, max(get_value(table, phrase_key), _PREFIX_ONLY))
        if phrase_key != HASH_SEED:
            put_value(table, phrase_key, phrase_index + 1)


@kernel
def _collect_hits(table: HashTable, rows: TokenArray, token_offsets: NDArray[np.int32], hits: NDArray[np.int32]) -> int:
    hit_count = 0
    for start_index in range(len(rows)):
        limit_index = int(token_offsets[rows[start_index]["text_index"] + 1])
        phrase_index, end_index = find_longest_phrase(table, rows, start_index, limit_index)
        if phrase_index >= 0:
            hits[hit_count, 0], hits[hit_count, 1], hits[hit_count, 2] = start_index, end_index, phrase_index
            hit_count += 1
    return hit_count
