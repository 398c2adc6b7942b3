"""Applies a relation model to the mentions of a batch."""

import numpy as np

from wirescreen.errors import ConfigError
from wirescreen.extract.semantics.mentions import MENTION_TYPES, BatchMentions, MentionArray, compute_type_mask
from wirescreen.extract.semantics.model_file import RELATED_LABEL_INDEX, UNRELATED_LABEL_INDEX, SemanticModel
from wirescreen.extract.semantics.naive_bayes import FeatureKeyArray, FloatArray, compute_posterior, estimate_parameters
from wirescreen.extract.semantics.pair_features import MAX_PAIR_DISTANCE, PAIR_FEATURE_NAMES, compute_pair_features
from wirescreen.kernels.hash_table import HashTable
from wirescreen.kernels.jit import kernel

_SUBJECT_COLUMN, _OBJECT_COLUMN, _PROBABILITY_COLUMN = _LINK_COLUMNS = range(3)


class RelationExtractor:
    """Links each object to its most probable subject, if that probability reaches the model's threshold."""

    def __init__(self, model: SemanticModel) -> None:
        if unknown_types := {*model.subjects, *model.objects} - set(MENTION_TYPES):
            raise ConfigError(f"relation `{model.name}` refers to the unknown entity type `{min(unknown_types)}`")
        self.name = model.name
        self._threshold = model.labels[RELATED_LABEL_INDEX].threshold
        self._subject_type_mask = compute_type_mask(model.subjects)
        self._object_type_mask = compute_type_mask(model.objects)
        self._feature_table, self._log_probabilities = estimate_parameters(model.decode_counts())
        self._key_buffer = np.empty(len(PAIR_FEATURE_NAMES), np.uint64)
        self._posterior_buffer = np.empty(2)

    def extract_links(self, mentions: BatchMentions) -> list[tuple[int, int, float]]:
        """Return `(subject index, object index, probability)`. The indexes are equal if the subject is the payer."""
        if not mentions.type_mask & self._object_type_mask:
            return []
        links = np.empty((len(mentions.rows), len(_LINK_COLUMNS)))
        link_count = _find_links(
            mentions.rows,
            self._subject_type_mask,
            self._object_type_mask,
            self._feature_table,
            self._log_probabilities,
            self._threshold,
            self._key_buffer,
            self._posterior_buffer,
            links,
        )
        if not link_count:
            return []
        return [
            (int(subject_index), int(object_index), probability)
            for subject_index, object_index, probability in links[:link_count].tolist()
        ]


@kernel
def _find_links(
    mentions: MentionArray,
    subject_type_mask: int,
    object_type_mask: int,
    feature_table: HashTable,
    log_probabilities: FloatArray,
    threshold: float,
    key_buffer: FeatureKeyArray,
    posterior: FloatArray,
    links: FloatArray,
) -> int:
    """Write at most one row per object to `links`, and return the row count."""
    link_count = 0
    for object_index in range(len(mentions)):
        if not object_type_mask >> mentions[object_index]["type_index"] & 1:
            continue
        # P(unrelated) is compared, because P(related) rounds to 1 for every near-certain pair.
        min_unrelated_probability = 1.0
        for subject_index in range(object_index - MAX_PAIR_DISTANCE, object_index + MAX_PAIR_DISTANCE + 1):
            if compute_pair_features(mentions, subject_index, object_index, subject_type_mask, key_buffer):
                compute_posterior(key_buffer, feature_table, log_probabilities, posterior)
                if posterior[UNRELATED_LABEL_INDEX] <= min_unrelated_probability:
                    min_unrelated_probability = posterior[UNRELATED_LABEL_INDEX]
                    links[link_count, _SUBJECT_COLUMN] = subject_index
                    links[link_count, _OBJECT_COLUMN] = object_index
                    links[link_count, _PROBABILITY_COLUMN] = posterior[RELATED_LABEL_INDEX]
        link_count += 1 - min_unrelated_probability >= threshold
    return link_count
