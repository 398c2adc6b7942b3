"""The character-level name model: naive Bayes over the hashed character n-grams of a word."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.jit import int64, jitable

NGRAM_BUCKET_COUNT = 1 << 16
NGRAM_SCORE_SCALE = 12  # a stored score is a log probability multiplied by this
MAX_WORD_LENGTH = 24  # further letters are ignored
_MAX_NGRAM_LENGTH = 4
MAX_NGRAM_COUNT = (MAX_WORD_LENGTH + 2) * _MAX_NGRAM_LENGTH

_BOUNDARY_CHARACTER = 1
_BITS_PER_CHARACTER = 7
_NGRAM_HASH_MULTIPLIER, _NGRAM_HASH_SHIFT = 2654435761, 15
_MIN_SCORE = -1 << 30
_MAX_CONFIDENCE = 3
_CONFIDENCE_STEPS_PER_NAT = 5
_NEUTRAL_NAME_SCORE, _MAX_NAME_SCORE = 4, 8
_NAME_SCORE_STEPS_PER_NAT = 4


class NgramClass(IntEnum):
    """The classes of the model, in the order of its score columns."""

    PERSON = 0
    LOCATION = 1
    BRAND = 2
    ORDINARY_WORD = 3
    GIBBERISH = 4


@jitable
def hash_ngrams(folded_text: NDArray[np.uint8], start: int, end: int, bucket_indexes: NDArray[np.int32]) -> int:
    """Write the buckets of the 2- to 4-grams of `folded_text[start:end]` to `bucket_indexes`, and return their count.

    The word is padded with one boundary character at each end.
    """
    end = min(end, start + MAX_WORD_LENGTH)
    ngram_count = 0
    for ngram_start in range(start - 1, end):
        packed_ngram = 0
        for i in range(ngram_start, min(ngram_start + _MAX_NGRAM_LENGTH, end + 1)):
            character = int64(folded_text[i]) if start <= i < end else _BOUNDARY_CHARACTER
            packed_ngram = packed_ngram << _BITS_PER_CHARACTER | character
            if i > ngram_start:
                ngram_hash = packed_ngram * _NGRAM_HASH_MULTIPLIER >> _NGRAM_HASH_SHIFT
                bucket_indexes[ngram_count] = ngram_hash & (NGRAM_BUCKET_COUNT - 1)
                ngram_count += 1
    return ngram_count


@jitable
def classify_ngrams(
    ngram_scores: NDArray[np.int8], bucket_indexes: NDArray[np.int32], ngram_count: int
) -> tuple[int, int, int]:
    """Return a word's most probable `NgramClass`, the confidence (0 to 3), and its name score (0 to 8).

    The name score compares `PERSON` with `ORDINARY_WORD`.
    """
    best_score = second_best_score = _MIN_SCORE
    best_class = person_score = word_score = 0
    for ngram_class in range(ngram_scores.shape[1]):
        score = 0
        for i in range(ngram_count):
            score += ngram_scores[bucket_indexes[i], ngram_class]
        if score > best_score:
            best_class, best_score, second_best_score = ngram_class, score, best_score
        else:
            second_best_score = max(second_best_score, score)
        if ngram_class == NgramClass.PERSON.value:
            person_score = score
        elif ngram_class == NgramClass.ORDINARY_WORD.value:
            word_score = score
    divisor = NGRAM_SCORE_SCALE * ngram_count  # converts a score sum to nats per n-gram
    confidence = (best_score - second_best_score) * _CONFIDENCE_STEPS_PER_NAT // divisor
    name_score = _NEUTRAL_NAME_SCORE + (person_score - word_score) * _NAME_SCORE_STEPS_PER_NAT // divisor
    return best_class, min(_MAX_CONFIDENCE, confidence), min(_MAX_NAME_SCORE, max(0, name_score))
