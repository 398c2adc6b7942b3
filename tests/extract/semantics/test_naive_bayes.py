import random

import numpy as np
import pytest
from nltk.classify import NaiveBayesClassifier
from nltk.probability import LaplaceProbDist

from wirescreen.extract.semantics.naive_bayes import (
    DocumentFeatures,
    compute_posterior,
    count_features,
    estimate_parameters,
)

LABEL_COUNT = 3
GROUP_COUNT = 4


def test_compute_posterior_with_feature_groups_matches_nltk():
    rng = random.Random(1)
    labels = [rng.randrange(LABEL_COUNT) for _ in range(200)]
    rows = [{group: 100 * group + rng.randrange(3 + label) for group in range(GROUP_COUNT)} for label in labels]
    reference = NaiveBayesClassifier.train(list(zip(rows, labels, strict=True)), estimator=LaplaceProbDist)
    keys = np.array([list(row.values()) for row in rows], np.uint64)
    documents = DocumentFeatures(keys.ravel(), np.arange(len(rows) + 1) * GROUP_COUNT)
    key_groups = np.tile(np.arange(GROUP_COUNT, dtype=np.uint8), len(rows))
    parameters = estimate_parameters(count_features(documents, np.eye(LABEL_COUNT)[labels], key_groups))
    posterior = np.empty(LABEL_COUNT)
    for row, row_keys in zip(rows, keys, strict=True):
        assert compute_posterior(row_keys, *parameters, posterior) == reference.classify(row)
        assert posterior == pytest.approx([reference.prob_classify(row).prob(label) for label in range(LABEL_COUNT)])
