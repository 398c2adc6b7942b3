"""Trains the spelling model on the words of labelled name pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy import optimize, sparse, special

from wirescreen.matching.scoring.spelling_model import SpellingModel, extract_edit_features

type WordPair = tuple[str, str]  # in sorted order

_MIN_SIMILARITY = 0.5
_MIN_NEIGHBOUR_SIMILARITY = 0.6
_MIN_WORD_LENGTH = 2
_NEIGHBOUR_COUNT = 2
_MIN_FEATURE_COUNT = 3
_MIN_STORED_WEIGHT = 0.05
_L2_STRENGTH = 1.0


class NamePair(NamedTuple):
    """The folded words of two names, and whether they name the same party."""

    left_words: list[str]
    right_words: list[str]
    is_match: bool


def collect_word_pairs(name_pairs: Iterable[NamePair]) -> dict[WordPair, bool]:
    """Return pairs of similar words, each with whether it spells one name.

    The positive pairs are the aligned words of matching names. The negative ones are those of other names, and each
    word's nearest neighbours, unless a chain of two positive pairs connects them.
    """
    word_pairs_by_label: dict[bool, set[WordPair]] = {True: set(), False: set()}
    vocabulary: set[str] = set()
    for left_words, right_words, is_match in name_pairs:
        word_pairs_by_label[is_match].update(_align_words(left_words, right_words))
        vocabulary.update(left_words, right_words)
    variants: dict[str, set[str]] = {word: {word} for word in vocabulary}
    for word, other_word in word_pairs_by_label[True]:
        variants[word].add(other_word)
        variants[other_word].add(word)
    near_pairs = word_pairs_by_label[False].union(_find_neighbours(sorted(filter(str.isalpha, vocabulary))))
    labels = {pair: False for pair in near_pairs if variants[pair[0]].isdisjoint(variants[pair[1]])}
    return dict(sorted((labels | dict.fromkeys(word_pairs_by_label[True], True)).items()))


def train_spelling_model(labels: dict[WordPair, bool]) -> SpellingModel:
    """Fit an L2-regularized logistic regression, in which both classes have the same total weight."""
    features_by_pair = [extract_edit_features(*pair) for pair in labels]
    feature_counts = Counter(feature for features in features_by_pair for feature in features)
    feature_names = sorted(feature for feature, count in feature_counts.items() if count >= _MIN_FEATURE_COUNT)
    column_by_feature = {feature: column for column, feature in enumerate(feature_names)}
    cells = [
        (row, column_by_feature[feature])
        for row, features in enumerate(features_by_pair)
        for feature in features
        if feature in column_by_feature
    ]
    matrix = sparse.csr_array((np.ones(len(cells)), np.array(cells).T), shape=(len(labels), len(feature_names)))
    is_positive = np.array(list(labels.values()))
    signs = np.where(is_positive, 1.0, -1.0)
    row_weights = np.where(is_positive, 1.0, is_positive.sum() / (~is_positive).sum())

    def compute_loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margins = signs * (matrix @ weights)
        loss = row_weights @ np.logaddexp(0, -margins) + _L2_STRENGTH * (weights @ weights) / 2
        return loss, matrix.T @ (-row_weights * signs * special.expit(-margins)) + _L2_STRENGTH * weights

    weights = optimize.minimize(compute_loss, np.zeros(len(feature_names)), jac=True, method="L-BFGS-B").x
    named_weights = zip(feature_names, weights.round(2).tolist(), strict=True)
    return SpellingModel({feature: weight for feature, weight in named_weights if abs(weight) >= _MIN_STORED_WEIGHT})


def _align_words(left_words: Sequence[str], right_words: Sequence[str]) -> Iterator[WordPair]:
    """Pair the words that differ between two names, the most similar first."""
    left_only, right_only = set(left_words) - set(right_words), set(right_words) - set(left_words)
    candidates = [
        (Levenshtein.normalized_similarity(left, right), left, right)
        for left in left_only
        for right in right_only
        if min(len(left), len(right)) >= _MIN_WORD_LENGTH and (left + right).isalpha()
    ]
    for similarity, left, right in sorted(candidates, reverse=True):
        if similarity >= _MIN_SIMILARITY and left in left_only and right in right_only:
            left_only.remove(left)
            right_only.remove(right)
            yield min(left, right), max(left, right)


def _find_neighbours(words: Sequence[str]) -> Iterator[WordPair]:
    """Yield similar words with the same first letter or the same last two letters."""
    blocks: dict[str, list[str]] = {}
    for word in words:
        blocks.setdefault(word[0], []).append(word)
        blocks.setdefault(f"-{word[-2:]}", []).append(word)
    for block in blocks.values():
        similarities = process.cdist(
            block, block, scorer=Levenshtein.normalized_similarity, score_cutoff=_MIN_NEIGHBOUR_SIMILARITY
        )
        np.fill_diagonal(similarities, 0)
        for word, row in zip(block, similarities, strict=True):
            neighbour_indexes = row.nonzero()[0]
            for index in neighbour_indexes[np.argsort(-row[neighbour_indexes], kind="stable")[:_NEIGHBOUR_COUNT]]:
                yield min(word, block[index]), max(word, block[index])
