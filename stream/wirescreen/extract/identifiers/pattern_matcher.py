"""Finds identifier candidates in one pass over the tokens of a batch.

A pattern has a small, fixed number of steps and is matched without backtracking, so the pass takes linear time.
"""

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.identifiers.pattern_compiler import (
    BUILT_IN_CLASSES,
    MASK_BIT_COUNT,
    MAX_TOKEN_LENGTH,
    ClassMaskArray,
    IdentifierGrammar,
    PatternPrefilter,
    PatternStepArray,
    StartCondition,
    TokenPatternArray,
)
from wirescreen.kernels.hash_table import HashTable, get_value
from wirescreen.kernels.jit import count_trailing_zeros, int64, jitable, kernel
from wirescreen.text.field_batch import (
    FIELD_ADDRESS,
    FIELD_BIC,
    FIELD_CODE,
    FIELD_COUNTRY,
    FIELD_TEXT,
    FIELD_UNMAPPED,
    FieldBatch,
)
from wirescreen.text.phrase_matcher import find_longest_phrase
from wirescreen.text.tokenizer import (
    GAP_NEWLINE,
    GAP_NONE,
    TOKEN_NUMBER,
    TOKEN_PUNCTUATION,
    TOKEN_WORD,
    TokenArray,
    compute_key,
)

FLAT_SPAN_WIDTH = 4  # field index, start, end, token label

_IN_TEXT, _IN_ADDRESS, _IN_BIC, _LINE_START, _LINE_END, _CUE_START, _FILLER, _DECIMAL_SEPARATOR = (
    np.uint64(1 << BUILT_IN_CLASSES.index(name))
    for name in ("in_text", "in_address", "in_bic", "line_start", "line_end", "cue_start", "filler", "point")
)
_NO_BITS, _LOWEST_BIT = np.uint64(0), np.uint64(1)

_FIELD_COLUMN, _START_COLUMN, _END_COLUMN, _RULE_COLUMN = _CANDIDATE_COLUMNS = range(4)
_MAX_CUE_DISTANCE = 5  # tokens, as in `Invoice no. : #1234`
_MIN_STEM_LENGTH = 3  # letters before a suffix
_MIN_SUFFIX_LENGTH, _MAX_SUFFIX_LENGTH = 3, 8
_BIC_LOCATION_START, _BIC_LOCATION_END = 4, 8
_MIN_BIC_TOKEN_LENGTH = 6  # `CHASUS33` is two tokens


def find_candidates(batch: FieldBatch, grammar: IdentifierGrammar, rule_count: int) -> list[list[int]]:
    """Return `[field index, start, end, rule index]` for each rule's longest match at each token, in text order."""
    tokens = batch.tokens
    token_classes = np.zeros(len(tokens.rows), np.uint64)
    _classify_tokens(
        tokens.rows,
        tokens.token_offsets,
        tokens.folded,
        batch.kinds,
        grammar.word_table,
        grammar.suffix_table,
        grammar.bic_location_table,
        grammar.cue_table,
        grammar.cue_classes,
        token_classes,
    )
    candidates = np.empty((len(token_classes) * rule_count, len(_CANDIDATE_COLUMNS)), np.int32)
    candidate_count = _match_patterns(
        tokens.rows, tokens.token_offsets, token_classes, grammar.prefilter, grammar.patterns, grammar.steps, candidates
    )
    return candidates[:candidate_count].tolist()  # type: ignore[no-any-return]


@kernel
def label_span_tokens(
    tokens: TokenArray, token_offsets: NDArray[np.int32], flat_spans: NDArray[np.int32], token_labels: NDArray[np.uint8]
) -> None:
    """Write each span's label to `token_labels` for the tokens that it overlaps. `flat_spans` is in text order."""
    token_index = 0
    for offset in range(0, len(flat_spans), FLAT_SPAN_WIDTH):
        field_index, start = flat_spans[offset], flat_spans[offset + 1]
        end, label = flat_spans[offset + 2], flat_spans[offset + 3]
        token_index = max(token_index, int64(token_offsets[field_index]))
        while token_index < token_offsets[field_index + 1] and tokens[token_index]["start"] < end:
            if tokens[token_index]["end"] > start:
                token_labels[token_index] = label
            token_index += 1


@kernel
def _classify_tokens(
    tokens: TokenArray,
    token_offsets: NDArray[np.int32],
    folded_text: NDArray[np.uint8],
    field_kinds: NDArray[np.uint8],
    word_table: HashTable,
    suffix_table: HashTable,
    bic_location_table: HashTable,
    cue_table: HashTable,
    cue_classes: ClassMaskArray,
    token_classes: ClassMaskArray,
) -> None:
    """Write each token's class mask to `token_classes`. Code and country fields are not searched, and keep mask 0."""
    for field_index in range(len(field_kinds)):
        field_kind = field_kinds[field_index]
        if field_kind in (FIELD_CODE, FIELD_COUNTRY):
            continue
        field_start, field_end = token_offsets[field_index], int64(token_offsets[field_index + 1])
        field_classes = _IN_ADDRESS if field_kind == FIELD_ADDRESS else _IN_BIC if field_kind == FIELD_BIC else _NO_BITS
        field_classes |= _IN_TEXT if field_kind in (FIELD_TEXT, FIELD_UNMAPPED) else _NO_BITS
        for i in range(field_start, field_end):
            token = tokens[i]
            list_classes = max(
                0, get_value(word_table, token["original_hash"] if token["kind"] == TOKEN_PUNCTUATION else token["key"])
            )
            start, end = int64(token["folded_start"]), int64(token["folded_end"])
            if token["kind"] == TOKEN_WORD and i + 1 < field_end and tokens[i + 1]["kind"] != TOKEN_WORD:
                min_suffix_start = max(start + _MIN_STEM_LENGTH, end - _MAX_SUFFIX_LENGTH)
                for suffix_start in range(min_suffix_start, end - _MIN_SUFFIX_LENGTH + 1):
                    list_classes |= max(0, get_value(suffix_table, compute_key(folded_text, suffix_start, end)))
            if (
                end - start >= _MIN_BIC_TOKEN_LENGTH
                and start + _BIC_LOCATION_END <= tokens[field_end - 1]["folded_end"]
            ):
                location_key = compute_key(folded_text, start + _BIC_LOCATION_START, start + _BIC_LOCATION_END)
                list_classes |= max(0, get_value(bic_location_table, location_key))
            token_classes[i] = field_classes | np.uint64(list_classes) | _LOWEST_BIT << np.uint64(token["kind"])
            if token["gap"] == GAP_NEWLINE:
                token_classes[i] |= _LINE_START
                if i > field_start:
                    token_classes[i - 1] |= _LINE_END
        for i in range(field_start, field_end):
            if token_classes[i] & _CUE_START:
                cue_index, cue_end = find_longest_phrase(cue_table, tokens, i, field_end)
                if cue_index >= 0:
                    _add_cue_classes(tokens, token_classes, cue_end, field_end, cue_classes[cue_index])


@jitable
def _add_cue_classes(
    tokens: TokenArray, token_classes: ClassMaskArray, cue_end: int, field_end: int, cue_classes: np.uint64
) -> None:
    """Add `cue_classes` to the tokens from `cue_end` through the first one that is neither punctuation nor a filler."""
    for i in range(cue_end, min(field_end, cue_end + _MAX_CUE_DISTANCE)):
        token_classes[i] |= cue_classes
        if tokens[i]["kind"] != TOKEN_PUNCTUATION and not token_classes[i] & _FILLER:
            break


@kernel
def _match_patterns(
    tokens: TokenArray,
    token_offsets: NDArray[np.int32],
    token_classes: ClassMaskArray,
    prefilter: PatternPrefilter,
    patterns: TokenPatternArray,
    steps: PatternStepArray,
    candidates: NDArray[np.int32],
) -> int:
    """Write one row to `candidates` for each rule that matches at each token, and return the row count."""
    candidate_count = 0
    for i in range(len(tokens)):
        token = tokens[i]
        field_index = token["text_index"]
        field_start, field_end = token_offsets[field_index], int64(token_offsets[field_index + 1])
        if not token_classes[i] or (i - field_start >= 2 and _is_decimal_separator(tokens, token_classes, i - 1)):
            continue
        token_length = min(token["folded_end"] - token["folded_start"], MAX_TOKEN_LENGTH)
        previous_classes = token_classes[i - 1] if i > field_start else _LINE_END
        second_classes = token_classes[i + 1] if i + 1 < field_end else _LINE_START
        rule_index = longest_match_end = -1
        for block in range(len(prefilter)):
            viable_patterns = prefilter[block, StartCondition.FIRST_LENGTH.value, token_length]
            for condition, classes in (
                (StartCondition.FIRST_CLASSES.value, token_classes[i]),
                (StartCondition.CONTEXT_CLASSES.value, token_classes[i]),
                (StartCondition.SECOND_CLASSES.value, second_classes),
                (StartCondition.PREVIOUS_CLASSES.value, previous_classes),
            ):
                satisfied_patterns = _NO_BITS
                while classes and viable_patterns:
                    satisfied_patterns |= prefilter[block, condition, count_trailing_zeros(classes)]
                    classes &= classes - _LOWEST_BIT
                viable_patterns &= satisfied_patterns
            while viable_patterns:
                pattern = patterns[block * MASK_BIT_COUNT + np.int64(count_trailing_zeros(viable_patterns))]
                viable_patterns &= viable_patterns - _LOWEST_BIT
                match_end = _match_pattern(tokens, token_classes, i, field_end, pattern, steps)
                if match_end == i:
                    continue
                if pattern["rule_index"] != rule_index:
                    rule_index, longest_match_end = pattern["rule_index"], match_end
                    candidates[candidate_count, _FIELD_COLUMN] = field_index
                    candidates[candidate_count, _START_COLUMN] = token["start"]
                    candidates[candidate_count, _RULE_COLUMN] = rule_index
                    candidate_count += 1
                longest_match_end = max(longest_match_end, match_end)
                candidates[candidate_count - 1, _END_COLUMN] = tokens[longest_match_end - 1]["end"]
                if pattern["cue_classes"]:
                    _add_cue_classes(tokens, token_classes, match_end, field_end, pattern["cue_classes"])
    return candidate_count


@jitable
def _match_pattern(
    tokens: TokenArray,
    token_classes: ClassMaskArray,
    match_start: int,
    field_end: int,
    pattern: np.void,
    steps: PatternStepArray,
) -> int:
    """Return the index of the token after the longest match at `match_start`, or `match_start` if there is none.

    This simulates an NFA whose states are the bits of `active_steps`.
    """
    active_steps, accept_bit = _LOWEST_BIT, _LOWEST_BIT << np.uint64(pattern["step_count"])
    match_end = match_start
    for i in range(match_start, field_end):
        token_length = np.uint64(min(tokens[i]["folded_end"] - tokens[i]["folded_start"], MAX_TOKEN_LENGTH))
        gap_kind = np.uint64(tokens[i]["gap"])
        next_steps, step_index = _NO_BITS, pattern["first_step_index"]
        while active_steps:
            step = steps[step_index]
            is_viable = active_steps & step["lengths"] >> token_length & step["gaps"] >> gap_kind & _LOWEST_BIT
            if is_viable and token_classes[i] & step["classes"] and not token_classes[i] & step["excluded_classes"]:
                next_steps |= step["next_steps"]
            active_steps, step_index = active_steps >> _LOWEST_BIT, step_index + 1
        if next_steps & accept_bit:
            next_classes = token_classes[i + 1] if i + 1 < field_end else _NO_BITS
            required_classes = pattern["required_next_classes"]
            has_required_class = not required_classes or next_classes & required_classes != 0
            splits_number = (
                pattern["is_complete_span"] != 0
                and i + 2 < field_end
                and _is_decimal_separator(tokens, token_classes, i + 1)
            )
            if has_required_class and not next_classes & pattern["excluded_next_classes"] and not splits_number:
                match_end = i + 1
        active_steps = next_steps & ~accept_bit
        if not active_steps:
            break
    return match_end


@jitable
def _is_decimal_separator(tokens: TokenArray, token_classes: ClassMaskArray, index: int) -> bool:
    """Return whether `tokens[index]` is the point or comma inside a number such as `12.50`."""
    is_between_numbers = tokens[index - 1]["kind"] == TOKEN_NUMBER and tokens[index + 1]["kind"] == TOKEN_NUMBER
    return bool(
        token_classes[index] & _DECIMAL_SEPARATOR
        and is_between_numbers
        and tokens[index]["gap"] == GAP_NONE
        and tokens[index + 1]["gap"] == GAP_NONE
    )
