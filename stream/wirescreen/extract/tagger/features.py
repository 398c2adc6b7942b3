"""The CRF's feature function, shared by training and decoding.

A template lists attributes of the token or, with `@offset`, of a neighbour: `sort@-1 sort gap`. Its feature id is a
hash of their values. It yields no feature if its first attribute is 0.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.tagger.attributes import (
    ATTRIBUTE_COUNT,
    ATTRIBUTE_NAMES,
    DROPOUT_COLUMN,
    WINDOW_RADIUS,
    WORD_ATTRIBUTE_COUNT,
    AnnotationArray,
    AttributeMatrix,
    AttributeVector,
)
from wirescreen.extract.tagger.context_attributes import fill_context_attributes
from wirescreen.extract.tagger.ngram_model import MAX_NGRAM_COUNT
from wirescreen.extract.tagger.token_attributes import AttributeTables, fill_word_attributes, get_attribute_tables
from wirescreen.kernels.jit import jitable, kernel
from wirescreen.text.model_lexicon import ModelLexicon
from wirescreen.text.tokenizer import TokenArray, Tokens, update_hash

# One row per template: its hash seed, then each attribute's offset from the start of the token's row in the flattened
# attribute matrix. A shorter template repeats its first offset, since a fixed-length loop avoids branch mispredictions.
type FeatureTemplateArray = NDArray[np.int64]

_SEED_COLUMN, _FIRST_OFFSET_COLUMN = 0, 1
_MAX_TEMPLATE_ATTRIBUTES = 4
_TEMPLATE_COLUMN_COUNT = _FIRST_OFFSET_COLUMN + _MAX_TEMPLATE_ATTRIBUTES
_SEED_SHIFT = 31  # moves the 32-bit checksum to the high bits of a non-negative int64


def parse_template(template: str) -> list[tuple[int, int]]:
    """Return the token offset and column of each attribute. Raises `ValueError` if `template` is not supported."""
    terms = (term.partition("@") for term in template.split())
    references = [(int(offset or 0), ATTRIBUTE_NAMES.index(name)) for name, _, offset in terms]
    if not 0 < len(references) <= _MAX_TEMPLATE_ATTRIBUTES:
        raise ValueError(f"template {template!r} must have 1 to {_MAX_TEMPLATE_ATTRIBUTES} attributes")
    if any(abs(offset) > WINDOW_RADIUS for offset, _ in references):
        raise ValueError(f"template {template!r} has an offset of more than {WINDOW_RADIUS} tokens")
    return references


def get_single_word_offset(template: str) -> int | None:
    """Return the offset of the token, if `template` uses only word attributes of a single token. Otherwise None."""
    offsets, columns = zip(*parse_template(template), strict=True)
    return offsets[0] if len(set(offsets)) == 1 and max(columns) < WORD_ATTRIBUTE_COUNT else None


def compile_templates(templates: Sequence[str]) -> FeatureTemplateArray:
    """Compile `templates` for `compute_feature_id`."""
    compiled_templates = np.zeros((len(templates), _TEMPLATE_COLUMN_COUNT), np.int64)
    for row, template in zip(compiled_templates, templates, strict=True):
        flat_offsets = [offset * ATTRIBUTE_COUNT + column for offset, column in parse_template(template)]
        row[_SEED_COLUMN] = crc32(template.encode()) << _SEED_SHIFT
        row[_FIRST_OFFSET_COLUMN:] = flat_offsets + flat_offsets[:1] * (_MAX_TEMPLATE_ATTRIBUTES - len(flat_offsets))
    return compiled_templates


@jitable
def compute_feature_id(
    flat_attributes: AttributeVector, row_start: int, templates: FeatureTemplateArray, template_index: int
) -> np.uint64:
    """Return a template's feature id, or 0, for the token whose attributes start at `flat_attributes[row_start]`."""
    feature_id = np.uint64(templates[template_index, _SEED_COLUMN])
    for column in range(_FIRST_OFFSET_COLUMN, _TEMPLATE_COLUMN_COUNT):
        value = flat_attributes[np.uint64(row_start + templates[template_index, column])]
        feature_id = update_hash(feature_id, np.uint64(np.uint32(value)))
    first_value = flat_attributes[np.uint64(row_start + templates[template_index, _FIRST_OFFSET_COLUMN])]
    return feature_id * np.uint64(first_value != 0)


def compute_attribute_matrix(
    tokens: Tokens, field_kinds: NDArray[np.uint8], annotations: AnnotationArray, lexicon: ModelLexicon
) -> AttributeMatrix:
    """Return the attributes of every token, with padding rows around each text. The decoder has a cached equivalent."""
    matrix = np.empty((len(tokens.rows) + 2 * WINDOW_RADIUS * len(field_kinds), ATTRIBUTE_COUNT), np.int32)
    _fill_attribute_matrix(
        tokens.rows,
        tokens.token_offsets,
        tokens.folded,
        tokens.code_points,
        tokens.text_offsets,
        field_kinds,
        annotations,
        get_attribute_tables(lexicon),
        matrix,
    )
    return matrix


def compute_token_row_indexes(tokens: Tokens) -> NDArray[np.int64]:
    """Return each token's row index in the result of `compute_attribute_matrix`."""
    row_indexes: NDArray[np.int64] = np.arange(len(tokens.rows)) + WINDOW_RADIUS * (2 * tokens.rows["text_index"] + 1)
    return row_indexes


@kernel
def compute_feature_column(
    matrix: AttributeMatrix, row_indexes: NDArray[np.int64], templates: FeatureTemplateArray
) -> NDArray[np.uint64]:
    """Return the feature id of the first of `templates` for each of `row_indexes`."""
    flat_attributes, feature_ids = matrix.reshape(-1), np.empty(len(row_indexes), np.uint64)
    for i in range(len(row_indexes)):
        feature_ids[i] = compute_feature_id(flat_attributes, row_indexes[i] * ATTRIBUTE_COUNT, templates, 0)
    return feature_ids


@kernel
def _fill_attribute_matrix(
    tokens: TokenArray,
    token_offsets: NDArray[np.int32],
    folded_text: NDArray[np.uint8],
    code_points: NDArray[np.uint32],
    text_offsets: NDArray[np.int32],
    field_kinds: NDArray[np.uint8],
    annotations: AnnotationArray,
    tables: AttributeTables,
    matrix: AttributeMatrix,
) -> None:
    ngram_buffer = np.empty(MAX_NGRAM_COUNT, np.int32)
    for field_index in range(len(field_kinds)):
        field_start, field_end = token_offsets[field_index], token_offsets[field_index + 1]
        field_tokens, field_annotations = tokens[field_start:field_end], annotations[field_start:field_end]
        field_code_points = code_points[text_offsets[field_index] :]
        field_matrix = matrix[field_start + 2 * WINDOW_RADIUS * field_index :]
        for i in range(len(field_tokens)):
            token = field_tokens[i]
            fill_word_attributes(
                token,
                field_code_points[token["start"] : token["end"]],
                folded_text,
                field_annotations[i, DROPOUT_COLUMN],
                tables,
                ngram_buffer,
                field_matrix[i + WINDOW_RADIUS],
            )
        field_kind = field_kinds[field_index]
        fill_context_attributes(field_tokens, folded_text, field_kind, field_annotations, tables, field_matrix)
