"""Compares two words by phonetic form, consonant skeleton and edit distance."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable
from wirescreen.kernels.jit import int64, jitable
from wirescreen.matching.word_flags import KNOWN_WORD_MASK, get_equivalence_group, get_word_flags
from wirescreen.text.tokenizer import HASH_SEED, compute_key, update_hash

type AsciiArray = NDArray[np.uint8]
type KeyArray = NDArray[np.uint64]


class MatchType(IntEnum):
    """How a payment word relates to a listed word, from the most reliable to the least.

    `PREFIX` and `INITIAL` arise only during alignment, never from a term lookup.
    """

    EXACT = 0
    DISGUISED = 1  # digits for letters
    EQUIVALENT = 2  # an abbreviation, numeral or nickname in `equivalents.txt`
    TRANSLITERATION = 3
    VARIANT = 4
    UNVOWELLED = 5
    TYPO = 6
    LOOSE = 7
    PREFIX = 8
    INITIAL = 9


NO_MATCH = -1
MAX_FUZZY_WORD_LENGTH = 40  # longer words match only exactly
MAX_FUZZY_KEY_COUNT = 4 * MAX_FUZZY_WORD_LENGTH  # a phonetic form is at most twice as long as its word
SKELETON_KEY_COUNT = 2
RULE_WIDTH = 8
DEFAULT_EDIT_COST = 7  # of an edit that no transliteration explains

_WORD_END, _LETTER_A, _LETTER_E, _LETTER_H, _LETTER_I, _LETTER_O, _LETTER_U, _LETTER_V = b"$aehiouv"
_ARABIC_SEED, _LATIN_SEED = np.uint64(1), np.uint64(2)
_MIN_TYPO_LENGTH = 4
_MIN_SELECTIVE_SKELETON_LENGTH = 3
_SIGNATURE_SYLLABLE_COUNT = 3
_MAX_TRANSLITERATION_COST = 1
_MAX_UNVOWELLED_COST = 4
_MAX_UNVOWELLED_TERM_COST = 2  # lower, since names of every language are compared with such a term


class SpellingTables(NamedTuple):
    """The tables of `gazetteers/matching/spelling.txt`, indexed by ASCII letter."""

    phonetic_rules: NDArray[np.uint8]  # [2 * reading + is_arabic, first letter, rule]: a pattern and its replacement
    edit_costs: NDArray[np.uint8]  # [is_unvowelled, letter, substituted letter or 0 for a deletion]
    skeleton_letters: AsciiArray
    digit_letters: AsciiArray
    optional_letters: NDArray[np.uint8]  # [is_unvowelled, letter]: whether the other word may omit the letter
    affix_flags: HashTable  # the compound prefixes and suffixes, in a table small enough to stay in the CPU cache
    ending_table: HashTable  # the inflectional endings
    group_by_sound: HashTable  # from the phonetic form of a name in `equivalents.txt` to its packed group


@jitable
def write_phonetic_form(word: AsciiArray, rules: NDArray[np.uint8], output: AsciiArray) -> int:
    """Write the phonetic form of `word` to `output`, and return its length."""
    length = offset = 0
    while offset < len(word):
        first_letter = word[offset]
        rule_index = match_length = 0
        while rules[first_letter, rule_index, 0]:
            while rules[first_letter, rule_index, match_length] == (
                word[offset + match_length] if offset + match_length < len(word) else _WORD_END
            ):
                match_length += 1
            if rules[first_letter, rule_index, match_length] == 0:
                break
            rule_index, match_length = rule_index + 1, 0
        for i in range(RULE_WIDTH if match_length else 1):
            letter = rules[first_letter, rule_index, RULE_WIDTH + i] if match_length else first_letter
            if letter == 0:
                break
            if length == 0 or output[length - 1] != letter:
                output[length] = letter
                length += 1
        offset += max(1, match_length)
    return length


@jitable
def add_group_by_sound(flags: int, phonetic_form: AsciiArray, tables: SpellingTables) -> int:
    """Return `flags`, with the equivalence group of the name that an unknown word sounds like, if there is one."""
    if flags & KNOWN_WORD_MASK or get_equivalence_group(flags):
        return flags
    return flags | get_word_flags(tables.group_by_sound, compute_key(phonetic_form, int64(0), len(phonetic_form)))


@jitable
def _append_deletion_keys(word: AsciiArray, keys: KeyArray, key_count: int) -> int:
    """Append the hashes of `word` and of its one-letter deletions. Words one edit apart share one of them."""
    prefix_key = HASH_SEED
    for deleted_index in range(len(word)):
        if len(word) >= _MIN_TYPO_LENGTH and (deleted_index == 0 or word[deleted_index] != word[deleted_index - 1]):
            key = prefix_key
            for i in range(deleted_index + 1, len(word)):
                key = update_hash(key, word[i])
            keys[key_count] = key
            key_count += 1
        prefix_key = update_hash(prefix_key, word[deleted_index])
    keys[key_count] = prefix_key
    return key_count + 1


@jitable
def write_skeleton_keys(
    phonetic_form: AsciiArray, use_arabic_seed: bool, skeleton_letters: AsciiArray, keys: KeyArray
) -> None:
    """Write the two consonant skeleton hashes of a word to the start of `keys`.

    `keys[0]` pairs words in Arabic script with words in other scripts. It omits v, which Arabic writes like u.
    `keys[1]` also covers the first vowel if the skeleton is so short that hundreds of words would share it.
    """
    keys[0] = _ARABIC_SEED if use_arabic_seed else _LATIN_SEED
    keys[1] = HASH_SEED
    previous_group = previous_group_without_v = consonant_count = first_vowel_code = 0
    for letter in phonetic_form:
        group = skeleton_letters[letter]
        if group and group != previous_group:
            keys[1] = update_hash(keys[1], group)
            previous_group, consonant_count = group, consonant_count + 1
        if group and group != _LETTER_V and group != previous_group_without_v:
            keys[0] = update_hash(keys[0], group)
            previous_group_without_v = group
        if not group and not first_vowel_code:
            is_rounded = (letter == _LETTER_O) | (letter == _LETTER_U)
            first_vowel_code = 1 + is_rounded + 2 * (letter == _LETTER_H) + 4 * consonant_count
    keys[1] = update_hash(keys[1], int64(first_vowel_code if consonant_count < _MIN_SELECTIVE_SKELETON_LENGTH else 0))


@jitable
def compute_vowel_signature(phonetic_form: AsciiArray) -> int:
    """Return one byte: the vowel class (a, e/i or o/u) of the first three syllables, and whether more follow."""
    signature = syllable_count = 0
    follows_vowel = False
    for letter in phonetic_form:
        if letter == _LETTER_A:
            vowel_class = 1
        elif letter in (_LETTER_E, _LETTER_I):
            vowel_class = 2
        else:
            vowel_class = 3 if letter in (_LETTER_O, _LETTER_U) else 0
        if vowel_class and not follows_vowel and syllable_count <= _SIGNATURE_SYLLABLE_COUNT:
            signature = signature << 2 | (vowel_class if syllable_count < _SIGNATURE_SYLLABLE_COUNT else 1)
            syllable_count += 1
        follows_vowel = vowel_class > 0
    return signature


@jitable
def write_edit_keys(word: AsciiArray, phonetic_form: AsciiArray, keys: KeyArray) -> int:
    """Write the deletion keys of both forms after the skeleton keys, and return the total number of keys."""
    forms_differ = len(phonetic_form) != len(word)
    for i in range(min(len(phonetic_form), len(word))):
        forms_differ = forms_differ or phonetic_form[i] != word[i]
    key_count = _append_deletion_keys(word, keys, int64(SKELETON_KEY_COUNT))
    return _append_deletion_keys(phonetic_form, keys, key_count) if forms_differ else key_count


@jitable
def is_one_edit_apart(left: AsciiArray, right: AsciiArray) -> bool:
    """Return whether the words differ by one insertion, deletion, substitution or adjacent transposition."""
    min_length = min(len(left), len(right))
    prefix_length = suffix_length = 0
    while prefix_length < min_length and left[prefix_length] == right[prefix_length]:
        prefix_length += 1
    while (
        suffix_length < min_length - prefix_length
        and left[len(left) - 1 - suffix_length] == right[len(right) - 1 - suffix_length]
    ):
        suffix_length += 1
    left_remainder = len(left) - prefix_length - suffix_length
    right_remainder = len(right) - prefix_length - suffix_length
    if left_remainder == right_remainder == 2:
        return bool(left[prefix_length] == right[prefix_length + 1] and left[prefix_length + 1] == right[prefix_length])
    return max(left_remainder, right_remainder) == 1


@jitable
def compute_edit_distance(
    source: AsciiArray,
    target: AsciiArray,
    costs: NDArray[np.uint8],
    optional_letters: AsciiArray,
    max_cost: int,
    row_buffer: NDArray[np.int64],
) -> int:
    """Return the weighted edit distance, or some value above `max_cost` if the distance exceeds it.

    Inserting one of the `optional_letters` is free, except at the start or the end of `target`.
    """
    row_buffer[0] = 0
    for j in range(len(target)):
        row_buffer[j + 1] = row_buffer[j] + costs[target[j], 0]
    for letter in source:
        deletion_cost, diagonal = costs[letter, 0], row_buffer[0]
        row_minimum = current = row_buffer[0] = diagonal + deletion_cost
        for j in range(len(target)):
            above = row_buffer[j + 1]
            insertion_cost = 0 if optional_letters[target[j]] and j < len(target) - 1 else costs[target[j], 0]
            current = min(diagonal + costs[letter, target[j]], above + deletion_cost, current + insertion_cost)
            row_buffer[j + 1], diagonal, row_minimum = current, above, min(row_minimum, current)
        if row_minimum > max_cost:
            return int(row_minimum)
    return int(row_buffer[len(target)])


@jitable
def _get_max_loose_cost(length: int, max_variant_cost: int) -> int:
    """Return the edit budget for phonetic forms of at least `length` letters. Longer words may differ more."""
    if length >= 10:
        return 2 * DEFAULT_EDIT_COST
    if length >= 7:
        return DEFAULT_EDIT_COST + 3  # one arbitrary edit and one vowel
    return DEFAULT_EDIT_COST if length >= 5 else max_variant_cost


@jitable
def classify_word_match(
    word: AsciiArray,
    phonetic_form: AsciiArray,
    is_unvowelled: bool,
    term: AsciiArray,
    term_phonetic_form: AsciiArray,
    is_term_unvowelled: bool,
    max_match_type: int,
    tables: SpellingTables,
    row_buffer: NDArray[np.int64],
) -> int:
    """Return the `MatchType` value of `word` for the different word `term`, or `NO_MATCH`.

    A type above `max_match_type` may be reported as `NO_MATCH`, which takes less time.
    """
    costs, optional_letters = tables.edit_costs, tables.optional_letters
    if is_unvowelled != is_term_unvowelled:
        source, target = (phonetic_form, term_phonetic_form) if is_unvowelled else (term_phonetic_form, phonetic_form)
        max_cost = min(len(source) - 2, _MAX_UNVOWELLED_COST if is_unvowelled else _MAX_UNVOWELLED_TERM_COST)
        if (
            len(source) > 1
            and compute_edit_distance(source, target, costs[1], optional_letters[1], max_cost, row_buffer) <= max_cost
        ):
            return MatchType.UNVOWELLED.value
    min_length = min(len(phonetic_form), len(term_phonetic_form))
    max_variant_cost = min(min_length - 1, DEFAULT_EDIT_COST - 1)
    max_loose_cost = max_variant_cost
    if max_match_type >= MatchType.LOOSE:
        max_loose_cost = _get_max_loose_cost(min_length, max_variant_cost)
    cost = max_loose_cost + 1
    if abs(len(phonetic_form) - len(term_phonetic_form)) * 2 <= max_loose_cost:  # no deletion costs less than 2
        cost = compute_edit_distance(
            phonetic_form, term_phonetic_form, costs[0], optional_letters[0], max_loose_cost, row_buffer
        )
    if cost <= max_variant_cost:
        return MatchType.TRANSLITERATION.value if cost <= _MAX_TRANSLITERATION_COST else MatchType.VARIANT.value
    if max(len(word), len(term)) >= _MIN_TYPO_LENGTH and is_one_edit_apart(word, term):
        return MatchType.TYPO.value
    return MatchType.LOOSE.value if cost <= max_loose_cost else NO_MATCH
