"""Computes the listed terms that a word may match, and caches them, so that most words cost one hash lookup."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable, create_table, get_value
from wirescreen.kernels.jit import int64, jitable
from wirescreen.matching.candidates.word_similarity import (
    MAX_FUZZY_KEY_COUNT,
    MAX_FUZZY_WORD_LENGTH,
    NO_MATCH,
    SKELETON_KEY_COUNT,
    AsciiArray,
    KeyArray,
    MatchType,
    SpellingTables,
    add_group_by_sound,
    classify_word_match,
    compute_vowel_signature,
    write_edit_keys,
    write_phonetic_form,
    write_skeleton_keys,
)
from wirescreen.matching.candidates.word_stems import (
    DICTIONARY_WORD_MASK,
    MIN_UNKNOWN_STEM_LENGTH,
    are_stems_equal,
    write_stem,
    write_stem_key,
)
from wirescreen.matching.indexing.index_layout import TermDictionary
from wirescreen.matching.indexing.term_dictionary import (
    CHECKSUM_BITS,
    CHECKSUM_MASK,
    VOWEL_SIGNATURE_MASK,
    may_be_term_prefix,
    scramble_key,
)
from wirescreen.matching.word_flags import (
    COMPOUND_PREFIX,
    COMPOUND_SUFFIX,
    KNOWN_WORD_MASK,
    NUMERAL,
    ORDINARY_WORD,
    PERSONAL_NAME,
    PLACE_NAME,
    get_equivalence_group,
    get_word_flags,
)
from wirescreen.text.tokenizer import HASH_SEED, compute_key, update_hash

MAX_HITS_PER_WORD = 2048
MAX_SEGMENTED_LENGTH = 255  # of a word that is searched for concatenated terms
MAX_CACHED_WORDS = 80_000

_MAX_CACHE_ROWS = 1_000_000
_CROWDED_BUCKET_SIZE = 48
_READING_COUNT = 4  # the rule sets of `spelling.txt`
_MIN_AMBIGUOUS_LENGTH, _MIN_AMBIGUOUS_ARABIC_LENGTH = 5, 3  # of a word that is looked up in every reading
_MIN_UNVOWELLED_LATIN_LENGTH = 4
_UNREACHABLE = 100  # as a segment count
_MIN_FREE_SEGMENT_LENGTH = 4  # of a term inside an unknown word whose other letters are not terms
_MIN_PARTLY_SEGMENTED_LENGTH = 7  # of such a word
_LETTERS_PER_EXTRA_SEGMENT = 6
_MAX_AFFIX_LENGTH = 8
_MIN_FUZZY_STEM_LENGTH = 4
_LETTER_A, _LETTER_L, _DIGIT_ONE = b"al1"

# A cached word is one header row followed by `hit_count` hit rows. Both have the same size and share one buffer.
_HEADER_DTYPE = np.dtype([("flags", "i4"), ("hit_count", "i4")])
_CACHED_HIT_DTYPE = np.dtype([("term_index", "i4"), ("match_type", "i2"), ("start", "u1"), ("end", "u1")])
_COUNTERS_DTYPE = np.dtype([("word_count", "i8"), ("row_count", "i8"), ("lookup_id", "i8")])
_PROBE_DTYPE = np.dtype([("start", "i8"), ("end", "i8"), ("checksum", "i8"), ("prefetched", "i8")])

type _HeaderArray = NDArray[np.void]
type _CachedHitArray = NDArray[np.void]
type _CountersArray = NDArray[np.void]
type _ProbeArray = NDArray[np.void]

# The rows of `TermCache.byte_buffers`.
_PHONETIC_FORM, _TERM_STEM, _UNDISGUISED_WORD, _SEGMENTS_FROM_START, _SEGMENTS_TO_END = range(5)


class TermCache(NamedTuple):
    """The term hits of recent words, and buffers for computing new ones. It is cleared when it is full."""

    header_table: HashTable  # from a word's hash to the index of its header
    headers: _HeaderArray
    hits: _CachedHitArray
    counters: _CountersArray  # one row
    last_lookup_ids: NDArray[np.int64]  # for each term, the last lookup that returned it
    candidate_terms: NDArray[np.int64]
    probes: _ProbeArray
    byte_buffers: NDArray[np.uint8]
    fuzzy_keys: KeyArray
    distance_buffer: NDArray[np.int64]


def create_term_cache(dictionary: TermDictionary) -> TermCache:
    """Return an empty cache for `dictionary`."""
    hits = np.zeros(_MAX_CACHE_ROWS, _CACHED_HIT_DTYPE)
    return TermCache(
        header_table=create_table(MAX_CACHED_WORDS),
        headers=hits.view(_HEADER_DTYPE),
        hits=hits,
        counters=np.zeros(1, _COUNTERS_DTYPE),
        last_lookup_ids=np.zeros(len(dictionary.terms), np.int64),
        candidate_terms=np.zeros(len(dictionary.terms), np.int64),
        probes=np.zeros(MAX_FUZZY_KEY_COUNT + 1, _PROBE_DTYPE),
        byte_buffers=np.zeros((_SEGMENTS_TO_END + 1, MAX_SEGMENTED_LENGTH + 1), np.uint8),
        fuzzy_keys=np.zeros(MAX_FUZZY_KEY_COUNT + 1, np.uint64),
        distance_buffer=np.zeros(2 * MAX_FUZZY_WORD_LENGTH + 1, np.int64),
    )


@jitable
def _append_hit(
    headers: _HeaderArray,
    hits: _CachedHitArray,
    header_index: int,
    term_index: int,
    match_type: int,
    start: int,
    end: int,
) -> None:
    header = headers[header_index]
    if header["hit_count"] < MAX_HITS_PER_WORD:
        header["hit_count"] += 1
        hit = hits[header_index + header["hit_count"]]
        hit["term_index"], hit["match_type"], hit["start"], hit["end"] = term_index, match_type, start, end


@jitable
def _find_candidate_terms(key_count: int, vowel_signature: int, dictionary: TermDictionary, cache: TermCache) -> int:
    """Write the terms under `cache.fuzzy_keys[:key_count]` to `cache.candidate_terms`, and return their number."""
    fuzzy_entries, bucket_offsets = dictionary.fuzzy_entries, dictionary.bucket_offsets
    probes, last_lookup_ids, counters = cache.probes, cache.last_lookup_ids, cache.counters[0]
    counters["lookup_id"] += 1
    lookup_id, candidate_count = counters["lookup_id"], 0
    for i in range(key_count):  # this loop has no branch, so the CPU overlaps its cache misses
        scrambled_key, probe = scramble_key(cache.fuzzy_keys[i]), probes[i]
        bucket_index = (scrambled_key >> CHECKSUM_BITS) & (len(bucket_offsets) - 2)
        bucket_start, bucket_end = bucket_offsets[bucket_index], bucket_offsets[bucket_index + 1]
        probe["start"], probe["end"] = bucket_start, bucket_end
        probe["checksum"] = scrambled_key & CHECKSUM_MASK & ~VOWEL_SIGNATURE_MASK | vowel_signature
        probe["prefetched"] = fuzzy_entries[min(bucket_start, len(fuzzy_entries) - 1)]["checksum"]
    for i in range(key_count):
        probe = probes[i]
        # If many terms share the skeleton in key 1, their vowel signatures must be equal too.
        is_crowded = i == 1 and probe["end"] - probe["start"] > _CROWDED_BUCKET_SIZE
        compared_bits = -1 if is_crowded else ~VOWEL_SIGNATURE_MASK
        for entry_index in range(probe["start"], probe["end"]):
            if (fuzzy_entries[entry_index]["checksum"] ^ probe["checksum"]) & compared_bits == 0:
                term_index = fuzzy_entries[entry_index]["term_index"]
                if last_lookup_ids[term_index] != lookup_id:
                    last_lookup_ids[term_index] = lookup_id
                    cache.candidate_terms[candidate_count] = term_index
                    candidate_count += 1
    return candidate_count


@jitable
def _append_similar_terms(
    word: AsciiArray,
    start: int,
    is_arabic: bool,
    min_match_type: int,
    max_match_type: int,
    header_index: int,
    dictionary: TermDictionary,
    tables: SpellingTables,
    flag_table: HashTable,
    cache: TermCache,
) -> None:
    """Append the terms that `word` matches up to `max_match_type`, recording at least `min_match_type` for each.

    `word` is the part of the cached word that begins at offset `start`.
    """
    key, end = compute_key(word, int64(0), len(word)), start + len(word)
    exact_term_index, flags = get_value(dictionary.exact_table, key), get_word_flags(flag_table, key)
    if exact_term_index >= 0:
        _append_hit(cache.headers, cache.hits, header_index, exact_term_index, min_match_type, start, end)
    if len(word) > MAX_FUZZY_WORD_LENGTH:
        return
    fuzzy_keys, phonetic_buffer = cache.fuzzy_keys, cache.byte_buffers[_PHONETIC_FORM]
    group_id, first_reading_key, previous_key = 0, HASH_SEED, HASH_SEED
    is_ambiguous = (
        len(word) >= (_MIN_AMBIGUOUS_ARABIC_LENGTH if is_arabic else _MIN_AMBIGUOUS_LENGTH)
        and not flags & ORDINARY_WORD
        and max_match_type >= MatchType.UNVOWELLED
    )
    for reading in range(_READING_COUNT if is_ambiguous else 1):
        rules = tables.phonetic_rules[2 * reading + is_arabic]
        phonetic_form = phonetic_buffer[: write_phonetic_form(word, rules, phonetic_buffer)]
        phonetic_key = compute_key(phonetic_form, int64(0), len(phonetic_form))
        if reading and phonetic_key in (first_reading_key, previous_key):
            continue
        previous_key = phonetic_key
        write_skeleton_keys(phonetic_form, not is_arabic, tables.skeleton_letters, fuzzy_keys)
        if reading == 0:
            first_reading_key = phonetic_key
            group_id = get_equivalence_group(flags if is_arabic else add_group_by_sound(flags, phonetic_form, tables))
            key_count = write_edit_keys(word, phonetic_form, fuzzy_keys) if len(word) > 1 else int64(0)
            fuzzy_keys[key_count] = group_id
            key_count += group_id > 0
        else:  # an alternative reading finds only terms with nearly the same phonetic form
            key_count = int64(SKELETON_KEY_COUNT)
            reading_match_type = MatchType.TRANSLITERATION.value if reading == 1 else MatchType.VARIANT.value
            min_match_type = max(min_match_type, reading_match_type)
            max_match_type = MatchType.UNVOWELLED.value if is_arabic else MatchType.VARIANT.value
        consonant_count = 0
        for letter in phonetic_form:
            consonant_count += letter >= _LETTER_A and not tables.optional_letters[1, letter]
        is_unvowelled = is_arabic or consonant_count == len(word) >= _MIN_UNVOWELLED_LATIN_LENGTH
        for i in range(_find_candidate_terms(key_count, compute_vowel_signature(phonetic_form), dictionary, cache)):
            term_index = cache.candidate_terms[i]
            term = dictionary.terms[term_index]
            if term_index == exact_term_index:
                continue
            if group_id and get_equivalence_group(int64(term["flags"])) == group_id:
                match_type = MatchType.EQUIVALENT.value
            elif flags & term["flags"] & NUMERAL:
                continue  # two different numbers
            else:
                match_type = classify_word_match(
                    word,
                    phonetic_form,
                    is_unvowelled,
                    dictionary.letters[term["letter_start"] : term["letter_end"]],
                    dictionary.letters[term["letter_end"] : term["phonetic_end"]],
                    term["is_unvowelled"] != 0,
                    max_match_type,
                    tables,
                    cache.distance_buffer,
                )
            if match_type != NO_MATCH and match_type <= max_match_type:
                match_type = max(match_type, min_match_type)
                _append_hit(cache.headers, cache.hits, header_index, term_index, match_type, start, end)


@jitable
def _append_inflected_terms(
    word: AsciiArray,
    flags: int,
    header_index: int,
    dictionary: TermDictionary,
    tables: SpellingTables,
    cache: TermCache,
) -> None:
    """Append the terms that have the stem of `word`."""
    stem_buffer, term_stem_buffer = cache.byte_buffers[_PHONETIC_FORM], cache.byte_buffers[_TERM_STEM]
    stem = stem_buffer[: write_stem(word, flags, tables, stem_buffer)]
    if not len(stem):
        return
    write_stem_key(stem, tables, cache.fuzzy_keys)
    zero, equivalent = int64(0), MatchType.EQUIVALENT.value
    exact_term_index = get_value(dictionary.exact_table, compute_key(word, zero, len(word)))
    for i in range(_find_candidate_terms(int64(1), zero, dictionary, cache)):
        term_index = cache.candidate_terms[i]
        term = dictionary.terms[term_index]
        term_flags = int64(term["flags"])
        if term_index == exact_term_index or not (
            (flags | term_flags) & DICTIONARY_WORD_MASK or len(stem) >= MIN_UNKNOWN_STEM_LENGTH
        ):
            continue
        shared_flags = flags & term_flags
        if shared_flags & PLACE_NAME or shared_flags & (PERSONAL_NAME | ORDINARY_WORD) == PERSONAL_NAME:
            continue  # two different names, such as AUSTRIA and AUSTRALIA
        term_letters = dictionary.letters[term["letter_start"] : term["letter_end"]]
        term_stem = term_stem_buffer[: write_stem(term_letters, term_flags, tables, term_stem_buffer)]
        if are_stems_equal(stem, term_stem, tables, cache.distance_buffer):
            _append_hit(cache.headers, cache.hits, header_index, term_index, equivalent, zero, len(word))


@jitable
def _append_segment_terms(
    word: AsciiArray, flags: int, is_arabic: bool, header_index: int, dictionary: TermDictionary, cache: TermCache
) -> None:
    """Append the terms that are concatenated in `word`. Only an unknown word may have a part that is not a term.

    Nearly any word can be segmented into short terms, so the number of segments is limited by the word's length.
    """
    headers, hits, header, length = cache.headers, cache.hits, cache.headers[header_index], len(word)
    # For each offset, the minimum number of terms that cover the letters before it, and the letters after it.
    from_start, to_end = cache.byte_buffers[_SEGMENTS_FROM_START], cache.byte_buffers[_SEGMENTS_TO_END]
    is_known = flags & KNOWN_WORD_MASK != 0
    min_segment_length = 3 if flags & (ORDINARY_WORD | PLACE_NAME) else 2
    for i in range(length + 1):
        # The digits of a folded Arabic word are letters.
        is_digit_boundary = not is_arabic and 0 < i < length and (word[i] < _LETTER_A) != (word[i - 1] < _LETTER_A)
        from_start[i] = 0 if i == 0 or is_digit_boundary else _UNREACHABLE
        to_end[i] = 0 if i == length or is_digit_boundary else _UNREACHABLE

    first_row = header_index + header["hit_count"] + 1
    for start in range(length):
        key = HASH_SEED
        for end in range(start + 1, length + (1 if start else 0)):  # the whole word is not a segment
            key = update_hash(key, word[end - 1])
            if not may_be_term_prefix(dictionary.prefix_filter, key):
                break
            is_long_enough = end - start >= min_segment_length or (not is_known and (start == 0 or end == length))
            if is_long_enough and (
                from_start[start] < _UNREACHABLE or (not is_known and end - start >= _MIN_FREE_SEGMENT_LENGTH)
            ):
                term_index = get_value(dictionary.exact_table, key)
                if term_index >= 0:
                    from_start[end] = min(from_start[end], from_start[start] + 1)
                    _append_hit(headers, hits, header_index, term_index, MatchType.EXACT.value, start, end)
    end_row = header_index + header["hit_count"] + 1
    for i in range(end_row - 1, first_row - 1, -1):
        to_end[hits[i]["start"]] = min(to_end[hits[i]["start"]], to_end[hits[i]["end"]] + 1)

    # Filter the new hits in place.
    header["hit_count"] -= end_row - first_row
    max_segments = 2 if is_known else min(2 + length // _LETTERS_PER_EXTRA_SEGMENT, from_start[length] + 1)
    allows_free_segments = not (is_known or is_arabic) and length >= _MIN_PARTLY_SEGMENTED_LENGTH
    for i in range(first_row, end_row):
        start, end = int64(hits[i]["start"]), int64(hits[i]["end"])
        is_at_boundary = from_start[start] == 0 or to_end[end] == 0
        if from_start[start] + 1 + to_end[end] <= max_segments or (
            allows_free_segments and end - start + is_at_boundary > _MIN_FREE_SEGMENT_LENGTH
        ):
            _append_hit(headers, hits, header_index, int64(hits[i]["term_index"]), MatchType.EXACT.value, start, end)


@jitable
def _clear_if_full(cache: TermCache) -> None:
    counters, header_table = cache.counters[0], cache.header_table
    if counters["word_count"] >= MAX_CACHED_WORDS or counters["row_count"] + MAX_HITS_PER_WORD >= len(cache.hits):
        for row_index in range(header_table.shape[0]):
            for column_index in range(header_table.shape[1]):
                header_table[row_index, column_index] = 0
        counters["word_count"] = counters["row_count"] = 0


@jitable
def _has_affix_flag(word: AsciiArray, start: int, end: int, affix_flags: HashTable, flag: int) -> bool:
    return end - start <= _MAX_AFFIX_LENGTH and get_word_flags(affix_flags, compute_key(word, start, end)) & flag != 0


@jitable
def compute_term_hits(
    word: AsciiArray,
    is_arabic: bool,
    is_compound: bool,
    dictionary: TermDictionary,
    tables: SpellingTables,
    flag_table: HashTable,
    cache: TermCache,
) -> int:
    """Add the hits of an uncached word, or of a compound of several words, and return the index of its header."""
    _clear_if_full(cache)
    counters, length = cache.counters[0], len(word)
    zero, exact = int64(0), MatchType.EXACT.value  # not literals, for each of which numba compiles a function again
    header_index, flags = counters["row_count"], get_word_flags(flag_table, compute_key(word, zero, length))
    header = cache.headers[header_index]
    header["flags"], header["hit_count"] = flags, 0

    max_match_type = MatchType.UNVOWELLED.value if is_compound else MatchType.LOOSE.value
    if is_compound and not is_arabic and (word[0] < _LETTER_A or word[-1] < _LETTER_A):
        max_match_type = MatchType.DISGUISED.value
    _append_similar_terms(
        word, zero, is_arabic, exact, max_match_type, header_index, dictionary, tables, flag_table, cache
    )

    # Read digits as letters, and then again with 1 as l.
    undisguised, disguised = cache.byte_buffers[_UNDISGUISED_WORD, :length], MatchType.DISGUISED.value
    for reads_one_as_l in range(0 if is_arabic else 2):
        digit_count = one_count = 0
        for i in range(length):
            undisguised[i] = _LETTER_L if reads_one_as_l and word[i] == _DIGIT_ONE else tables.digit_letters[word[i]]
            digit_count += word[i] < _LETTER_A
            one_count += word[i] == _DIGIT_ONE
        if (one_count if reads_one_as_l else digit_count) and digit_count < length:
            _append_similar_terms(
                undisguised,
                zero,
                is_arabic,
                disguised,
                max_match_type,
                header_index,
                dictionary,
                tables,
                flag_table,
                cache,
            )

    if not is_compound and length > 2:
        if not is_arabic:
            _append_inflected_terms(word, flags, header_index, dictionary, tables, cache)
        _append_segment_terms(word, flags, is_arabic, header_index, dictionary, cache)
        # Split at a compound affix, and match the stem fuzzily: ABDEL|RAHMAN, SALAH|UDDIN.
        for split in range(2, 0 if flags & ORDINARY_WORD else length - 2):
            has_prefix = _has_affix_flag(word, zero, split, tables.affix_flags, int64(COMPOUND_PREFIX))
            if not (has_prefix or _has_affix_flag(word, split, length, tables.affix_flags, int64(COMPOUND_SUFFIX))):
                continue
            for part, start, is_affix in ((word[:split], zero, has_prefix), (word[split:], split, not has_prefix)):
                is_short_stem = len(part) < _MIN_FUZZY_STEM_LENGTH and has_prefix and not is_arabic
                is_strict = is_short_stem or (is_affix and not (is_arabic and len(part) > 2))
                max_match_type = MatchType.EQUIVALENT.value if is_strict else MatchType.UNVOWELLED.value
                _append_similar_terms(
                    part, start, is_arabic, exact, max_match_type, header_index, dictionary, tables, flag_table, cache
                )
    counters["word_count"] += 1
    counters["row_count"] += header["hit_count"] + 1
    return int(header_index)
