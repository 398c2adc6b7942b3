"""Computes an upper bound of an alignment's score, so that only alignments that can match reach the scorer.

The bound runs the scorer's own `structure_penalties` on an optimistic summary, and omits the scorer's other penalties.
So it holds for any weights that are not negative.
"""

from typing import NamedTuple

from wirescreen.kernels.hash_table import HashTable
from wirescreen.kernels.jit import int64, jitable
from wirescreen.matching.candidates.alignment_context import (
    ExtraWordSummary,
    count_attached_runs,
    has_vessel_cue,
    is_certainly_standalone,
    may_contain_conjunction,
    may_touch_legal_form,
    summarise_adjacent_words,
    summarise_words_inside,
)
from wirescreen.matching.candidates.term_hits import TermHitArray
from wirescreen.matching.candidates.word_similarity import AsciiArray, MatchType
from wirescreen.matching.indexing.index_layout import ListedTokenArray, NameRecord, TermArray, TokenRole
from wirescreen.matching.name_tokenizer import WordArray, get_letter_count
from wirescreen.matching.scoring import parameters
from wirescreen.matching.scoring.penalty_table import PenaltyId, get_weight
from wirescreen.matching.scoring.structure_penalties import (
    MIDDLE_NAME_BIT,
    SECOND_SURNAME_BIT,
    AlignmentSummary,
    MissingSummary,
    PairSummary,
    Terms,
    list_common_terms,
    list_organisation_terms,
    list_person_terms,
)
from wirescreen.matching.word_flags import (
    COMPOUND_PREFIX,
    GENERIC_WORD,
    KNOWN_WORD_MASK,
    MAX_RARITY_BITS,
    PLACE_NAME,
    TITLE,
    get_rarity,
)
from wirescreen.text.character_table import SCRIPT_ARABIC, SCRIPT_LATIN

_ROUNDING_MARGIN = 1e-9  # the scorer adds the same weights in another order
_LETTER_S = ord("s")


class _AlignedSpan(NamedTuple):
    """The extent of all pairs."""

    first_word_index: int
    last_word_index: int
    paired_token_mask: int
    is_embedded: bool  # it starts or ends inside a word
    has_segment: bool  # a pair covers only part of a word
    ends_with_surname: bool
    starts_with_given_name: bool
    has_legal_form: bool  # a pair is a word of the legal form


@jitable
def compute_score_bound(
    words: WordArray,
    letters: AsciiArray,
    pairs: TermHitArray,
    name: NameRecord,
    listed_tokens: ListedTokenArray,
    terms: TermArray,
    flag_table: HashTable,
    in_name_field: bool,
) -> float:
    """Return a value that is at least the score that `score_name` gives to `pairs`."""
    span = _measure_span(words, pairs, listed_tokens)
    first_index, last_index = span.first_word_index, span.last_word_index
    is_name_prefix = span.paired_token_mask & (span.paired_token_mask + 1) == 0
    ends_field = (
        last_index + 1 == len(words) or words[last_index + 1]["field_index"] != words[last_index]["field_index"]
    )
    start, end = words[first_index]["start"], words[last_index]["end"]
    if is_name_prefix and parameters.may_be_truncated(int64(name["text_length"]), start, end, ends_field):
        return parameters.MAX_NAME_SCORE
    paired, points, different_word_count = _summarise_pairs(words, letters, pairs, listed_tokens, terms)
    if not paired.word_count:
        return 0.0
    points += (
        get_weight(PenaltyId.DIFFERENT_WORD)
        * different_word_count
        * parameters.compute_weakness(paired.information_bits)
    )

    is_person = name["is_person"] != 0
    missing = _summarise_missing_tokens(listed_tokens, terms, span.paired_token_mask, is_person)
    inside = summarise_words_inside(words, pairs, first_index, last_index, is_person)
    before = summarise_adjacent_words(words, first_index, int64(-1), is_person)
    after = summarise_adjacent_words(words, last_index, int64(1), is_person)
    # For a rare name the scorer excuses extra words that the entry's other names contain, which are unknown here.
    is_rare = parameters.is_rare_name(paired.word_count, paired.information_bits)
    may_have_extra_words = _may_have_words(before) or _may_have_words(inside) or _may_have_words(after)
    is_delimited = in_name_field and (is_rare or before.certain_count + after.certain_count == 0)
    may_have_partner = is_person and span.starts_with_given_name and span.ends_with_surname
    if is_rare or (may_have_partner and may_contain_conjunction(words, first_index, last_index)):
        inside = _create_empty_summary()
    if is_rare or not is_certainly_standalone(words, first_index, last_index):
        before = after = _create_empty_summary()
    may_have_cue = not is_person and (
        span.has_legal_form
        or (
            _has_legal_form(listed_tokens)
            and (span.has_segment or may_touch_legal_form(words, first_index, last_index))
        )
        or has_vessel_cue(words, letters, first_index, last_index, flag_table)
    )
    attached_count = count_attached_runs(words, letters, pairs, flag_table) if span.has_segment else int64(0)
    has_substitute = is_person and _has_substitute(paired, missing, before, inside, after)
    summary = AlignmentSummary(
        paired=paired,
        missing=missing,
        is_person=is_person,
        is_craft=False,
        is_alias=name["alias_index"] != 0,
        in_small_list=name["in_small_list"] != 0,
        token_count=int64(name["token_count"]),
        in_name_field=in_name_field,
        is_delimited=is_delimited,
        has_cue=may_have_cue,
        is_embedded=span.is_embedded,
        attached_count=attached_count,
        inside_count=inside.certain_count,
        adjacent_side_count=int64(before.certain_count > 0) + (after.certain_count > 0),
        extra_bits=before.information_bits + inside.information_bits + after.information_bits,
        has_substitute=has_substitute,
        has_words_from_other_names=is_rare & may_have_extra_words,
    )
    points += _sum_points(list_common_terms(summary))
    points += _sum_points(list_person_terms(summary)) if is_person else _sum_points(list_organisation_terms(summary))

    score = parameters.MAX_NAME_SCORE - points + _ROUNDING_MARGIN
    if not name["is_weak"]:
        return score
    has_listed_letters = not (
        missing.token_count or paired.is_respelled or paired.is_unvowelled or paired.initial_role_mask
    )
    if has_listed_letters and is_delimited and paired.information_bits >= MAX_RARITY_BITS:
        return score
    return min(score - get_weight(PenaltyId.WEAK_ALIAS), parameters.MAX_WEAK_ALIAS_SCORE + _ROUNDING_MARGIN)


@jitable
def _sum_points(terms: Terms) -> float:
    points = 0.0
    for penalty_id, amount in terms:
        points += get_weight(penalty_id) * amount
    return points


@jitable
def _measure_span(words: WordArray, pairs: TermHitArray, listed_tokens: ListedTokenArray) -> _AlignedSpan:
    first_pair_index = last_pair_index = paired_token_mask = 0
    has_segment = has_legal_form = False
    for i in range(len(pairs)):
        pair = pairs[i]
        if pair["letter_start"] < pairs[first_pair_index]["letter_start"]:
            first_pair_index = i
        if pair["letter_start"] > pairs[last_pair_index]["letter_start"]:
            last_pair_index = i
        paired_token_mask |= 1 << pair["token_index"]
        has_legal_form |= listed_tokens[pair["token_index"]]["role"] == TokenRole.LEGAL_FORM
        words_length = words[pair["last_word_index"]]["letter_end"] - words[pair["first_word_index"]]["letter_start"]
        has_segment = has_segment or get_letter_count(pair) < words_length
    first_pair, last_pair = pairs[first_pair_index], pairs[last_pair_index]
    first_index, last_index = first_pair["first_word_index"], last_pair["last_word_index"]
    starts_inside_word = first_pair["letter_start"] > words[first_index]["letter_start"]
    return _AlignedSpan(
        first_word_index=first_index,
        last_word_index=last_index,
        paired_token_mask=paired_token_mask,
        is_embedded=starts_inside_word or last_pair["letter_end"] < words[last_index]["letter_end"],
        has_segment=has_segment,
        has_legal_form=has_legal_form,
        ends_with_surname=listed_tokens[last_pair["token_index"]]["role"] >= TokenRole.SURNAME,
        starts_with_given_name=listed_tokens[first_pair["token_index"]]["role"] == TokenRole.GIVEN_NAME,
    )


@jitable
def _summarise_pairs(
    words: WordArray, letters: AsciiArray, pairs: TermHitArray, listed_tokens: ListedTokenArray, terms: TermArray
) -> tuple[PairSummary, float, int]:
    """Return the summary, the points of the match types, and how many words are certainly different words."""
    word_count = name_count = letter_count = information_bits = different_word_count = 0
    role_mask = initial_role_mask = use_count = 0
    is_changed = is_respelled = is_unvowelled = is_reordered = has_known_word = False
    has_full_forename = has_surname_initial = False
    are_all_indistinct = True
    points = 0.0
    for pair in pairs:
        role = listed_tokens[pair["token_index"]]["role"]
        if role < TokenRole.CORE:
            continue
        term, word, match_type = terms[pair["term_index"]], words[pair["first_word_index"]], pair["match_type"]
        length, term_length, term_flags = get_letter_count(pair), get_letter_count(term), term["flags"]
        is_resegmented = length != get_letter_count(word)
        word_flags = 0 if is_resegmented else word["flags"]
        points += parameters.MATCH_TYPE_WEIGHTS[match_type] + get_weight(PenaltyId.RESEGMENTED_WORD) * (
            is_resegmented and word["script"] != SCRIPT_ARABIC
        )
        if match_type >= MatchType.TYPO and match_type <= MatchType.LOOSE and word["script"] == SCRIPT_LATIN:
            ends_with_s = letters[pair["letter_end"] - 1] == _LETTER_S
            may_be_excused = term_length - 1 <= length <= term_length + ends_with_s  # a plural or a transposition
            different_word_count += get_rarity(word_flags) <= parameters.MAX_FAMILIAR_RARITY and not may_be_excused
        information_bits += parameters.compute_information_bits(match_type, int64(term["rarity"]), word_flags)

        is_name, is_known_term = not term_flags & COMPOUND_PREFIX, term_flags & KNOWN_WORD_MASK != 0
        word_count += 1
        name_count += is_name
        letter_count += term_length
        role_mask |= 1 << role
        use_count = term["use_count"]
        has_known_word |= is_known_term or word["flags"] & KNOWN_WORD_MASK != 0
        are_all_indistinct &= is_known_term or length <= parameters.MAX_INDISTINCT_WORD_LENGTH
        is_paired_in_full = False
        for other_pair in pairs:
            if listed_tokens[other_pair["token_index"]]["role"] >= TokenRole.CORE:
                is_later = other_pair["letter_start"] > pair["letter_start"]
                is_reordered |= is_later and other_pair["token_index"] < pair["token_index"]
                is_same_term = other_pair["term_index"] == pair["term_index"]
                is_paired_in_full |= is_same_term and other_pair["match_type"] != MatchType.INITIAL
        if match_type == MatchType.INITIAL:
            initial_role_mask |= 1 << role
            has_surname_initial |= role == TokenRole.SURNAME and length == 1 and not is_paired_in_full
        else:
            is_changed |= is_resegmented or match_type != MatchType.EXACT
            is_unvowelled |= match_type == MatchType.UNVOWELLED
            is_respelled |= match_type > MatchType.DISGUISED and match_type != MatchType.UNVOWELLED
            has_full_forename |= is_name and role < TokenRole.SURNAME
    summary = PairSummary(
        word_count=word_count,
        name_count=name_count,
        letter_count=letter_count,
        information_bits=information_bits,
        role_mask=role_mask,
        initial_role_mask=initial_role_mask,
        use_count=use_count,
        is_changed=is_changed,
        is_respelled=is_respelled,
        is_unvowelled=is_unvowelled,
        is_reordered=is_reordered,
        has_known_word=has_known_word,
        are_all_indistinct=are_all_indistinct,
        has_full_forename=has_full_forename,
        has_surname_initial=has_surname_initial,
    )
    return summary, points, different_word_count


@jitable
def _summarise_missing_tokens(
    listed_tokens: ListedTokenArray, terms: TermArray, paired_token_mask: int, is_person: bool
) -> MissingSummary:
    token_count = generic_count = place_count = information_bits = role_mask = 0
    for token_index in range(len(listed_tokens)):
        role, term = listed_tokens[token_index]["role"], terms[listed_tokens[token_index]["term_index"]]
        flags = int64(term["flags"])
        if role < TokenRole.CORE or paired_token_mask >> token_index & 1 or (is_person and flags & TITLE):
            continue
        token_count += 1
        generic_count += flags & GENERIC_WORD != 0
        place_count += flags & (GENERIC_WORD | PLACE_NAME) == PLACE_NAME
        information_bits += parameters.compute_unpaired_bits(
            int64(term["rarity"]), flags, int64(get_letter_count(term))
        )
        role_mask |= 1 << role
    return MissingSummary(token_count, generic_count, place_count, information_bits, role_mask)


@jitable
def _has_legal_form(listed_tokens: ListedTokenArray) -> bool:
    has_legal_form = False
    for token in listed_tokens:
        has_legal_form |= token["role"] == TokenRole.LEGAL_FORM
    return has_legal_form


@jitable
def _create_empty_summary() -> ExtraWordSummary:
    return ExtraWordSummary(certain_count=int64(0), information_bits=int64(0), has_uncertain=True)


@jitable
def _may_have_words(extra_words: ExtraWordSummary) -> bool:
    return extra_words.certain_count > 0 or extra_words.has_uncertain


@jitable
def _has_substitute(
    paired: PairSummary,
    missing: MissingSummary,
    before: ExtraWordSummary,
    inside: ExtraWordSummary,
    after: ExtraWordSummary,
) -> bool:
    replaceable_roles = missing.role_mask
    if paired.information_bits >= parameters.MIN_MARRIED_NAME_BITS:
        replaceable_roles &= ~SECOND_SURNAME_BIT
    has_substitute = inside.certain_count > 0
    for adjacent in (before, after):
        is_single_word = adjacent.certain_count == 1 and not adjacent.has_uncertain
        has_substitute |= adjacent.certain_count > 0 and (is_single_word or replaceable_roles & ~MIDDLE_NAME_BIT != 0)
    return has_substitute and replaceable_roles != 0
