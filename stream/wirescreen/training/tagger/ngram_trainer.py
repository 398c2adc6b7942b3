"""Trains the character n-gram name model."""

from collections.abc import Sequence
from random import Random
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.tagger.ngram_model import MAX_NGRAM_COUNT, NGRAM_BUCKET_COUNT, NGRAM_SCORE_SCALE, hash_ngrams
from wirescreen.kernels.jit import kernel

_RANDOM_STRING_COUNT = 60_000
_RANDOM_STRING_LENGTH_RANGE = (3, 12)
_FREQUENCY_EPSILON = 1e-6
# Interpolation with the mean frequency stops a category with few examples from scoring high on every rare n-gram.
_CATEGORY_WEIGHT = 0.9
_SMOOTHING_WEIGHT = 0.1


def train_ngram_model(
    person_names: Sequence[str], place_names: Sequence[str], brand_names: Sequence[str], ordinary_words: Sequence[str]
) -> NDArray[np.int8]:
    """Return a score for each n-gram slot and word category: the four arguments (folded), then random strings."""
    random = Random(0)
    random_strings = [
        "".join(random.choices(ascii_lowercase, k=random.randint(*_RANDOM_STRING_LENGTH_RANGE)))
        for _ in range(_RANDOM_STRING_COUNT)
    ]
    categories = (person_names, place_names, brand_names, ordinary_words, random_strings)
    counts = np.column_stack([_count_ngrams(category_words) for category_words in categories])
    frequencies = counts / counts.sum(0)
    mean_frequencies = frequencies.mean(1, keepdims=True) + _FREQUENCY_EPSILON
    log_ratios = np.log(_CATEGORY_WEIGHT * frequencies / mean_frequencies + _SMOOTHING_WEIGHT)
    scores: NDArray[np.int8] = np.rint(NGRAM_SCORE_SCALE * log_ratios).astype(np.int8)
    return scores


def _count_ngrams(folded_words: Sequence[str]) -> NDArray[np.int64]:
    counts = np.zeros(NGRAM_BUCKET_COUNT, np.int64)
    word_bytes = np.frombuffer("".join(folded_words).encode(), np.uint8).copy()
    word_offsets = np.cumsum([0, *map(len, folded_words)])
    _accumulate_ngram_counts(word_bytes, word_offsets, np.empty(MAX_NGRAM_COUNT, np.int32), counts)
    return counts


@kernel
def _accumulate_ngram_counts(
    word_bytes: NDArray[np.uint8],
    word_offsets: NDArray[np.int64],
    slot_buffer: NDArray[np.int32],
    counts: NDArray[np.int64],
) -> None:
    for word_index in range(len(word_offsets) - 1):
        ngram_count = hash_ngrams(word_bytes, word_offsets[word_index], word_offsets[word_index + 1], slot_buffer)
        for ngram_index in range(ngram_count):
            counts[slot_buffer[ngram_index]] += 1
