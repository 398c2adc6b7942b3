"""Builds the term dictionary: every listed word, its rarity, and the keys by which similar words find it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HASH_MULTIPLIER, HashTable, build_table
from wirescreen.kernels.jit import int64, jitable, kernel
from wirescreen.matching.candidates.word_similarity import (
    MAX_FUZZY_KEY_COUNT,
    MAX_FUZZY_WORD_LENGTH,
    AsciiArray,
    KeyArray,
    SpellingTables,
    add_group_by_sound,
    compute_vowel_signature,
    write_edit_keys,
    write_phonetic_form,
    write_skeleton_keys,
)
from wirescreen.matching.candidates.word_stems import write_stem, write_stem_key
from wirescreen.matching.indexing.index_layout import (
    FUZZY_ENTRY_DTYPE,
    TERM_DTYPE,
    FuzzyEntryArray,
    TermArray,
    TermDictionary,
)
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.matching.word_flags import (
    KNOWN_WORD_MASK,
    MAX_RARITY_BITS,
    get_equivalence_group,
    get_rarity,
    get_word_flags,
)
from wirescreen.text.tokenizer import HASH_SEED, compute_key, update_hash

REFERENCE_ENTRY_COUNT = 14_000  # term frequencies of larger lists are scaled down to this number of entries

# The low bits of a scrambled key are its checksum, and the others select a bucket or a bit of the prefix filter.
CHECKSUM_BITS = 31
CHECKSUM_MASK = (1 << CHECKSUM_BITS) - 1
VOWEL_SIGNATURE_MASK = 0xFF  # the term's vowel signature replaces these bits of a checksum

_LETTER_A = ord("a")
_KEYS_PER_BUCKET = 4
_MIN_RARITY = 3
# `rarity.txt` underestimates how common the short words of Arabic names are.
_MAX_ARABIC_NAME_RARITY, _MAX_COMMON_ARABIC_NAME_LENGTH = 13, 7
_MIN_BRAND_RARITY = 13  # an unknown word in many company names is the brand of one group, and still identifies it
_MAX_SPELLING_RARITY_GAIN = 3  # over the most common spelling of the same phonetic form
_RARITY_LOSS_PER_DOUBLING = 1.5  # of the number of entries that contain a term
_RARITY_PER_CHARACTER = 4  # limits the rarity of numbers and of short words, of which few exist
_MAX_SHORT_WORD_LENGTH = 2


def build_term_dictionary(
    folded_words: Sequence[str],
    is_unvowelled: Sequence[bool],
    person_counts: Sequence[float],
    non_person_counts: Sequence[float],
    arabic_name_terms: set[int],
) -> TermDictionary:
    """Build the dictionary of `folded_words`. The counts are entries per term, scaled to `REFERENCE_ENTRY_COUNT`."""
    reference_data = get_reference_data()
    source_letters = np.frombuffer(bytearray("".join(folded_words), "ascii"), np.uint8)
    lengths = np.fromiter(map(len, folded_words), np.int64, len(folded_words))
    terms = np.zeros(len(folded_words), TERM_DTYPE)
    terms["is_unvowelled"] = is_unvowelled
    letters = np.empty(3 * len(source_letters), np.uint8)  # each word, and a phonetic form of up to twice its length
    exact_keys, phonetic_keys = np.empty((2, len(terms)), np.uint64)
    prefix_filter = np.zeros(1 << len(source_letters).bit_length(), np.uint8)
    # A deletion key for each letter, and 6 more for each term: its group, its stem, two skeletons and both whole forms.
    fuzzy_keys = np.empty(len(letters) + 6 * len(terms) + MAX_FUZZY_KEY_COUNT, np.uint64)
    fuzzy_term_indexes = np.empty(len(fuzzy_keys), np.int32)
    letter_count, key_count = _write_terms(
        source_letters,
        lengths,
        np.array(non_person_counts) > 0,
        np.empty(2 * MAX_FUZZY_WORD_LENGTH, np.uint8),
        reference_data.spelling_tables,
        reference_data.flag_table,
        terms,
        letters,
        exact_keys,
        phonetic_keys,
        prefix_filter,
        fuzzy_keys,
        fuzzy_term_indexes,
    )

    rarities = _estimate_rarities(terms, phonetic_keys, np.array(person_counts), np.array(non_person_counts))
    common_arabic_terms = [index for index in arabic_name_terms if lengths[index] <= _MAX_COMMON_ARABIC_NAME_LENGTH]
    rarities[common_arabic_terms] = np.minimum(rarities[common_arabic_terms], _MAX_ARABIC_NAME_RARITY)
    terms["rarity"] = np.minimum(rarities, [_get_max_rarity(word) for word in folded_words])

    bucket_offsets, fuzzy_entries = _build_fuzzy_table(fuzzy_keys[:key_count], fuzzy_term_indexes[:key_count])
    exact_table = build_table(exact_keys)
    return TermDictionary(letters[:letter_count], terms, exact_table, prefix_filter, bucket_offsets, fuzzy_entries)


@jitable
def scramble_key(key: np.uint64) -> int:
    """Return 62 well-mixed bits of `key`."""
    return int64((key * HASH_MULTIPLIER) >> np.uint64(2))


@jitable
def _locate_filter_bit(prefix_filter: NDArray[np.uint8], key: np.uint64) -> tuple[int, int]:
    """Return the byte index and the bit mask of `key` in `prefix_filter`."""
    bit_index = scramble_key(key) >> CHECKSUM_BITS
    return (bit_index >> 3) & (len(prefix_filter) - 1), 1 << (bit_index & 7)


@jitable
def may_be_term_prefix(prefix_filter: NDArray[np.uint8], key: np.uint64) -> bool:
    """Return False if no term starts with the letters whose hash is `key`. False positives are possible."""
    byte_index, bit_mask = _locate_filter_bit(prefix_filter, key)
    return bool(prefix_filter[byte_index] & bit_mask)


def _get_max_rarity(folded_word: str) -> int:
    if len(folded_word) <= _MAX_SHORT_WORD_LENGTH or folded_word.isdigit():
        return 1 + _RARITY_PER_CHARACTER * len(folded_word)
    return MAX_RARITY_BITS


def _estimate_rarities(
    terms: TermArray,
    phonetic_keys: KeyArray,
    person_counts: NDArray[np.float64],
    non_person_counts: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Return the lower of each term's general and list rarity. Spellings of one personal name are counted together."""
    _, phonetic_groups = np.unique(phonetic_keys, return_inverse=True)
    general_rarities = np.array([get_rarity(flags) for flags in terms["flags"].tolist()])
    group_rarities = np.full(len(terms), MAX_RARITY_BITS)
    np.minimum.at(group_rarities, phonetic_groups, general_rarities)
    spelling_rarities = group_rarities[phonetic_groups] + _MAX_SPELLING_RARITY_GAIN

    entry_counts = np.maximum(1, [np.bincount(phonetic_groups, person_counts)[phonetic_groups], non_person_counts])
    person_rarities, non_person_rarities = MAX_RARITY_BITS - _RARITY_LOSS_PER_DOUBLING * np.log2(entry_counts)
    brand_rarities = np.where(terms["flags"] & KNOWN_WORD_MASK, 0, _MIN_BRAND_RARITY)
    non_person_rarities = np.maximum(non_person_rarities, brand_rarities)

    rarities: NDArray[np.float64] = np.min(
        [general_rarities, spelling_rarities, person_rarities, non_person_rarities], axis=0
    )
    return np.maximum(_MIN_RARITY, rarities.round())


def _build_fuzzy_table(keys: KeyArray, term_indexes: NDArray[np.int32]) -> tuple[NDArray[np.int32], FuzzyEntryArray]:
    bucket_count = 1 << (len(keys) // _KEYS_PER_BUCKET).bit_length()
    bucket_indexes = (keys >> np.uint64(CHECKSUM_BITS)).astype(np.int64) & (bucket_count - 1)
    order = np.argsort(bucket_indexes, kind="stable")
    fuzzy_entries = np.empty(len(keys), FUZZY_ENTRY_DTYPE)
    fuzzy_entries["checksum"] = keys[order] & np.uint64(CHECKSUM_MASK)
    fuzzy_entries["term_index"] = term_indexes[order]
    return np.searchsorted(bucket_indexes[order], np.arange(bucket_count + 1)).astype(np.int32), fuzzy_entries


@kernel
def _write_terms(
    source_letters: AsciiArray,
    lengths: NDArray[np.int64],
    in_non_person_name: NDArray[np.bool_],
    stem_buffer: AsciiArray,
    spelling_tables: SpellingTables,
    flag_table: HashTable,
    terms: TermArray,
    letters: AsciiArray,
    exact_keys: KeyArray,
    phonetic_keys: KeyArray,
    prefix_filter: NDArray[np.uint8],
    fuzzy_keys: KeyArray,
    fuzzy_term_indexes: NDArray[np.int32],
) -> tuple[int, int]:
    """Fill `terms` and the arrays that follow it, and return the number of letters and of fuzzy keys."""
    source_offset = letter_count = key_count = int64(0)
    for term_index in range(len(terms)):
        term, key, letter_start, is_numeric = terms[term_index], HASH_SEED, letter_count, True
        for letter in source_letters[source_offset : source_offset + lengths[term_index]]:
            letters[letter_count] = letter
            letter_count += 1
            key = update_hash(key, letter)
            is_numeric = is_numeric and letter < _LETTER_A
            byte_index, bit_mask = _locate_filter_bit(prefix_filter, key)
            prefix_filter[byte_index] |= bit_mask
        source_offset += lengths[term_index]

        letter_end = letter_count
        word = letters[letter_start:letter_end]
        rules = spelling_tables.phonetic_rules[term["is_unvowelled"]]
        letter_count += write_phonetic_form(word, rules, letters[letter_end:])
        phonetic_form = letters[letter_end:letter_count]
        term["letter_start"], term["letter_end"], term["phonetic_end"] = letter_start, letter_end, letter_count
        flags = get_word_flags(flag_table, key)
        if not term["is_unvowelled"]:
            flags = add_group_by_sound(flags, phonetic_form, spelling_tables)
        term["flags"] = flags
        exact_keys[term_index] = key
        phonetic_keys[term_index] = compute_key(letters, letter_end, letter_count)

        first_key_index = key_count
        group_id = get_equivalence_group(flags)
        if group_id:
            fuzzy_keys[key_count] = group_id
            key_count += 1
        if in_non_person_name[term_index] and not (is_numeric or term["is_unvowelled"]):
            stem_length = write_stem(word, flags, spelling_tables, stem_buffer)
            if stem_length:
                write_stem_key(stem_buffer[:stem_length], spelling_tables, fuzzy_keys[key_count:])
                key_count += 1
        if not is_numeric and 1 < len(word) <= MAX_FUZZY_WORD_LENGTH:
            key_buffer = fuzzy_keys[key_count:]
            write_skeleton_keys(phonetic_form, term["is_unvowelled"] != 0, spelling_tables.skeleton_letters, key_buffer)
            key_count += write_edit_keys(word, phonetic_form, key_buffer)
        vowel_signature = compute_vowel_signature(phonetic_form)
        for i in range(first_key_index, key_count):
            fuzzy_keys[i] = scramble_key(fuzzy_keys[i]) & ~VOWEL_SIGNATURE_MASK | vowel_signature
            fuzzy_term_indexes[i] = term_index
    return letter_count, key_count
