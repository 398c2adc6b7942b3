"""Restores the letter case of each word of a wire text.

This is Algorithm 1 of Ratti et al., "Semantic Extraction of Named Entities from Bank Wire Text" (2017). Its output
depends only on the word, so it is precomputed for every known word when a model's lexicon is built.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.jit import kernel
from wirescreen.text.field_batch import FIELD_TEXT, FieldBatch
from wirescreen.text.model_lexicon import CASE_COLUMN, ModelLexicon, find_trait_row, load_lexicon
from wirescreen.text.tokenizer import TOKEN_PUNCTUATION, TokenArray, Tokens

CASE_TITLE, CASE_LOWER, CASE_UPPER = range(3)  # an unknown word has no synsets and is in no list: CASE_TITLE
_TO_LOWER_ROW, _TO_UPPER_ROW = range(2)
_CASE_TABLE_SIZE = 0x2000  # covers Latin, Greek, Cyrillic and Armenian


def choose_case(*, is_ignored: bool, has_synsets: bool, is_name: bool, is_organisation_or_place: bool) -> int:
    """Return a word's case, as the loop body of the algorithm's pseudo-code does."""
    if is_ignored:
        return CASE_LOWER
    if has_synsets:
        return CASE_TITLE if is_name else CASE_LOWER
    return CASE_UPPER if is_organisation_or_place else CASE_TITLE


class CaseRestorer:
    """Restores the case of payment text. Every character keeps its offset."""

    def __init__(self, lexicon: ModelLexicon) -> None:
        self._lexicon = lexicon
        self._case_table = get_case_table()

    @classmethod
    def load(cls, model: str | Path | None = None) -> Self:
        """Load the lexicon of `model`, or of the packaged tagger."""
        return cls(load_lexicon(model))

    def restore_batch_case(self, batch: FieldBatch) -> list[str | None]:
        """Return the restored `text` of each payment, or None for a payment without text."""
        restored_texts: list[str | None] = [None] * len(batch)
        field_indexes = (batch.kinds == FIELD_TEXT).nonzero()[0]
        field_texts = self.restore_texts(batch.tokens, field_indexes)
        for field_index, text in zip(field_indexes.tolist(), field_texts, strict=True):
            restored_texts[batch.payment_indexes[field_index]] = text
        return restored_texts

    def restore_texts(self, tokens: Tokens, text_indexes: NDArray[np.intp]) -> list[str]:
        """Return the texts of `tokens` at `text_indexes`, with their case restored."""
        lexicon = self._lexicon
        output = np.empty_like(tokens.code_points)
        output_offsets = np.zeros(len(text_indexes) + 1, np.int64)
        _restore_code_points(
            tokens.rows, tokens.token_offsets, tokens.code_points, tokens.text_offsets, text_indexes,
            lexicon.entries, lexicon.buckets, lexicon.traits, self._case_table, output, output_offsets,
        )  # fmt: skip
        offsets = output_offsets.tolist()
        joined_text = output[: offsets[-1]].tobytes().decode("utf-32-le", "surrogatepass")
        return [joined_text[offsets[i] : offsets[i + 1]] for i in range(len(text_indexes))]


@cache
def get_case_table() -> NDArray[np.uint32]:
    """Return a table whose row 0 maps a code point to lower case, and whose row 1 maps it to upper case."""
    return np.array([_map_code_points(str.lower), _map_code_points(str.upper)], np.uint32)


def _map_code_points(convert_case: Callable[[str], str]) -> list[int]:
    """Apply `convert_case` to each code point. A letter that would become two, such as `ß`, is unchanged."""
    converted = map(convert_case, map(chr, range(_CASE_TABLE_SIZE)))
    return [ord(letter) if len(letter) == 1 else code_point for code_point, letter in enumerate(converted)]


@kernel
def _restore_code_points(
    rows: TokenArray,
    token_offsets: NDArray[np.int32],
    code_points: NDArray[np.uint32],
    text_offsets: NDArray[np.int32],
    text_indexes: NDArray[np.intp],
    entries: NDArray[np.uint32],
    buckets: NDArray[np.int32],
    traits: NDArray[np.int16],
    case_table: NDArray[np.uint32],
    output: NDArray[np.uint32],
    output_offsets: NDArray[np.int64],
) -> None:
    for output_index in range(len(text_indexes)):
        text_index = text_indexes[output_index]
        text_length = text_offsets[text_index + 1] - text_offsets[text_index]
        output_start = output_offsets[output_index]
        output_offsets[output_index + 1] = output_start + text_length
        for i in range(text_length):
            output[output_start + i] = code_points[text_offsets[text_index] + i]
        for token_index in range(token_offsets[text_index], token_offsets[text_index + 1]):
            token = rows[token_index]
            if token["kind"] == TOKEN_PUNCTUATION:
                continue
            case = traits[find_trait_row(entries, buckets, token["key"]), CASE_COLUMN]
            token_start = output_start + token["start"]
            for i in range(token_start, output_start + token["end"]):
                if output[i] < _CASE_TABLE_SIZE:
                    is_upper = case == CASE_UPPER or (case == CASE_TITLE and i == token_start)
                    output[i] = case_table[_TO_UPPER_ROW if is_upper else _TO_LOWER_ROW, output[i]]
