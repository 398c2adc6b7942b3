"""Finds the listed terms that the words of a field may match: whole, concatenated or split."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable, get_value, put_value
from wirescreen.kernels.jit import int64, jitable, kernel
from wirescreen.matching.candidates.term_lookup import (
    MAX_HITS_PER_WORD,
    MAX_SEGMENTED_LENGTH,
    TermCache,
    compute_term_hits,
)
from wirescreen.matching.candidates.word_similarity import MAX_FUZZY_WORD_LENGTH, AsciiArray, MatchType, SpellingTables
from wirescreen.matching.indexing.index_layout import TermDictionary
from wirescreen.matching.indexing.term_dictionary import may_be_term_prefix
from wirescreen.matching.name_tokenizer import WordArray, WordGap, get_letter_count
from wirescreen.matching.word_flags import (
    COMPOUND_PREFIX,
    COMPOUND_SUFFIX,
    INSIGNIFICANT_MASK,
    LEGAL_FORM_WORD,
    NUMERAL,
    PARTICLE,
)
from wirescreen.text.character_table import SCRIPT_ARABIC
from wirescreen.text.tokenizer import TOKEN_NUMBER, compute_key, update_hash

BUFFER_TOO_SMALL = -1
HIT_CAPACITY_PER_WORD = 6 * MAX_HITS_PER_WORD  # including the hits of the compounds that end at the word

_MAX_COMPOUND_WORDS = 3
_MAX_DISGUISED_NUMBER_LENGTH = 2  # a longer number does not stand for letters


class TermHit(NamedTuple):
    """A row of a `TermHitArray`: `letters[letter_start:letter_end]` matches a term."""

    term_index: int
    match_type: int
    letter_start: int
    letter_end: int
    first_word_index: int
    last_word_index: int  # inclusive
    token_index: int  # set by the aligner: the position in the listed name
    name_index: int  # set by the aligner in the first hit of an alignment, and negative in the others


type TermHitArray = NDArray[np.void]
type TermHitRecord = np.void

TERM_HIT_DTYPE = np.dtype([(name, "i8") for name in TermHit._fields])


@jitable
def write_term_hit(
    hit: TermHitRecord,
    term_index: int,
    match_type: int,
    letter_start: int,
    letter_end: int,
    first_word_index: int,
    last_word_index: int,
) -> None:
    """Set the fields of `hit` that do not depend on an alignment."""
    hit["term_index"], hit["match_type"] = term_index, match_type
    hit["letter_start"], hit["letter_end"] = letter_start, letter_end
    hit["first_word_index"], hit["last_word_index"] = first_word_index, last_word_index


@jitable
def _may_form_compound(words: WordArray, first_index: int, last_index: int) -> bool:
    """Return whether these words may be one word with a different spelling: ABD AL-RAHMAN, or 83 and RLIN."""
    first_word, last_word = words[first_index], words[last_index]
    is_adjacent = last_index - first_index == 1
    if last_word["gap"] == WordGap.BOUNDARY or not (is_adjacent or words[first_index + 1]["flags"] & PARTICLE):
        return False
    if first_word["kind"] == TOKEN_NUMBER or last_word["kind"] == TOKEN_NUMBER:
        digit_count = get_letter_count(first_word if first_word["kind"] == TOKEN_NUMBER else last_word)
        return bool(is_adjacent and last_word["gap"] == WordGap.NONE and digit_count <= _MAX_DISGUISED_NUMBER_LENGTH)
    if is_adjacent and first_word["flags"] & last_word["flags"] & NUMERAL:  # SIXTY-SIXTH
        return True
    return bool(
        first_word["flags"] & COMPOUND_PREFIX
        or last_word["flags"] & COMPOUND_SUFFIX
        or first_word["script"] == SCRIPT_ARABIC
    )


@kernel
def find_term_hits(
    words: WordArray,
    letters: AsciiArray,
    dictionary: TermDictionary,
    spelling_tables: SpellingTables,
    flag_table: HashTable,
    cache: TermCache,
    hits: TermHitArray,
) -> int:
    """Write the term hits of `words` to `hits`, and return their number or `BUFFER_TOO_SMALL`.

    This also sets the lookup fields of each word (see `NameWord`).
    """
    header_table, headers, cached_hits = cache.header_table, cache.headers, cache.hits
    exact_table, prefix_filter, terms = dictionary.exact_table, dictionary.prefix_filter, dictionary.terms
    hit_count = significant_rank = legal_form_end_index = 0
    for word_index in range(len(words)):
        if hit_count + HIT_CAPACITY_PER_WORD > len(hits):
            return BUFFER_TOO_SMALL
        word = words[word_index]
        word["first_hit_index"], word["significant_rank"], word["flags"] = hit_count, significant_rank, 0
        letter_end, length, is_arabic = word["letter_end"], get_letter_count(word), word["script"] == SCRIPT_ARABIC
        is_exact_only = (
            word["kind"] == TOKEN_NUMBER and length > _MAX_DISGUISED_NUMBER_LENGTH
        ) or length > MAX_SEGMENTED_LENGTH

        # The word itself, and then each compound that ends with it.
        stop_index = word_index if is_exact_only else max(-1, word_index - _MAX_COMPOUND_WORDS)
        for first_index in range(word_index, stop_index, -1):
            letter_start, is_compound = words[first_index]["letter_start"], first_index < word_index
            if is_compound:
                if words[first_index]["field_index"] != word["field_index"]:
                    break
                if letter_end - letter_start > MAX_FUZZY_WORD_LENGTH:
                    break
                if not _may_form_compound(words, first_index, word_index):
                    continue
            key = compute_key(letters, letter_start, letter_end) if is_compound else word["key"]
            cache_key = update_hash(key, int64(2 * is_arabic + is_compound))
            header_index = get_value(header_table, cache_key)
            if header_index < 0:
                header_index = compute_term_hits(
                    letters[letter_start:letter_end],
                    is_arabic,
                    is_compound,
                    dictionary,
                    spelling_tables,
                    flag_table,
                    cache,
                )
                put_value(header_table, cache_key, header_index)
            if not is_compound:
                word["flags"] = headers[header_index]["flags"]
            for i in range(header_index + 1, header_index + 1 + headers[header_index]["hit_count"]):
                cached_hit = cached_hits[i]
                write_term_hit(
                    hits[hit_count],
                    int64(cached_hit["term_index"]),
                    int64(cached_hit["match_type"]),
                    letter_start + cached_hit["start"],
                    letter_start + cached_hit["end"],
                    first_index,
                    word_index,
                )
                hit_count += 1
        significant_rank += length > 1 and not word["flags"] & INSIGNIFICANT_MASK

        # Each term that starts with this word and is split by spaces or a line break.
        key, end_index = word["key"], word_index + 1
        while may_be_term_prefix(prefix_filter, key) and end_index - word_index <= MAX_FUZZY_WORD_LENGTH:
            term_index = get_value(exact_table, key) if is_exact_only or end_index - word_index > 1 else -1
            if term_index >= 0:
                write_term_hit(
                    hits[hit_count],
                    term_index,
                    MatchType.EXACT.value,
                    word["letter_start"],
                    words[end_index - 1]["letter_end"],
                    word_index,
                    end_index - 1,
                )
                hit_count += 1
                if terms[term_index]["flags"] & LEGAL_FORM_WORD:  # every legal form is a term of every index
                    legal_form_end_index = max(legal_form_end_index, end_index)
            if end_index == len(words) or words[end_index]["field_index"] != word["field_index"]:
                break
            for i in range(words[end_index]["letter_start"], words[end_index]["letter_end"]):
                key = update_hash(key, letters[i])
            end_index += 1
        word["in_split_legal_form"] = word_index < legal_form_end_index
    return hit_count
