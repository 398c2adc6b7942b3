"""Naive Bayes with add-one smoothing, shared by the purpose, sentiment and relation models."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable, build_table, get_value
from wirescreen.kernels.jit import kernel

type FeatureKeyArray = NDArray[np.uint64]
type FloatArray = NDArray[np.float64]

_PRIOR_ROW = -1


class DocumentFeatures(NamedTuple):
    """The features of several documents. Those of document `d` are `keys[offsets[d] : offsets[d + 1]]`."""

    keys: FeatureKeyArray
    offsets: NDArray[np.int64]


class TrainingCounts(NamedTuple):
    """The weighted counts of a training set."""

    feature_keys: FeatureKeyArray
    feature_groups: NDArray[np.uint8]  # a group is the values of one variable, such as the word after an entity
    feature_counts: FloatArray  # indexed by [feature, label]
    label_counts: FloatArray  # documents per label


class NaiveBayesParameters(NamedTuple):
    """The estimated parameters of a model."""

    feature_table: HashTable  # feature key -> row of `log_probabilities`
    log_probabilities: FloatArray  # indexed by [feature, label]; the last row is the prior


def count_features(
    documents: DocumentFeatures, label_weights: FloatArray, key_groups: NDArray[np.uint8] | None = None
) -> TrainingCounts:
    """Count each document with the weights in its row of `label_weights`. `key_groups` parallels `documents.keys`."""
    feature_keys, first_indexes, feature_indexes = np.unique(documents.keys, return_index=True, return_inverse=True)
    occurrence_weights = np.repeat(label_weights, np.diff(documents.offsets), axis=0)
    counts_per_label = [np.bincount(feature_indexes, weights, len(feature_keys)) for weights in occurrence_weights.T]
    return TrainingCounts(
        feature_keys=feature_keys,
        feature_groups=np.zeros(len(feature_keys), np.uint8) if key_groups is None else key_groups[first_indexes],
        feature_counts=np.stack(counts_per_label, axis=1).astype(np.float64),
        label_counts=label_weights.sum(0),
    )


def estimate_parameters(counts: TrainingCounts) -> NaiveBayesParameters:
    """P(feature | label) is (count + 1) / (the label's count in the feature's group + the size of that group)."""
    likelihoods = counts.feature_counts + 1.0
    for group in set(counts.feature_groups.tolist()):
        is_in_group = counts.feature_groups == group
        likelihoods[is_in_group] /= likelihoods[is_in_group].sum(0)
    prior = (counts.label_counts + 1) / (counts.label_counts + 1).sum()
    return NaiveBayesParameters(build_table(counts.feature_keys), np.log(np.vstack([likelihoods, prior])))


@kernel
def compute_posterior(
    feature_keys: FeatureKeyArray, feature_table: HashTable, log_probabilities: FloatArray, posterior: FloatArray
) -> int:
    """Write P(label | `feature_keys`) to `posterior`, ignoring unknown keys.

    Return the index of the most probable label, or -1 if no key is known.
    """
    label_count, best_label, has_known_feature = len(posterior), 0, False
    for label in range(label_count):
        posterior[label] = log_probabilities[_PRIOR_ROW, label]
    for key in feature_keys:
        row = get_value(feature_table, key)
        if row >= 0:
            has_known_feature = True
            for label in range(label_count):
                posterior[label] += log_probabilities[row, label]
    for label in range(label_count):
        if posterior[label] > posterior[best_label]:
            best_label = label
    max_log_probability, total = posterior[best_label], 0.0
    for label in range(label_count):
        posterior[label] = math.exp(posterior[label] - max_log_probability)
        total += posterior[label]
    for label in range(label_count):
        posterior[label] /= total
    return best_label if has_known_feature else -1
