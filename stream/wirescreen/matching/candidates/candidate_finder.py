"""Runs the retrieval kernels over a batch, chunk by chunk, within a `MatchBudget`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.matching.candidates.aligner import create_aligner_state, find_alignments
from wirescreen.matching.candidates.match_budget import (
    DUPLICATE_WORK,
    MAX_FIELD_HITS,
    SCORING_WORK,
    MatchBudget,
    create_work_error,
)
from wirescreen.matching.candidates.term_hits import (
    BUFFER_TOO_SMALL,
    HIT_CAPACITY_PER_WORD,
    TERM_HIT_DTYPE,
    TermHit,
    TermHitArray,
    find_term_hits,
)
from wirescreen.matching.candidates.term_lookup import create_term_cache
from wirescreen.matching.indexing.index_layout import WatchlistIndex
from wirescreen.matching.name_tokenizer import NameWords, split_name_words
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.text.field_batch import FieldBatch

_WORDS_PER_CHUNK = 2048  # so that term hits stay in the CPU cache; a longer field is a chunk by itself
_BUFFER_GROWTH_FACTOR = 4
_DUPLICATE_CONTEXT_WORDS = 8  # on each side of an alignment; more than the scorer reads
_PAIRS_PER_CONVERSION = 1024


class Candidate(NamedTuple):
    """An alignment of a listed name with a field. The word indexes of `pairs` refer to `words`."""

    field_index: int
    name_index: int
    pairs: list[TermHit]
    words: NameWords


class CandidateFinder:
    """Retrieves candidates from one index. It is not thread-safe, because it caches term lookups."""

    def __init__(self, index: WatchlistIndex) -> None:
        self._index = index
        self._reference_data = get_reference_data()
        self._term_cache = create_term_cache(index.dictionary)
        self._aligner_state = create_aligner_state(index.dictionary, index.names)
        self._hit_buffer, self._pair_buffer = np.empty((2, 4 * HIT_CAPACITY_PER_WORD), TERM_HIT_DTYPE)

    def find_candidates(
        self, batch: FieldBatch, min_scores: NDArray[np.float64], budget: MatchBudget
    ) -> Iterator[Candidate]:
        """Yield each alignment whose score bound reaches its field's `min_scores` value, and charge for scoring it."""
        name_words = split_name_words(batch.tokens, self._reference_data.arabic_letters)
        field_offsets, field_work = name_words.field_offsets, np.zeros(len(batch.texts), np.int64)
        first_field = 0
        while first_field < len(batch.texts):
            start = field_offsets[first_field]
            end_field = max(first_field + 1, int(field_offsets.searchsorted(start + _WORDS_PER_CHUNK, "right")) - 1)
            word_rows = name_words.rows[start : field_offsets[end_field]]
            pairs = self._align_words(name_words._replace(rows=word_rows), batch, min_scores, field_work)
            budget.charge_fields(first_field, field_work[first_field:end_field])
            if len(pairs):
                chunk = NameWords(word_rows, field_offsets - start, name_words.letters)
                yield from _split_alignments(pairs, chunk, batch, budget)
            first_field = end_field

    def _align_words(
        self, words: NameWords, batch: FieldBatch, min_scores: NDArray[np.float64], field_work: NDArray[np.int64]
    ) -> TermHitArray:
        dictionary, flag_table = self._index.dictionary, self._reference_data.flag_table
        spelling_tables = self._reference_data.spelling_tables
        write_hits = partial(
            find_term_hits, words.rows, words.letters, dictionary, spelling_tables, flag_table, self._term_cache
        )
        write_pairs = partial(
            find_alignments,
            words.rows,
            words.letters,
            _run_with_buffer(write_hits, self._hit_buffer),
            batch.kinds,
            min_scores,
            flag_table,
            dictionary,
            self._index.names,
            self._aligner_state,
            field_work,
        )
        return _run_with_buffer(write_pairs, self._pair_buffer)


def _run_with_buffer(write_rows: Callable[[TermHitArray], int], buffer: TermHitArray) -> TermHitArray:
    """Return the rows that a kernel writes, retrying with a larger buffer if `buffer` is too small."""
    while (row_count := write_rows(buffer)) == BUFFER_TOO_SMALL:
        if len(buffer) >= MAX_FIELD_HITS:
            raise create_work_error()
        buffer = np.empty(min(MAX_FIELD_HITS, _BUFFER_GROWTH_FACTOR * len(buffer)), buffer.dtype)
    return buffer[:row_count]


def _split_alignments(
    pairs: TermHitArray, words: NameWords, batch: FieldBatch, budget: MatchBudget
) -> Iterator[Candidate]:
    """Yield the alignments in `pairs`, last first. In a long field, skip those that repeat one in the same context."""
    seen_contexts: set[tuple[int, str]] = set()
    alignment: list[TermHit] = []
    for end in range(len(pairs), 0, -_PAIRS_PER_CONVERSION):
        for pair in map(TermHit._make, reversed(pairs[max(0, end - _PAIRS_PER_CONVERSION) : end].tolist())):
            alignment.append(pair)
            if pair.name_index < 0:
                continue
            field_index = int(words.rows[pair.first_word_index]["field_index"])
            is_duplicate = False
            if len(words.rows) > _WORDS_PER_CHUNK:  # the chunk is one field
                context = pair.name_index, _get_context(alignment, words, batch.texts[field_index])
                is_duplicate = context in seen_contexts
                seen_contexts.add(context)
            budget.charge_field(field_index, DUPLICATE_WORK if is_duplicate else SCORING_WORK * len(alignment))
            if not is_duplicate:
                yield Candidate(field_index, pair.name_index, alignment, words)
            alignment = []


def _get_context(alignment: list[TermHit], words: NameWords, text: str) -> str:
    first_index = min(pair.first_word_index for pair in alignment) - _DUPLICATE_CONTEXT_WORDS
    last_index = max(pair.last_word_index for pair in alignment) + _DUPLICATE_CONTEXT_WORDS
    return text[words.rows[max(0, first_index)]["start"] : words.rows[min(last_index, len(words.rows) - 1)]["end"]]
