import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wirescreen.kernels.hash_table import build_table, get_value
from wirescreen.text.phrase_matcher import build_phrase_table, find_phrases
from wirescreen.text.tokenizer import tokenize


def test_find_phrases_across_punctuation_returns_longest():
    table = build_phrase_table(["New York", "new", "São Paulo"])
    assert find_phrases(table, tokenize(["to NEW-YORK, new sao paulo"])) == [[1, 4, 0], [5, 6, 1], [6, 8, 2]]


def test_find_phrases_across_two_texts_returns_nothing():
    assert find_phrases(build_phrase_table(["new york"]), tokenize(["new", "york"])) == []


@given(st.dictionaries(st.integers(0, 2**64 - 1), st.integers(0, 2**40)), st.integers(0, 2**64 - 1))
def test_hash_table_any_keys_equals_dict(pairs, extra_key):
    table = build_table(np.array(list(pairs), np.uint64), np.array(list(pairs.values()), np.int64))
    for key in [*pairs, extra_key]:
        assert get_value(table, np.uint64(key)) == pairs.get(key, -1)
