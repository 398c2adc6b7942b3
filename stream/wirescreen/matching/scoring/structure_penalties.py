"""The penalties that follow from an `AlignmentSummary`. The scorer and the compiled score bound both run this code.

The bound cannot know every field of the summary, and then uses the most favourable value. So no amount here may fall
when a field gets less favourable: see the comments on the fields.
"""

from typing import NamedTuple

from wirescreen.kernels.jit import jitable
from wirescreen.matching.indexing.index_layout import TokenRole
from wirescreen.matching.scoring import parameters
from wirescreen.matching.scoring.penalty_table import PenaltyId

type Terms = tuple[tuple[PenaltyId, float], ...]  # penalties with their amounts, most of which are 0

GIVEN_NAME_BIT = 1 << TokenRole.GIVEN_NAME
MIDDLE_NAME_BIT = 1 << TokenRole.MIDDLE_NAME
SURNAME_BIT = 1 << TokenRole.SURNAME
SECOND_SURNAME_BIT = 1 << TokenRole.SECOND_SURNAME

_COMMON_NAME_BITS = 22  # at and above this, an exact name costs nothing
_COMMON_NAME_RANGE = 10  # bits below that, at which the amount reaches 1
_CHANCE_FREE_BITS = 36  # at and above this, a chance match is negligible despite changes
_COINED_NAME_BONUS_BITS = 6
_MAX_MISSING_SHARE = 0.25  # of a name with conclusive evidence
_MAX_EXTRA_BITS = 24
_MIN_INITIALS_BITS = 20
_MIN_DISTINCTIVE_SINGLE_NAME_BITS = 16
_MIN_EMBEDDED_NAME_LENGTH = 6  # shorter names occur inside other words by chance
_LONG_WORD_LENGTH = 8  # an unrelated party is unlikely to use the same distinctive word of this length
_MIN_STANDALONE_LENGTH = 4


class PairSummary(NamedTuple):
    """Totals over the significant pairs of an alignment."""

    word_count: int
    name_count: int  # without compound prefixes
    letter_count: int
    information_bits: int  # more is favourable
    role_mask: int
    initial_role_mask: int
    use_count: int  # of the last term, in the list's names
    is_changed: bool  # a word other than an initial is inexact or resegmented
    is_respelled: bool  # such a word has other letters
    is_unvowelled: bool
    is_reordered: bool
    has_known_word: bool  # a term or its payment word is known
    are_all_indistinct: bool  # each term is known or very short; False is favourable
    has_full_forename: bool  # a given or middle name is neither an initial nor a compound prefix
    has_surname_initial: bool


class MissingSummary(NamedTuple):
    """Totals over the significant listed tokens that are not paired, except a person's titles."""

    token_count: int
    generic_count: int
    place_count: int
    information_bits: int  # of the tokens that are neither generic nor places
    role_mask: int


class AlignmentSummary(NamedTuple):
    """An alignment and its context. Lower counts and bits of extra words are favourable."""

    paired: PairSummary
    missing: MissingSummary
    is_person: bool
    is_craft: bool  # False is favourable
    is_alias: bool
    in_small_list: bool
    token_count: int  # of the listed name
    in_name_field: bool
    is_delimited: bool  # a name field has no other word that may belong to this name; True is favourable
    has_cue: bool  # a compatible legal form, or M/V or the like; True is favourable
    is_embedded: bool  # the span starts or ends inside a word
    attached_count: int  # runs of unrelated letters in partly paired words
    inside_count: int  # extra words inside the span
    adjacent_side_count: int  # sides of the span with extra words
    extra_bits: int  # of the extra words that are neither generic nor places
    has_substitute: bool  # an extra word may replace a person's missing name; False is favourable
    has_words_from_other_names: bool  # True is favourable


@jitable
def compute_commonness(information_bits: int, in_small_list: bool) -> float:
    """Return how far `information_bits` is below the level that rules out a chance match, in units of 10 bits."""
    return max(0, _CHANCE_FREE_BITS - information_bits - parameters.SMALL_LIST_BONUS_BITS * in_small_list) / 10


@jitable
def list_common_terms(summary: AlignmentSummary) -> Terms:
    """Return the terms for any name: attached letters, and the chance of an unrelated party with this name."""
    paired, is_person = summary.paired, summary.is_person
    # A word's rarity is capped, which understates the evidence of a long coined word that is the whole name.
    is_coined_name = paired.word_count == 1 and not (is_person or paired.has_known_word or summary.missing.token_count)
    bits = paired.information_bits + _COINED_NAME_BONUS_BITS * (
        is_coined_name and paired.letter_count > _LONG_WORD_LENGTH
    )
    commonness = compute_commonness(bits, summary.in_small_list)
    bits += parameters.SMALL_LIST_BONUS_BITS * summary.in_small_list
    extreme_commonness = (max(0, _COMMON_NAME_BITS - bits) / _COMMON_NAME_RANGE) ** 2
    has_extra_words = summary.inside_count + summary.adjacent_side_count > 0
    is_inexact = has_extra_words or summary.missing.token_count > 0 or paired.is_respelled or paired.is_unvowelled
    is_short_inexact = is_inexact and paired.word_count < parameters.LONG_NAME_WORD_COUNT
    is_short_embedded = summary.is_embedded and paired.letter_count < _MIN_EMBEDDED_NAME_LENGTH
    return (
        (PenaltyId.SHORT_EMBEDDED_NAME, 1.0 * is_short_embedded),
        (PenaltyId.ATTACHED_LETTERS, summary.attached_count * parameters.compute_weakness(paired.information_bits)),
        (PenaltyId.ADJACENT_WORDS, 1.0 * summary.adjacent_side_count),
        (PenaltyId.COMMON_INEXACT_NAME_IN_TEXT, commonness * (is_inexact and not summary.in_name_field)),
        (PenaltyId.COMMON_NAME, min(1.0, extreme_commonness)),
        (PenaltyId.COMMON_NAME_AMONG_WORDS, extreme_commonness * (not summary.is_delimited)),
        (PenaltyId.COMMON_UNVOWELLED_NAME, commonness * paired.is_unvowelled),
        (PenaltyId.COMMON_RESPELLED_NAME, commonness * paired.is_respelled),
        (PenaltyId.COMMON_PERSON_NAME_WITH_EXTRA_WORDS, commonness * (has_extra_words and is_person)),
        (PenaltyId.COMMON_NAME_WITH_WORDS_INSIDE, commonness * (summary.inside_count > 0 and not is_person)),
        (PenaltyId.COMMON_ORGANISATION_NAME_AMONG_WORDS, commonness * (not (summary.is_delimited or is_person))),
        (PenaltyId.COMMON_INEXACT_ALIAS, commonness * (is_inexact and summary.is_alias)),
        (PenaltyId.COMMON_INEXACT_SHORT_NAME, commonness * is_short_inexact),
        (PenaltyId.INEXACT_SHORT_PERSON_NAME, 1.0 * (is_short_inexact and is_person)),
    )


@jitable
def list_person_terms(summary: AlignmentSummary) -> Terms:
    """Return the terms for a person's missing, extra and abbreviated names."""
    paired, missing = summary.paired, summary.missing
    absent_roles = missing.role_mask & ~paired.role_mask
    lacks_main_name = absent_roles & (GIVEN_NAME_BIT | SURNAME_BIT) != 0
    is_short = paired.word_count < parameters.LONG_NAME_WORD_COUNT
    is_weak = is_short or paired.information_bits < parameters.STRONG_EVIDENCE_BITS
    has_only_initials = paired.initial_role_mask & ~MIDDLE_NAME_BIT != 0 and not paired.has_full_forename
    is_incomplete = missing.token_count + summary.inside_count + summary.adjacent_side_count > 0
    is_single = paired.name_count < 2 and (is_incomplete or (paired.word_count == 1 and not summary.is_delimited))
    is_common = paired.has_known_word or paired.information_bits < _MIN_DISTINCTIVE_SINGLE_NAME_BITS
    return (
        (PenaltyId.MISSING_GIVEN_NAME, 1.0 * (absent_roles & GIVEN_NAME_BIT != 0)),
        (PenaltyId.MISSING_MIDDLE_NAME, 1.0 * (missing.role_mask & MIDDLE_NAME_BIT != 0)),
        (PenaltyId.MISSING_SURNAME, 1.0 * (absent_roles & SURNAME_BIT != 0)),
        (PenaltyId.MISSING_SECOND_SURNAME, 1.0 * (missing.role_mask & SECOND_SURNAME_BIT != 0)),
        (PenaltyId.SHORT_PARTIAL_NAME, 1.0 * (lacks_main_name and is_short)),
        (PenaltyId.PARTIAL_PERSON_NAME_IN_TEXT, 1.0 * (lacks_main_name and is_weak and not summary.in_name_field)),
        (PenaltyId.EXTRA_NAME_INSIDE, 1.0 * summary.inside_count),
        (PenaltyId.SUBSTITUTED_NAME, 1.0 * summary.has_substitute),
        (PenaltyId.SUBSTITUTED_NAME_WEAK_EVIDENCE, 1.0 * (summary.has_substitute and is_weak)),
        (PenaltyId.SURNAME_INITIAL, 1.0 * paired.has_surname_initial),
        (PenaltyId.MIDDLE_INITIAL_IN_PARTIAL_NAME, 1.0 * (paired.initial_role_mask != 0 and lacks_main_name)),
        (PenaltyId.INITIALS_WITH_CHANGED_SURNAME, 1.0 * (has_only_initials and paired.is_changed)),
        (PenaltyId.INITIALS_WITH_PARTIAL_NAME, 1.0 * (has_only_initials and missing.token_count > 0)),
        (
            PenaltyId.INITIALS_WITH_COMMON_SURNAME,
            has_only_initials * max(0, _MIN_INITIALS_BITS - paired.information_bits) / 10,
        ),
        (PenaltyId.SINGLE_NAME, 1.0 * is_single),
        (PenaltyId.SINGLE_COMMON_NAME, 1.0 * (is_single and (is_common or is_incomplete))),
    )


@jitable
def list_organisation_terms(summary: AlignmentSummary) -> Terms:
    """Return the terms for a non-person's missing and extra words, each of which weighs by its share of the name."""
    paired, missing, bits = summary.paired, summary.missing, summary.paired.information_bits
    missing_share = missing.information_bits / max(1, missing.information_bits + bits)
    is_conclusive = bits >= parameters.CONCLUSIVE_BITS
    if is_conclusive:
        missing_share = min(missing_share, _MAX_MISSING_SHARE)
    if summary.has_words_from_other_names:
        missing_share /= 2
    extra_bits = min(summary.extra_bits, _MAX_EXTRA_BITS)
    extra_share = extra_bits / max(1, extra_bits + bits)
    has_extra_words = summary.inside_count + summary.adjacent_side_count > 0
    is_partial = missing.token_count > 0
    lacks_specific_word = missing.token_count > missing.generic_count
    lacks_needed_word = lacks_specific_word or (is_partial and paired.are_all_indistinct)
    is_short = paired.word_count < parameters.LONG_NAME_WORD_COUNT
    weakness = parameters.compute_weakness(bits)

    min_respelled_length = 4 if summary.has_cue else 5 if summary.is_delimited else 6
    is_uncued = not (summary.is_delimited or summary.has_cue)
    is_uncued_word = is_uncued and paired.word_count == 1
    is_ambiguous_word = paired.has_known_word or paired.letter_count < _get_min_standalone_length(summary)
    are_uncued_words = is_uncued and paired.word_count > 1 and paired.are_all_indistinct and not is_conclusive
    are_common_words = are_uncued_words and bits < parameters.RARE_NAME_BITS
    may_be_prose = (is_uncued_word and is_ambiguous_word) or (are_common_words and summary.is_craft)
    return (
        (PenaltyId.MISSING_WORDS, missing_share),
        (PenaltyId.MISSING_GENERIC_WORD, 1.0 * missing.generic_count),
        (PenaltyId.MISSING_PLACE, missing.place_count * weakness),
        (
            PenaltyId.PARTIAL_ORGANISATION_NAME_IN_TEXT,
            1.0 * (lacks_specific_word and is_short and not summary.in_name_field),
        ),
        (PenaltyId.EXTRA_WORDS, extra_share),
        (PenaltyId.SUBSTITUTED_WORDS, weakness * (lacks_specific_word and extra_bits > 0)),
        (PenaltyId.SUBSTITUTED_GENERIC_WORDS, weakness * (lacks_needed_word and has_extra_words)),
        (PenaltyId.REORDERED_WORDS, weakness * paired.is_reordered),
        (PenaltyId.RESPELLED_SHORT_NAME, 1.0 * (paired.is_respelled and paired.letter_count < min_respelled_length)),
        (PenaltyId.UNCUED_WORD, 1.0 * is_uncued_word),
        (PenaltyId.UNCUED_KNOWN_OR_SHORT_WORD, 1.0 * (is_uncued_word and is_ambiguous_word)),
        (PenaltyId.UNCUED_WORD_IN_TEXT, 1.0 * (may_be_prose and not summary.in_name_field)),
        (PenaltyId.UNCUED_ORDINARY_WORDS, 1.0 * are_common_words),
        (PenaltyId.UNCUED_PARTIAL_WORDS, 1.0 * (are_uncued_words and (is_partial or summary.inside_count > 0))),
    )


@jitable
def _get_min_standalone_length(summary: AlignmentSummary) -> int:
    """Return the letters that one distinctive word needs to stand for the listed name among other words.

    A party is known by one word if that is its whole name, or if the list has the word in several names.
    """
    if summary.paired.is_respelled:
        return _LONG_WORD_LENGTH + 2 * (summary.token_count > 1)
    is_complete = summary.missing.token_count == summary.missing.generic_count
    if not (summary.token_count == 1 or summary.in_small_list or (is_complete and summary.paired.use_count > 1)):
        return _LONG_WORD_LENGTH
    if summary.paired.is_changed or summary.is_craft:
        return _LONG_WORD_LENGTH - 1
    return _MIN_STANDALONE_LENGTH + 2 * (summary.missing.token_count > 0)
