"""The thresholds and formulas that the scorer and the score bound share. The weights are in `penalty_table`.

Points are subtracted from a score. Information bits measure how unlikely it is that words match by chance.
"""

from typing import NamedTuple

import numpy as np

from wirescreen.kernels.jit import jitable
from wirescreen.matching.candidates.word_similarity import MatchType
from wirescreen.matching.indexing.index_layout import SWIFT_LINE_LENGTH
from wirescreen.matching.scoring.penalty_table import PENALTY_WEIGHTS, PenaltyId
from wirescreen.matching.word_flags import (
    GENERIC_WORD,
    KNOWN_WORD_MASK,
    ORDINARY_WORD,
    PERSONAL_NAME,
    PLACE_NAME,
    get_rarity,
)

MAX_NAME_SCORE = 0.98  # of a rare name as listed; the remainder is reserved for a birth date or an identifier
MAX_WEAK_ALIAS_SCORE = 0.72  # below the default threshold, so a weak alias needs a birth date or an identifier


class MatchTypeParameters(NamedTuple):
    """How one `MatchType` is reported and scored."""

    label: str  # as in `TokenPair.how`
    penalty_id: PenaltyId
    lost_bits: int


MATCH_TYPE_PARAMETERS: dict[int, MatchTypeParameters] = {
    MatchType.EXACT: MatchTypeParameters("exact", PenaltyId.EXACT_WORD, 0),
    MatchType.DISGUISED: MatchTypeParameters("digits for letters", PenaltyId.DISGUISED_WORD, 0),
    MatchType.EQUIVALENT: MatchTypeParameters("equivalent", PenaltyId.EQUIVALENT_WORD, 1),
    MatchType.TRANSLITERATION: MatchTypeParameters("transliteration", PenaltyId.TRANSLITERATED_WORD, 1),
    MatchType.VARIANT: MatchTypeParameters("spelling variant", PenaltyId.VARIANT_WORD, 2),
    MatchType.UNVOWELLED: MatchTypeParameters("written without vowels", PenaltyId.UNVOWELLED_WORD, 2),
    MatchType.TYPO: MatchTypeParameters("typing error", PenaltyId.MISTYPED_WORD, 2),
    MatchType.LOOSE: MatchTypeParameters("similar spelling", PenaltyId.LOOSELY_SIMILAR_WORD, 4),
    MatchType.PREFIX: MatchTypeParameters("cut short", PenaltyId.TRUNCATED_WORD, 3),
    MatchType.INITIAL: MatchTypeParameters("initial", PenaltyId.INITIAL_FOR_WORD, 0),
}
MATCH_TYPE_WEIGHTS = np.array(
    [PENALTY_WEIGHTS[MATCH_TYPE_PARAMETERS[match_type].penalty_id] for match_type in MatchType]
)
_LOST_BITS = np.array([MATCH_TYPE_PARAMETERS[match_type].lost_bits for match_type in MatchType])

# The rarity of one word.
MAX_FAMILIAR_RARITY = 14  # such a common word is intended, and is not a misspelling of another

# The information bits of all paired words.
MIN_MARRIED_NAME_BITS = 18  # for a husband's surname to be replaceable
RARE_NAME_BITS = 24  # below this, many parties share two or three words
STRONG_EVIDENCE_BITS = 28  # with three words or more, one differing word is more likely an error than another person
CONCLUSIVE_BITS = 32  # a large part of the name may be missing
SMALL_LIST_BONUS_BITS = 3  # a small list offers fewer chances of a namesake

MAX_INDISTINCT_WORD_LENGTH = 2  # such a short word is no evidence of a name

LONG_NAME_WORD_COUNT = 3
CONTEXT_WORD_COUNT = 7  # examined on each side of a span; the longest legal form has this many
MAX_STANDALONE_NEIGHBOURS = 4  # significant words on each side of a span, in a field that contains only one name

_INITIAL_BITS = 3
_MAX_BITS_PER_LETTER = 3
_KNOWN_WORD_RARITY_MARGIN = 2
_TRUNCATION_TOLERANCE = 2  # characters, for spaces and punctuation at the end of the line


@jitable
def may_be_truncated(listed_length: int, start: int, end: int, ends_field: bool) -> bool:
    """Return whether the span `start:end`, or its whole field, fills a SWIFT line shorter than `listed_length`."""
    min_length = SWIFT_LINE_LENGTH - _TRUNCATION_TOLERANCE
    fills_line = min_length <= end - start <= SWIFT_LINE_LENGTH or (
        ends_field and min_length <= end <= SWIFT_LINE_LENGTH
    )
    return fills_line and listed_length > SWIFT_LINE_LENGTH


@jitable
def compute_information_bits(match_type: int, term_rarity: int, word_flags: int) -> int:
    """Return the evidence of one pair: a payment word with `word_flags` for a term of `term_rarity`."""
    if match_type == MatchType.INITIAL:
        return _INITIAL_BITS
    if match_type != MatchType.EXACT and word_flags & KNOWN_WORD_MASK:
        term_rarity = min(term_rarity, get_rarity(word_flags) + _KNOWN_WORD_RARITY_MARGIN)
    return max(1, term_rarity - int(_LOST_BITS[match_type]))


@jitable
def is_rare_name(word_count: int, information_bits: int) -> bool:
    """Return whether `word_count` paired words identify a party even if other words surround them."""
    return word_count > 1 and information_bits >= RARE_NAME_BITS


@jitable
def compute_weakness(information_bits: int) -> float:
    """Return the factor by which a difference weighs more, or less, than in a name of `RARE_NAME_BITS`."""
    return RARE_NAME_BITS / max(information_bits, RARE_NAME_BITS // 2)


@jitable
def compute_unpaired_bits(rarity: int, flags: int, letter_count: int) -> int:
    """Return the evidence of a missing or extra word. A short word, such as an acronym, cannot be very rare."""
    return 0 if flags & (GENERIC_WORD | PLACE_NAME) else min(rarity, _MAX_BITS_PER_LETTER * letter_count)


@jitable
def may_be_personal_name(flags: int) -> bool:
    """Return whether a word with `flags` is a personal name, or at least no ordinary word."""
    return flags & (ORDINARY_WORD | PERSONAL_NAME) != ORDINARY_WORD
