"""Classifies texts by their word unigrams, bigrams and trigrams."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.semantics.model_file import ModelLabel, SemanticModel, SemanticTask
from wirescreen.extract.semantics.naive_bayes import (
    DocumentFeatures,
    FeatureKeyArray,
    FloatArray,
    compute_posterior,
    estimate_parameters,
)
from wirescreen.extract.semantics.semantic_words import load_semantic_word_lists
from wirescreen.kernels.hash_table import HashTable, build_table, create_table, get_value
from wirescreen.kernels.jit import int64, jitable, kernel
from wirescreen.text.field_batch import FIELD_TEXT, FieldBatch
from wirescreen.text.phrase_matcher import extend_phrase_key
from wirescreen.text.tokenizer import TOKEN_NUMBER, TOKEN_PUNCTUATION, TokenArray, compute_key, tokenize

_STEM_LENGTH = 7  # a prefix of this length merges a word's inflections, and its truncations in short fields
_MAX_FEATURES_PER_TOKEN = 3  # a unigram, a bigram and a trigram
_MIN_SUBWORD_LENGTH = 5
_MIN_COMPOUND_PREFIX_LENGTH = 4  # letters before a subword that ends a compound
_PREDICTION_WIDTH = 3  # field index, label index, probability
_NO_KEY = np.uint64(0)


class TextClassifier:
    """Applies a purpose or sentiment model.

    The purpose task drops stop words, and replaces an unknown word by a known subword: `Kaltmiete` by `Miete`. The
    sentiment task does neither, since `you` and `I` are evidence, and an insult inside a town's name is not.
    """

    def __init__(self, model: SemanticModel) -> None:
        self._labels = model.labels
        self._feature_table, self._log_probabilities = estimate_parameters(model.decode_counts())
        self._stop_word_table = _build_stop_word_table(model.task)
        self._subword_table = self._feature_table if model.task == "purpose" else create_table(0)

    def classify_batch(self, batch: FieldBatch) -> list[tuple[int, ModelLabel, float]]:
        """Return `(field index, label, probability)` for each `text` field whose best label reaches its threshold."""
        tokens = batch.tokens
        key_buffer = np.empty(_MAX_FEATURES_PER_TOKEN * len(tokens.rows), np.uint64)
        output_buffer = np.empty(_PREDICTION_WIDTH * len(batch.records) + len(self._labels))
        output_length = _classify_fields(
            tokens.rows,
            tokens.token_offsets,
            tokens.folded,
            batch.kinds,
            self._stop_word_table,
            self._subword_table,
            self._feature_table,
            self._log_probabilities,
            key_buffer,
            output_buffer,
        )
        values = iter(output_buffer[:output_length].tolist())
        return [
            (int(field_index), label, int(probability * 1000 + 0.5) / 1000)  # rounded to three decimals
            for field_index, label_index, probability in zip(values, values, values, strict=False)
            if probability >= (label := self._labels[int(label_index)]).threshold
        ]


def compute_document_features(task: SemanticTask, texts: Sequence[str]) -> DocumentFeatures:
    """Return the features of the training `texts`, without subword replacement."""
    tokens = tokenize(texts)
    stop_word_table, subword_table = _build_stop_word_table(task), create_table(0)
    keys, offsets = np.empty(_MAX_FEATURES_PER_TOKEN * len(tokens.rows), np.uint64), [0]
    for text_tokens in np.split(tokens.rows, tokens.token_offsets[1:-1]) if texts else ():
        key_count = _compute_ngram_keys(text_tokens, tokens.folded, stop_word_table, subword_table, keys[offsets[-1] :])
        offsets.append(offsets[-1] + key_count)
    return DocumentFeatures(keys[: offsets[-1]], np.array(offsets))


def _build_stop_word_table(task: SemanticTask) -> HashTable:
    if task != "purpose":
        return create_table(0)
    return build_table(tokenize([load_semantic_word_lists()["neutral"]]).rows["key"])


@kernel
def _classify_fields(
    tokens: TokenArray,
    token_offsets: NDArray[np.int32],
    folded_text: NDArray[np.uint8],
    field_kinds: NDArray[np.uint8],
    stop_word_table: HashTable,
    subword_table: HashTable,
    feature_table: HashTable,
    log_probabilities: FloatArray,
    key_buffer: FeatureKeyArray,
    output_buffer: FloatArray,
) -> int:
    """Write consecutive predictions to `output_buffer`, and return the number of values written.

    The end of `output_buffer` is scratch space for one posterior.
    """
    output_length, posterior = 0, output_buffer[-log_probabilities.shape[1] :]
    for field_index in range(len(field_kinds)):
        if field_kinds[field_index] == FIELD_TEXT:
            field_tokens = tokens[token_offsets[field_index] : token_offsets[field_index + 1]]
            key_count = _compute_ngram_keys(field_tokens, folded_text, stop_word_table, subword_table, key_buffer)
            best_label = compute_posterior(key_buffer[:key_count], feature_table, log_probabilities, posterior)
            if best_label >= 0:
                output_buffer[output_length] = field_index
                output_buffer[output_length + 1] = best_label
                output_buffer[output_length + 2] = posterior[best_label]
                output_length += _PREDICTION_WIDTH
    return output_length


@kernel
def _compute_ngram_keys(
    tokens: TokenArray,
    folded_text: NDArray[np.uint8],
    stop_word_table: HashTable,
    subword_table: HashTable,
    keys: FeatureKeyArray,
) -> int:
    """Write the n-gram keys of one text to `keys`, and return their count."""
    key_count, previous_stem_key, previous_bigram_key, follows_content_word = 0, _NO_KEY, _NO_KEY, False
    for token in tokens:
        if token["kind"] == TOKEN_NUMBER or token["kind"] == TOKEN_PUNCTUATION:
            continue
        start, end = int64(token["folded_start"]), int64(token["folded_end"])
        stem_key = (
            token["key"] if end - start <= _STEM_LENGTH else compute_key(folded_text, start, start + _STEM_LENGTH)
        )
        is_content_word = get_value(stop_word_table, token["key"]) < 0
        if is_content_word:
            if get_value(subword_table, stem_key) >= 0:
                keys[key_count] = stem_key
            else:
                keys[key_count] = _find_subword_key(folded_text, start, end, subword_table) or stem_key
            key_count += 1
        bigram_key = extend_phrase_key(previous_stem_key, stem_key) if previous_stem_key else _NO_KEY
        if bigram_key and (is_content_word or follows_content_word):
            keys[key_count] = bigram_key
            key_count += 1
            if previous_bigram_key:
                keys[key_count] = extend_phrase_key(previous_bigram_key, stem_key)
                key_count += 1
        previous_stem_key, previous_bigram_key, follows_content_word = stem_key, bigram_key, is_content_word
    return key_count


@jitable
def _find_subword_key(folded_text: NDArray[np.uint8], start: int, end: int, subword_table: HashTable) -> np.uint64:
    """Return the key of a known word that ends or starts `folded_text[start:end]`, or 0.

    Suffixes are tried first, because the last part of a compound determines its meaning.
    """
    for subword_start in range(start + _MIN_COMPOUND_PREFIX_LENGTH, end - _MIN_SUBWORD_LENGTH + 1):
        key = compute_key(folded_text, subword_start, min(end, subword_start + _STEM_LENGTH))
        if get_value(subword_table, key) >= 0:
            return key
    for subword_end in range(min(end, start + _STEM_LENGTH) - 1, start + _MIN_SUBWORD_LENGTH - 1, -1):
        key = compute_key(folded_text, start, subword_end)
        if get_value(subword_table, key) >= 0:
            return key
    return _NO_KEY
