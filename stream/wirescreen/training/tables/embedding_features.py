"""Reduces word vectors to three small integers per word, which describe words that are in no gazetteer."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.text.tokenizer import split_folded_words
from wirescreen.training.tables.table_io import RARELY_CAPITALISED, USUALLY_CAPITALISED

type FloatMatrix = NDArray[np.float32]

_MAX_WORDS = 220_000
_CAPITALISATION_BIN_EDGES = (0.25, 0.6, 0.9)  # the share of a word's occurrences that are not in lower case
_CLUSTER_COUNT = 400
_CLUSTER_SAMPLE_SIZE = 60_000  # the clusters are fitted to this many of the most frequent words
_KMEANS_ITERATIONS = 10
_ASSIGNMENT_CHUNK_COUNT = 20  # limits the size of the similarity matrix
_NORM_EPSILON = 1e-12
_COVARIANCE_REGULARISATION = 1e-4
_CONFIDENT_SCORE_MARGIN = 4


class EmbeddingFeatures(NamedTuple):
    """The last three columns of `table_io.WordRow`."""

    capitalisation_level: int
    cluster_id: int
    sense_id: int


def compute_embedding_features(
    spacy_pipeline: str, person_names: Set[str], place_names: Set[str], brand_names: Set[str]
) -> dict[str, EmbeddingFeatures]:
    """Return the features of each folded word that has a vector. The three name sets train the sense classifier."""
    folded_words, vectors, capitalised_shares = _load_case_folded_vectors(spacy_pipeline)
    capitalisation_levels = RARELY_CAPITALISED + np.digitize(capitalised_shares, _CAPITALISATION_BIN_EDGES)
    name_sets = (person_names, place_names, brand_names)
    is_name = np.array([[word in name_set for name_set in name_sets] for word in folded_words])
    is_name &= (capitalisation_levels >= USUALLY_CAPITALISED)[:, None]
    is_ordinary_word = capitalisation_levels == RARELY_CAPITALISED
    sense_ids = _classify_senses(vectors, np.column_stack([is_name, is_ordinary_word]))
    rows = zip(capitalisation_levels.tolist(), _assign_clusters(vectors).tolist(), sense_ids.tolist(), strict=True)
    return dict(zip(folded_words, map(EmbeddingFeatures._make, rows), strict=True))


def _load_case_folded_vectors(spacy_pipeline: str) -> tuple[Sequence[str], FloatMatrix, FloatMatrix]:
    """Return the folded words, their vectors, and the share of each word's occurrences that are not in lower case.

    The spellings of a word are merged. spaCy sorts vectors by frequency, so by Zipf's law each has the weight 1 / rank.
    """
    import spacy

    vocab = spacy.load(spacy_pipeline).vocab
    spelling_by_row: dict[int, str] = {}
    for key, row_index in vocab.vectors.key2row.items():
        spelling_by_row.setdefault(row_index, vocab.strings[key])
    ranked_spellings = [
        (row_index, spelling) for row_index, spelling in sorted(spelling_by_row.items()) if spelling.isalpha()
    ]
    source_vectors = _normalize_rows(np.asarray(vocab.vectors.data))
    index_by_word: dict[str, int] = {}
    merged_vectors = np.zeros((len(ranked_spellings), source_vectors.shape[1]), np.float32)
    case_weights = np.zeros((len(ranked_spellings), 2), np.float32)  # columns: lower case, other case
    folded_spellings = split_folded_words([spelling for _, spelling in ranked_spellings])
    for (row_index, spelling), folded_words in zip(ranked_spellings, folded_spellings, strict=True):
        word_index = index_by_word.setdefault("".join(folded_words), len(index_by_word))
        rank = row_index + 1
        merged_vectors[word_index] += source_vectors[row_index] / rank
        case_weights[word_index, int(not spelling.islower())] += 1 / rank
    word_count = min(len(index_by_word), _MAX_WORDS)
    vectors = _normalize_rows(merged_vectors[:word_count])
    capitalised_shares = case_weights[:word_count, 1] / case_weights[:word_count].sum(1)
    return list(index_by_word)[:word_count], _normalize_rows(vectors - vectors.mean(0)), capitalised_shares


def _normalize_rows(vectors: FloatMatrix) -> FloatMatrix:
    unit_vectors: FloatMatrix = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + _NORM_EPSILON)
    return unit_vectors


def _assign_clusters(vectors: FloatMatrix) -> NDArray[np.intp]:
    """Run spherical k-means, and return each vector's cluster id, starting at 1."""
    sample = vectors[:_CLUSTER_SAMPLE_SIZE]
    centroids = sample[np.random.default_rng(0).choice(len(sample), _CLUSTER_COUNT, replace=False)]
    for _ in range(_KMEANS_ITERATIONS):
        assignments = (sample @ centroids.T).argmax(1)
        cluster_sums = [sample[assignments == cluster_index].sum(0) for cluster_index in range(_CLUSTER_COUNT)]
        centroids = _normalize_rows(np.array(cluster_sums))
    chunks = np.array_split(vectors, _ASSIGNMENT_CHUNK_COUNT)
    return np.concatenate([(chunk @ centroids.T).argmax(1) + 1 for chunk in chunks])


def _classify_senses(vectors: FloatMatrix, sense_labels: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Classify by linear discriminant analysis, trained on the words that have exactly one of `sense_labels`.

    A word's sense id is `1 + 2 * sense_index`, plus 1 if the classification is confident.
    """
    is_unambiguous = sense_labels.sum(1) == 1
    vectors_by_sense = [vectors[has_sense & is_unambiguous] for has_sense in sense_labels.T]
    means = np.array([sense_vectors.mean(0) for sense_vectors in vectors_by_sense])
    covariance = np.mean([np.cov(sense_vectors.T) for sense_vectors in vectors_by_sense], axis=0)
    covariance += _COVARIANCE_REGULARISATION * np.eye(vectors.shape[1])
    directions = np.linalg.solve(covariance, means.T).astype(np.float32)
    scores = vectors @ directions - (means * directions.T).sum(1) / 2
    sorted_scores = np.sort(scores, axis=1)
    is_confident = sorted_scores[:, -1] - sorted_scores[:, -2] > _CONFIDENT_SCORE_MARGIN
    sense_ids: NDArray[np.intp] = 1 + 2 * scores.argmax(1) + is_confident
    return sense_ids
