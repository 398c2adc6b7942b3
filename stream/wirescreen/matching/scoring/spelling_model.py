"""Estimates whether two words spell the same name, by logistic regression over the edits between them.

Each edit is described with its neighbouring letters, so the model learns that `-ov` and `-off` are one name, and that
`Zhirov` and `Zharov` are two.
"""

import math
from collections.abc import Mapping
from functools import cache, lru_cache, partial

import msgspec
from rapidfuzz.distance import Levenshtein

from wirescreen.files.resources import get_packaged_model_path

SPELLING_MODEL_FILE = "matching/spelling.json"

_CACHE_SIZE = 1 << 12
_ENDING_LENGTH = 3  # two letters and the end marker
_MAX_COST = 4.0
_MAX_LENGTH_BUCKET = 10
_MAX_DISTANCE_BUCKET = 4
_LETTER_CLASSES = str.maketrans("aeiouybcdfghjklmnpqrstvwxz", "V" * 6 + "C" * 20)


def extract_edit_features(word: str, other_word: str) -> list[str]:
    """Return the features of two different folded words. Their order does not matter."""
    left, right = (f"^{text}$" for text in sorted((word, other_word)))
    length = min(len(word), len(other_word), _MAX_LENGTH_BUCKET)
    distance = min(Levenshtein.distance(left, right), _MAX_DISTANCE_BUCKET)
    features = ["bias", f"length={length},distance={distance}"]
    left_start = right_start = 0
    for block in Levenshtein.opcodes(left, right).as_matching_blocks():
        if block.a > left_start or block.b > right_start:
            edit = "/".join(sorted((left[left_start : block.a], right[right_start : block.b])))
            before, after = left[max(left_start - 1, 0)], left[min(block.a, len(left) - 1)]
            before_class, after_class = before.translate(_LETTER_CLASSES), after.translate(_LETTER_CLASSES)
            edit_class = edit.translate(_LETTER_CLASSES)
            features += (
                f"[{edit}]",
                f"{before}[{edit}]",
                f"[{edit}]{after}",
                f"{before}[{edit}]{after}",
                f"{before_class}[{edit}]{after_class}",
                f"{before_class}[{edit_class}]{after_class}",
                f"[{edit_class}]..{left[-_ENDING_LENGTH:]}",  # the ending indicates the language
            )
        left_start, right_start = block.a + block.size, block.b + block.size
    return features


class SpellingModel:
    """Provides `compute_cost(word, other_word)`: the negative log-probability that both spell the same name."""

    def __init__(self, feature_weights: Mapping[str, float]) -> None:
        self.feature_weights = feature_weights
        self.compute_cost = lru_cache(_CACHE_SIZE)(partial(_compute_cost, feature_weights))


def _compute_cost(feature_weights: Mapping[str, float], word: str, other_word: str) -> float:
    if word == other_word:
        return 0.0
    log_odds = sum(feature_weights.get(feature, 0.0) for feature in extract_edit_features(word, other_word))
    return min(math.log1p(math.exp(-max(log_odds, -_MAX_COST))), _MAX_COST)


@cache
def load_spelling_model() -> SpellingModel:
    """Return the packaged model, whose file maps each feature to its weight."""
    content = get_packaged_model_path(SPELLING_MODEL_FILE).read_bytes()
    return SpellingModel(msgspec.json.decode(content, type=dict[str, float]))
