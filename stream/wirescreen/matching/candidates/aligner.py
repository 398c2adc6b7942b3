"""Retrieves the names that two nearby term hits share, aligns each with the field, and prunes by score bound.

Only alignments whose bound reaches the field's minimum score go to the scorer, so a clean payment runs no Python code.
An alignment is a sequence of pairs: term hits that are assigned to tokens of one listed name.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable
from wirescreen.kernels.jit import int64, jitable, kernel
from wirescreen.matching.candidates.acronym_pairs import append_acronym_pairs
from wirescreen.matching.candidates.code_fragments import is_code_fragment
from wirescreen.matching.candidates.match_budget import (
    ALIGNMENT_WORK,
    ARABIC_WORD_WORK,
    COMPARISON_WORK,
    HIT_WORK,
    MAX_WORK,
    POSTING_WORK,
)
from wirescreen.matching.candidates.score_bound import compute_score_bound
from wirescreen.matching.candidates.term_hits import (
    BUFFER_TOO_SMALL,
    TERM_HIT_DTYPE,
    TermHitArray,
    TermHitRecord,
    write_term_hit,
)
from wirescreen.matching.candidates.word_similarity import AsciiArray, MatchType
from wirescreen.matching.indexing.index_layout import (
    MAX_NAME_TOKENS,
    NO_PARTNER,
    ListedTokenArray,
    NameTable,
    TermArray,
    TermDictionary,
    TermRecord,
    TokenRole,
)
from wirescreen.matching.name_tokenizer import WordArray, WordGap, WordRecord, get_letter_count
from wirescreen.matching.word_flags import (
    COMPOUND_PREFIX,
    INSIGNIFICANT_MASK,
    KNOWN_WORD_MASK,
    LEGAL_FORM_WORD,
    ORDINARY_WORD,
    PARTICLE,
    PARTY_SEPARATOR,
    PERSONAL_NAME,
    TITLE,
    VESSEL_CUE,
)
from wirescreen.text.character_table import SCRIPT_ARABIC
from wirescreen.text.field_batch import FIELD_NAME
from wirescreen.text.tokenizer import TOKEN_NUMBER

_MAX_PARTNER_DISTANCE = 48  # letters between two hits that retrieve a name together
_WINDOW_MARGIN = 10  # letters that are searched on each side of a hit, in addition to the name's length
_MAX_SIGNIFICANT_GAP, _MAX_WORD_GAP = 2, 8  # unpaired words between two pairs
_MAX_CANDIDATE_PAIRS = 1024
_NEIGHBOUR_WORD_COUNT = 3
_UNASSIGNED = -1

# The priority of a candidate pair rises with its length, and falls with its match type and its distance.
_LETTER_PRIORITY, _MATCH_TYPE_COST, _SIGNIFICANT_GAP_COST, _ABBREVIATION_COST = 16, 2, 1000, 10_000
_MIN_PRIORITY = -1 << 30

# Minimum lengths, in letters, of a term that is part of a longer word.
_MIN_SEGMENT_LENGTH, _MIN_NAME_FIELD_SEGMENT_LENGTH = 3, 2
_MIN_SOLE_SEGMENT_LENGTH, _MIN_SOLE_NAME_FIELD_SEGMENT_LENGTH = 5, 3
# Minimum lengths of a whole word that retrieves a name without a partner.
_MIN_SOLE_FUZZY_LENGTH, _MIN_UNCUED_FUZZY_LENGTH, _MIN_UNCUED_EXACT_LENGTH = 3, 6, 4

_LATEST, _PREVIOUS = range(2)  # the columns of `AlignerState.hit_positions`


class AlignerState(NamedTuple):
    """State that persists across batches. Positions increase across batches, so no array needs clearing."""

    next_base_position: NDArray[np.int64]  # one element: the position of the next batch's first letter
    hit_positions: NDArray[np.int64]  # for each term, the start of its two latest hits
    alignment_ends: NDArray[np.int64]  # for each name, the end of its latest alignment
    candidate_pairs: TermHitArray


def create_aligner_state(dictionary: TermDictionary, names: NameTable) -> AlignerState:
    """Return the initial state for one index."""
    return AlignerState(
        next_base_position=np.ones(1, np.int64),
        hit_positions=np.zeros((len(dictionary.terms), 2), np.int64),
        alignment_ends=np.zeros(len(names.rows), np.int64),
        candidate_pairs=np.zeros(_MAX_CANDIDATE_PAIRS, TERM_HIT_DTYPE),
    )


@jitable
def _collect_candidate_pairs(
    words: WordArray,
    start_index: int,
    end_index: int,
    hits: TermHitArray,
    letters: AsciiArray,
    listed_tokens: ListedTokenArray,
    terms: TermArray,
    term_letters: AsciiArray,
    candidates: TermHitArray,
) -> int:
    """Write every pairing of `words[start_index:end_index]` with a listed token to `candidates`; return the count."""
    count = 0
    end_hit_index = words[end_index]["first_hit_index"] if end_index < len(words) else len(hits)
    for token_index in range(len(listed_tokens)):
        term_index, role = int64(listed_tokens[token_index]["term_index"]), listed_tokens[token_index]["role"]
        for i in range(words[start_index]["first_hit_index"], end_hit_index):
            if hits[i]["term_index"] == term_index and count < len(candidates):
                candidates[count] = hits[i]
                candidates[count]["token_index"] = token_index
                count += 1
        term_start, term_length = terms[term_index]["letter_start"], get_letter_count(terms[term_index])
        for word_index in range(start_index, end_index):
            word = words[word_index]
            word_start, word_length = word["letter_start"], get_letter_count(word)
            min_length, common_length = min(word_length, term_length), 0
            while (
                common_length < min_length
                and letters[word_start + common_length] == term_letters[term_start + common_length]
            ):
                common_length += 1
            if common_length < min_length or word_length == term_length:
                continue
            is_initial = min_length == 1 and role >= TokenRole.GIVEN_NAME
            # Only the last word may be such a prefix: AND does not abbreviate ANDREYEVICH.
            is_unlikely = word_length == 1 if role < TokenRole.CORE else word["flags"] & PARTY_SEPARATOR != 0
            is_prefix = word_length < term_length and (word_index == end_index - 1 or not is_unlikely)
            if (is_initial or is_prefix) and word["kind"] != TOKEN_NUMBER and count < len(candidates):
                match_type = MatchType.INITIAL.value if is_initial else MatchType.PREFIX.value
                write_term_hit(
                    candidates[count], term_index, match_type, word_start, word["letter_end"], word_index, word_index
                )
                candidates[count]["token_index"] = token_index
                count += 1
    return count


@jitable
def _align_greedily(
    words: WordArray,
    anchor_index: int,
    listed_tokens: ListedTokenArray,
    terms: TermArray,
    candidates: TermHitArray,
    pairs: TermHitArray,
) -> int:
    """Grow a span from `words[anchor_index]` by the best candidate at each step; write `pairs`, return their count."""
    pair_count = 0
    span_first = span_last = anchor_index
    while True:
        best_index, best_priority = -1, _MIN_PRIORITY
        for i in range(len(candidates)):
            candidate = candidates[i]
            if candidate["token_index"] == _UNASSIGNED:
                continue
            first_index, last_index = candidate["first_word_index"], candidate["last_word_index"]
            left, right = (span_last, first_index) if first_index > span_last else (last_index, span_first)
            word_gap = right - left - 1  # negative if the candidate overlaps the span
            significant_gap = 0
            if word_gap > 0:
                significant_gap = words[right]["significant_rank"] - words[left + 1]["significant_rank"]
            is_abbreviation = candidate["match_type"] >= MatchType.PREFIX
            is_significant = listed_tokens[candidate["token_index"]]["role"] >= TokenRole.CORE
            if pair_count == 0 and (is_abbreviation or word_gap >= 0):
                continue
            if significant_gap > (_MAX_SIGNIFICANT_GAP if is_significant and not is_abbreviation else 0):
                continue
            if word_gap > (1 if is_abbreviation else _MAX_WORD_GAP):
                continue
            length = get_letter_count(candidate)
            words_length = words[last_index]["letter_end"] - words[first_index]["letter_start"]
            if length < min(_MIN_SEGMENT_LENGTH, words_length) and word_gap >= 0 and not is_significant:
                continue
            if candidate["match_type"] > MatchType.DISGUISED:
                # Surplus letters that a fuzzy match consumes must not give it priority over an exact match.
                term_length = get_letter_count(terms[candidate["term_index"]])
                if length > term_length + 1 and candidate["match_type"] != MatchType.EQUIVALENT:
                    length = term_length
                if last_index > first_index:
                    length = min(length, max(get_letter_count(words[first_index]), get_letter_count(words[last_index])))
            priority = (
                _LETTER_PRIORITY * length
                - _MATCH_TYPE_COST * candidate["match_type"]
                + is_significant
                - max(0, word_gap)
                - _SIGNIFICANT_GAP_COST * significant_gap
                - _ABBREVIATION_COST * is_abbreviation
            )
            if priority > best_priority:
                best_index, best_priority = i, priority
        if best_index < 0:
            return pair_count
        pairs[pair_count] = candidates[best_index]
        pair = pairs[pair_count]
        pair_count += 1
        span_first, span_last = min(span_first, pair["first_word_index"]), max(span_last, pair["last_word_index"])
        for candidate in candidates:
            if candidate["token_index"] == pair["token_index"] or (
                candidate["letter_start"] < pair["letter_end"] and pair["letter_start"] < candidate["letter_end"]
            ):
                candidate["token_index"] = _UNASSIGNED


@jitable
def _may_be_cue(word: WordRecord) -> bool:
    """Return whether `word` may be part of a legal form, or indicate a vessel."""
    is_particle = word["flags"] & PARTICLE and get_letter_count(word) > 1  # the DE of S.A. DE C.V. is never last
    return bool(word["flags"] & (LEGAL_FORM_WORD | VESSEL_CUE) and not is_particle)


@jitable
def _has_adjacent_cue(words: WordArray, edge_index: int, step: int) -> bool:
    index = edge_index + step
    is_in_field = 0 <= index < len(words) and words[index]["field_index"] == words[edge_index]["field_index"]
    if not is_in_field or (words[index]["flags"] & TITLE and words[edge_index]["flags"] & PERSONAL_NAME):
        return False  # MS before a personal name is a title, and not a motor ship
    return _may_be_cue(words[index])


@jitable
def _name_continues(words: WordArray, edge_index: int, step: int) -> bool:
    """Return whether a significant word of the same name follows `edge_index` in the direction `step`."""
    for distance in range(1, _NEIGHBOUR_WORD_COUNT + 1):
        index = edge_index + step * distance
        if not 0 <= index < len(words) or words[index]["field_index"] != words[edge_index]["field_index"]:
            break
        word = words[index]
        if words[index + (step < 0)]["gap"] == WordGap.BOUNDARY or word["flags"] & PARTY_SEPARATOR or _may_be_cue(word):
            break
        if not word["flags"] & (INSIGNIFICANT_MASK | COMPOUND_PREFIX) and get_letter_count(word) > 1:
            return True
    return False


@jitable
def _can_retrieve_alone(
    words: WordArray, hit: TermHitRecord, term: TermRecord, is_whole_word: bool, in_name_field: bool
) -> bool:
    """Return whether `hit`, without a partner, retrieves the names that consist mainly of its term."""
    first_index, last_index, length = hit["first_word_index"], hit["last_word_index"], get_letter_count(term)
    backward, forward = int64(-1), int64(1)
    word_flags, is_fuzzy = words[first_index]["flags"], hit["match_type"] > MatchType.DISGUISED
    is_known = (term["flags"] | word_flags) & KNOWN_WORD_MASK != 0
    if not is_whole_word:
        min_length = _MIN_SOLE_NAME_FIELD_SEGMENT_LENGTH if in_name_field else _MIN_SOLE_SEGMENT_LENGTH
        return not is_fuzzy and length >= min_length
    if is_fuzzy and (length < _MIN_SOLE_FUZZY_LENGTH or word_flags & LEGAL_FORM_WORD):
        return False
    if not is_known and length >= (_MIN_UNCUED_FUZZY_LENGTH if is_fuzzy else _MIN_UNCUED_EXACT_LENGTH):
        return True
    if _has_adjacent_cue(words, first_index, backward) or _has_adjacent_cue(words, last_index, forward):
        return True
    return in_name_field and not (
        is_fuzzy and (_name_continues(words, first_index, backward) or _name_continues(words, last_index, forward))
    )


@kernel
def find_alignments(
    words: WordArray,
    letters: AsciiArray,
    hits: TermHitArray,
    field_kinds: NDArray[np.uint8],
    min_scores: NDArray[np.float64],
    flag_table: HashTable,
    dictionary: TermDictionary,
    names: NameTable,
    state: AlignerState,
    field_work: NDArray[np.int64],
    output_pairs: TermHitArray,
) -> int:
    """Write each alignment whose bound reaches its field's `min_scores` value to `output_pairs`.

    Return the number of pairs, or `BUFFER_TOO_SMALL`. The first pair of each alignment holds its `name_index`.
    `field_work` receives the work of each field. A field is abandoned when that exceeds `MAX_WORK`.
    """
    hit_positions, alignment_ends, candidates = state.hit_positions, state.alignment_ends, state.candidate_pairs
    postings, posting_offsets, terms = names.postings, names.posting_offsets, dictionary.terms
    base_position = state.next_base_position[0]
    state.next_base_position[0] += len(letters) + 1
    pair_count = lookahead_index = field_start = field_end = 0
    for hit in hits:
        anchor_index, term_index = hit["first_word_index"], hit["term_index"]
        hit_start, hit_end, anchor = hit["letter_start"], hit["letter_end"], words[anchor_index]
        field_index = anchor["field_index"]
        if anchor_index >= field_end:
            field_start = field_end = anchor_index
            while field_start and words[field_start - 1]["field_index"] == field_index:
                field_start -= 1
            while field_end < len(words) and words[field_end]["field_index"] == field_index:
                field_end += 1
            field_work[field_index] = 0
            for word in words[field_start:field_end]:
                field_work[field_index] += ARABIC_WORD_WORK * (word["script"] == SCRIPT_ARABIC)
        field_work[field_index] += HIT_WORK
        if field_work[field_index] > MAX_WORK:
            continue

        # Record the positions of the hits ahead that can be this hit's partner.
        while (
            lookahead_index < len(hits)
            and hits[lookahead_index]["first_word_index"] < field_end
            and hits[lookahead_index]["letter_start"] <= hit_end + _MAX_PARTNER_DISTANCE
        ):
            lookahead_term = hits[lookahead_index]["term_index"]
            position = base_position + hits[lookahead_index]["letter_start"]
            if hit_positions[lookahead_term, _LATEST] != position:
                hit_positions[lookahead_term, _PREVIOUS] = hit_positions[lookahead_term, _LATEST]
                hit_positions[lookahead_term, _LATEST] = position
            lookahead_index += 1

        in_name_field = field_kinds[field_index] == FIELD_NAME
        is_whole_word = hit_start == anchor["letter_start"] and hit_end == words[hit["last_word_index"]]["letter_end"]
        min_segment_length = _MIN_NAME_FIELD_SEGMENT_LENGTH if in_name_field else _MIN_SEGMENT_LENGTH
        if not is_whole_word and hit_end - hit_start < min_segment_length:
            continue
        is_only_ordinary = anchor["flags"] & (ORDINARY_WORD | PERSONAL_NAME) == ORDINARY_WORD
        if hit["match_type"] > MatchType.TRANSLITERATION and not in_name_field and is_only_ordinary:
            continue  # in free text, a misspelling that is an ordinary word is found through the name's other words

        hit_position = base_position + hit_start
        min_partner_position = base_position + max(
            words[field_start]["letter_start"], hit_start - _MAX_PARTNER_DISTANCE
        )
        posting_start, posting_end = posting_offsets[term_index], posting_offsets[term_index + 1]
        field_work[field_index] += POSTING_WORK * (posting_end - posting_start)
        retrieves_alone = (
            posting_start < posting_end
            and postings[posting_start]["partner_index"] == NO_PARTNER
            and _can_retrieve_alone(words, hit, terms[term_index], is_whole_word, in_name_field)
        )
        for posting_index in range(posting_start, posting_end):
            partner_index = postings[posting_index]["partner_index"]
            if partner_index == NO_PARTNER:
                if not retrieves_alone:
                    continue
            else:
                # The same letters cannot match both terms.
                column = _PREVIOUS if hit_positions[partner_index, _LATEST] == hit_position else _LATEST
                if hit_positions[partner_index, column] < min_partner_position:
                    continue
            name_index = postings[posting_index]["name_index"]
            if alignment_ends[name_index] > hit_position:
                continue
            if pair_count + MAX_NAME_TOKENS > len(output_pairs):
                return BUFFER_TOO_SMALL

            name = names.rows[name_index]
            listed_tokens = names.listed_tokens[name["token_start"] : name["token_start"] + name["token_count"]]
            window_length = name["text_length"] + _WINDOW_MARGIN
            window_start, window_end = anchor_index, hit["last_word_index"] + 1
            while window_start > field_start and hit_start - words[window_start]["letter_start"] < window_length:
                window_start -= 1
            while window_end < field_end and words[window_end]["letter_start"] - hit_end < window_length:
                window_end += 1
            candidate_count = _collect_candidate_pairs(
                words, window_start, window_end, hits, letters, listed_tokens, terms, dictionary.letters, candidates
            )
            if not name["is_person"]:
                candidate_count = append_acronym_pairs(
                    words,
                    window_start,
                    window_end,
                    letters,
                    listed_tokens,
                    terms,
                    dictionary.letters,
                    candidates,
                    candidate_count,
                )
            new_pair_count = _align_greedily(
                words, anchor_index, listed_tokens, terms, candidates[:candidate_count], output_pairs[pair_count:]
            )
            window_hit_count = words[window_end - 1]["first_hit_index"] - words[window_start]["first_hit_index"]
            comparison_count = len(listed_tokens) * window_hit_count + 4 * candidate_count * (new_pair_count + 1)
            field_work[field_index] += ALIGNMENT_WORK + COMPARISON_WORK * comparison_count
            if not new_pair_count:
                continue
            pairs = output_pairs[pair_count : pair_count + new_pair_count]
            for pair in pairs:
                pair["name_index"] = _UNASSIGNED
                alignment_ends[name_index] = max(alignment_ends[name_index], base_position + pair["letter_end"])
            if is_code_fragment(words, pairs, field_kinds[field_index]):
                continue
            bound = compute_score_bound(words, letters, pairs, name, listed_tokens, terms, flag_table, in_name_field)
            if bound >= min_scores[field_index]:
                pairs[0]["name_index"] = name_index
                pair_count += new_pair_count
    return pair_count
