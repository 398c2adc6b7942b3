"""These functions are compiled only into kernels, so here they run as plain Python."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from wirescreen.matching.candidates.word_similarity import (
    NO_MATCH,
    MatchType,
    classify_word_match,
    compute_edit_distance,
    is_one_edit_apart,
    write_phonetic_form,
)
from wirescreen.matching.reference_data import get_reference_data

SHORT_WORDS = st.text("aehijkoqsuz", min_size=1, max_size=8)


def _encode(word):
    return np.array(list(word.encode()), np.uint8)


def _compute_phonetic_form(word, reading=0):
    output = np.zeros(2 * len(word), np.uint8)
    length = write_phonetic_form(
        _encode(word), get_reference_data().spelling_tables.phonetic_rules[2 * reading], output
    )
    return output[:length].tobytes().decode()


def _compute_reference_distance(source, target, costs, optional_letters):
    @cache
    def compute_prefix_distance(source_length, target_length):
        options = []
        if source_length:
            deletion_cost = int(costs[source[source_length - 1], 0])
            options.append(compute_prefix_distance(source_length - 1, target_length) + deletion_cost)
        if target_length:
            letter = target[target_length - 1]
            is_free = optional_letters[letter] and source_length > 0 and target_length < len(target)
            insertion_cost = 0 if is_free else int(costs[letter, 0])
            options.append(compute_prefix_distance(source_length, target_length - 1) + insertion_cost)
        if source_length and target_length:
            substitution_cost = int(costs[source[source_length - 1], target[target_length - 1]])
            options.append(compute_prefix_distance(source_length - 1, target_length - 1) + substitution_cost)
        return min(options, default=0)

    return compute_prefix_distance(len(source), len(target))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("shcherbakov", "cerbakov"),
        ("schtscherbakow", "cerbakov"),  # the longest pattern applies
        ("chtcherbakoff", "cerbakov"),
        ("offer", "ofer"),  # ff is v only at the end, and doubled letters collapse
        ("youssef", "iusef"),
        ("khalid", "halid"),
        ("alexander", "aleksander"),
        ("fatimah", "fatima"),
    ],
)
def test_phonetic_form_of_transliteration_is_canonical(word, expected):
    assert _compute_phonetic_form(word) == expected


@pytest.mark.parametrize(("word", "reading", "expected"), [("mueller", 1, "muler"), ("serhiy", 2, "sergi")])
def test_phonetic_form_in_alternative_reading_applies_its_rules(word, reading, expected):
    assert _compute_phonetic_form(word, reading) == expected != _compute_phonetic_form(word)


@given(SHORT_WORDS, SHORT_WORDS, st.integers(0, 1), st.integers(0, 60))
def test_edit_distance_within_limit_equals_reference(source, target, table_index, max_cost):
    tables = get_reference_data().spelling_tables
    arguments = _encode(source), _encode(target), tables.edit_costs[table_index], tables.optional_letters[table_index]
    distance = compute_edit_distance(*arguments, max_cost, np.zeros(len(target) + 1, np.int64))
    assert min(distance, max_cost + 1) == min(_compute_reference_distance(*arguments), max_cost + 1)


@given(st.text("ab", max_size=4), st.text("ab", max_size=4))
def test_is_one_edit_apart_for_any_words_agrees_with_osa(left, right):
    assert is_one_edit_apart(_encode(left), _encode(right)) == (OSA.distance(left, right) == 1)


@pytest.mark.parametrize(
    ("word", "term", "expected"),
    [
        ("wiktor", "viktor", MatchType.TRANSLITERATION),
        ("tarek", "tariq", MatchType.VARIANT),
        ("lobamov", "lobanov", MatchType.TYPO),
        ("lubamov", "lobanov", MatchType.LOOSE),
        ("petrov", "lobanov", NO_MATCH),
    ],
)
def test_classify_word_match_for_word_pair_returns_match_type(word, term, expected):
    word_form, term_form = (_encode(_compute_phonetic_form(text)) for text in (word, term))
    tables, row_buffer = get_reference_data().spelling_tables, np.zeros(32, np.int64)
    assert (
        classify_word_match(
            _encode(word), word_form, False, _encode(term), term_form, False, MatchType.LOOSE.value, tables, row_buffer
        )
        == expected
    )
