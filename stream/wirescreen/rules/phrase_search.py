"""The kernels of `PhraseIndex`. They also find words that are concatenated with digits or split by a line break."""

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable
from wirescreen.kernels.jit import int64, kernel
from wirescreen.text.character_table import SCRIPT_HAN, SCRIPT_LATIN
from wirescreen.text.field_batch import FIELD_ADDRESS, FIELD_NAME, FIELD_TEXT, FIELD_UNMAPPED
from wirescreen.text.phrase_matcher import find_longest_phrase
from wirescreen.text.tokenizer import (
    GAP_NEWLINE,
    TOKEN_ALPHANUMERIC,
    TOKEN_NUMBER,
    TOKEN_PUNCTUATION,
    TOKEN_WORD,
    TokenArray,
    compute_key,
)

# The positions in a field at which a phrase may match. Each value allows all that the previous one does.
ANCHOR_NOWHERE, ANCHOR_WHOLE_FIELD, ANCHOR_FIELD_END, ANCHOR_ANYWHERE = range(4)

# Special values of `phrase_id`, for hits that describe a whole field.
HAN_FIELD_MARKER = -1  # the field has Chinese characters, so it needs a substring search
LETTERLESS_NAME_MARKER = -2  # the field is a name without any letter

PHRASE_HIT_DTYPE = np.dtype(
    [
        ("phrase_id", np.int32),
        ("field_index", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("required_anchor", np.int32),  # the strictest anchor that allows the position of the hit
        ("script", np.int32),
        ("field_kind", np.int32),
    ]
)

type PhraseHitArray = NDArray[np.void]  # PHRASE_HIT_DTYPE records

_NO_PHRASE = -1
_MIN_EMBEDDED_WORD_LENGTH = 4
_LOWERCASE_A, _LOWERCASE_Z = b"az"


@kernel
def find_canonical_phrase_ids(
    table: HashTable, tokens: TokenArray, token_offsets: NDArray[np.int32]
) -> NDArray[np.int64]:
    """Return the id in `table` of each phrase that it was built from. Phrases with equal folded text share an id."""
    phrase_ids = np.empty(len(token_offsets) - 1, np.int64)
    for phrase_index in range(len(phrase_ids)):
        start_index = int64(token_offsets[phrase_index])
        end_index = int64(token_offsets[phrase_index + 1])
        while start_index < end_index and tokens[start_index]["kind"] == TOKEN_PUNCTUATION:
            start_index += 1
        if start_index < end_index:
            phrase_ids[phrase_index] = find_longest_phrase(table, tokens, start_index, end_index)[0]
        else:
            phrase_ids[phrase_index] = phrase_index
    return phrase_ids


@kernel
def find_phrase_hits(
    table: HashTable,
    anchors: NDArray[np.uint8],
    batch_tokens: TokenArray,
    token_offsets: NDArray[np.int32],
    folded_text: NDArray[np.uint8],
    field_kinds: NDArray[np.uint8],
) -> PhraseHitArray:
    """Return the hits that `anchors[phrase_id, field_kind]` allows, ordered by field, start and descending length."""
    hits: list[tuple[int | np.int64, ...]] = []
    for field_index in range(len(field_kinds)):
        field_tokens = batch_tokens[token_offsets[field_index] : token_offsets[field_index + 1]]
        token_count = len(field_tokens)
        field_kind = np.int64(field_kinds[field_index])
        words_start, words_end = _find_word_range(field_tokens)
        if words_start == words_end and field_kind == FIELD_NAME:
            hits.append((LETTERLESS_NAME_MARKER, field_index, 0, 0, ANCHOR_WHOLE_FIELD, SCRIPT_LATIN, field_kind))
        joined_tokens = _join_split_words(field_tokens, folded_text)
        has_split_word = len(joined_tokens) > 0
        has_han = False
        for start_index in range(token_count):
            script = np.int64(field_tokens[start_index]["script"])
            has_han |= script == SCRIPT_HAN
            is_alphanumeric = field_tokens[start_index]["kind"] == TOKEN_ALPHANUMERIC
            if (
                not has_split_word
                and not is_alphanumeric
                and find_longest_phrase(table, field_tokens, start_index, token_count)[0] < 0
            ):
                continue
            # With a possibly split word, search the joined tokens first, and then the original ones.
            for pass_index in range(1 + has_split_word):
                tokens = joined_tokens if has_split_word and pass_index == 0 else field_tokens
                phrase_id, end_index = find_longest_phrase(table, tokens, start_index, token_count)
                if (
                    phrase_id < 0
                    and is_alphanumeric
                    and field_kind in (FIELD_TEXT, FIELD_NAME, FIELD_ADDRESS, FIELD_UNMAPPED)
                ):
                    end_index = start_index + 1
                    phrase_id = _find_embedded_word(table, field_tokens[start_index:end_index], folded_text)
                    if anchors[phrase_id, field_kind] != ANCHOR_ANYWHERE:
                        phrase_id = _NO_PHRASE
                while phrase_id >= 0:
                    start = np.int64(field_tokens[start_index]["start"])
                    end = np.int64(tokens[end_index - 1]["end"])
                    if end_index < words_end and end < field_tokens[words_end - 1]["end"]:
                        required_anchor = ANCHOR_ANYWHERE
                    elif start_index > words_start:
                        required_anchor = ANCHOR_FIELD_END
                    else:
                        required_anchor = ANCHOR_WHOLE_FIELD
                    if required_anchor <= anchors[phrase_id, field_kind]:
                        hits.append((phrase_id, field_index, start, end, required_anchor, script, field_kind))
                    phrase_id, end_index = find_longest_phrase(table, tokens, start_index, end_index - 1)
        if has_han:
            hits.append((HAN_FIELD_MARKER, field_index, 0, 0, ANCHOR_ANYWHERE, SCRIPT_HAN, field_kind))
    hit_array = np.empty(len(hits), PHRASE_HIT_DTYPE)
    for hit_index, values in enumerate(hits):
        hit = hit_array[hit_index]
        hit["phrase_id"], hit["field_index"], hit["start"], hit["end"] = values[:4]
        hit["required_anchor"], hit["script"], hit["field_kind"] = values[4:]
    return hit_array


@kernel
def _find_word_range(tokens: TokenArray) -> tuple[int, int]:
    """Return the index range without outer numbers and punctuation, so that `customer` is all of `CUSTOMER 12`."""
    start_index, end_index = 0, len(tokens)
    while start_index < end_index and tokens[start_index]["kind"] in (TOKEN_PUNCTUATION, TOKEN_NUMBER):
        start_index += 1
    while start_index < end_index and tokens[end_index - 1]["kind"] in (TOKEN_PUNCTUATION, TOKEN_NUMBER):
        end_index -= 1
    return start_index, end_index


@kernel
def _join_split_words(tokens: TokenArray, folded_text: NDArray[np.uint8]) -> TokenArray:
    """Return a copy of `tokens` with the two words around each line break joined, or no tokens if there are none.

    The second word becomes punctuation, which phrase matching skips, so that token indexes do not change.
    """
    joined_tokens = tokens[:0]
    for index in range(1, len(tokens)):
        left_token, right_token = tokens[index - 1], tokens[index]
        if right_token["gap"] == GAP_NEWLINE and left_token["kind"] == TOKEN_WORD and right_token["kind"] == TOKEN_WORD:
            if len(joined_tokens) == 0:
                joined_tokens = tokens.copy()
            joined_tokens[index - 1]["key"] = compute_key(
                folded_text, left_token["folded_start"], right_token["folded_end"]
            )
            joined_tokens[index - 1]["end"] = right_token["end"]
            joined_tokens[index - 1]["kind"] = TOKEN_WORD
            joined_tokens[index]["kind"] = TOKEN_PUNCTUATION
    return joined_tokens


@kernel
def _find_embedded_word(table: HashTable, single_token: TokenArray, folded_text: NDArray[np.uint8]) -> int:
    """Return the id of a one-word phrase between the digits of a token such as `INV2291IRAN`, or `_NO_PHRASE`."""
    word_start = int64(single_token[0]["folded_start"])
    token_end = int64(single_token[0]["folded_end"])
    for word_end in range(word_start, token_end + 1):
        if word_end == token_end or not _LOWERCASE_A <= folded_text[word_end] <= _LOWERCASE_Z:
            if word_end - word_start >= _MIN_EMBEDDED_WORD_LENGTH:
                word_token = single_token.copy()
                word_token[0]["key"] = compute_key(folded_text, word_start, word_end)
                phrase_id, _ = find_longest_phrase(table, word_token, 0, len(word_token))
                if phrase_id >= 0:
                    return phrase_id
            word_start = word_end + 1
    return _NO_PHRASE
