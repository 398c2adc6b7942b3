"""The penalties for individual word pairs, in any kind of name."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA

from wirescreen.matching.candidates.word_similarity import MatchType
from wirescreen.matching.indexing.entry_reader import ListedToken
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.matching.scoring.name_comparison import AlignedPair, ExtraWord, NameComparison
from wirescreen.matching.scoring.parameters import (
    MATCH_TYPE_PARAMETERS,
    MAX_FAMILIAR_RARITY,
    compute_weakness,
)
from wirescreen.matching.scoring.penalty_table import Penalty, PenaltyId, create_penalty
from wirescreen.matching.scoring.spelling_model import load_spelling_model
from wirescreen.matching.word_flags import KNOWN_WORD_MASK, ORDINARY_WORD, PERSONAL_NAME, PLACE_NAME, get_rarity
from wirescreen.text.character_table import SCRIPT_ARABIC, SCRIPT_LATIN

_ROMAN_NUMERAL_PATTERN = re.compile("(?=.)x{0,3}(?:ix|iv|v?i{0,3})")
_EDITED_MATCH_TYPES = (MatchType.VARIANT, MatchType.TYPO, MatchType.LOOSE)
_RESPELLED_MATCH_TYPES = (MatchType.TRANSLITERATION, *_EDITED_MATCH_TYPES)
_MIN_TRUNCATED_FIELD_LENGTH = 16
_MAX_SHORT_ABBREVIATION_LENGTH = 2
_LONG_WORD_LENGTH = 7


def find_token_penalties(comparison: NameComparison) -> Iterator[Penalty]:
    """Yield a penalty for each inexact pair, for words of the entry's other names, and for truncation."""
    for pair in comparison.changed_pairs:
        is_truncated_word = pair.match_type >= MatchType.PREFIX or pair.token.folded_text[:-1] == pair.folded_text
        if not (comparison.is_truncated and pair is comparison.pairs[-1] and is_truncated_word):
            words = {"text": pair.original_text, "listed": pair.token.original_text}
            words["similarity"] = describe_similarity(pair)
            for penalty_id, amount in _find_pair_terms(comparison, pair):
                yield Penalty(penalty_id, amount, words)
    if other_words := comparison.words_from_other_names:
        yield create_penalty(PenaltyId.WORD_FROM_OTHER_NAME, len(other_words), text=join_original_text(other_words))
    if comparison.is_truncated:
        yield create_penalty(PenaltyId.TRUNCATED_NAME)


def describe_similarity(pair: AlignedPair) -> str:
    """Return the `TokenPair.how` value of `pair`."""
    label = MATCH_TYPE_PARAMETERS[pair.match_type].label
    if pair.is_resegmented:
        segmentation = "split" if pair.is_split else "joined"
        return segmentation if pair.match_type == MatchType.EXACT else f"{label}, {segmentation}"
    if (
        pair.match_type == MatchType.EXACT
        and pair.first_word.script == SCRIPT_LATIN
        and not pair.original_text.isascii()
    ):
        return "accents or look-alikes"
    return label


def join_original_text(words: Iterable[ListedToken | ExtraWord]) -> str:
    """Join `words` for a penalty message."""
    return " ".join([word.original_text for word in words])


def is_respelled_known_word(comparison: NameComparison, pair: AlignedPair) -> bool:
    """Return whether the payment has a known word or name here, in a spelling that the entry does not have."""
    is_respelled = MatchType.DISGUISED < pair.match_type < MatchType.INITIAL and not comparison.is_listed_spelling(pair)
    return is_respelled and pair.first_word.flags & KNOWN_WORD_MASK != 0


def is_roman_numeral(folded_word: str) -> bool:
    """Return whether `folded_word` is a Roman numeral up to 39."""
    return bool(_ROMAN_NUMERAL_PATTERN.fullmatch(folded_word))


def _find_pair_terms(comparison: NameComparison, pair: AlignedPair) -> Iterator[tuple[PenaltyId, float]]:
    text, listed_text, match_type = pair.folded_text, pair.token.folded_text, pair.match_type
    if match_type != MatchType.EXACT:
        yield MATCH_TYPE_PARAMETERS[match_type].penalty_id, 1
    if pair.is_resegmented and pair.first_word.script != SCRIPT_ARABIC:  # which always joins the article
        yield PenaltyId.RESEGMENTED_WORD, 1
    if _is_different_number(pair):
        yield PenaltyId.DIFFERENT_NUMBER, 1
    if match_type == MatchType.PREFIX and len(text) <= _MAX_SHORT_ABBREVIATION_LENGTH:
        ends_field = pair is comparison.pairs[-1] and comparison.ends_field
        if not (ends_field and comparison.end >= _MIN_TRUNCATED_FIELD_LENGTH):
            yield PenaltyId.SHORT_ABBREVIATION, 1
    weakness = compute_weakness(comparison.information_bits)
    if match_type not in _RESPELLED_MATCH_TYPES:
        return
    if _is_different_word(pair):
        yield PenaltyId.DIFFERENT_WORD, weakness
    if comparison.is_listed_spelling(pair) or pair.first_word.script == SCRIPT_ARABIC:
        return
    if pair.first_word.script == SCRIPT_LATIN and _are_both_pinyin(comparison):
        yield PenaltyId.DIFFERENT_PINYIN_NAME, 1
    if match_type != MatchType.TRANSLITERATION and len(listed_text) < _LONG_WORD_LENGTH:
        yield PenaltyId.CHANGED_SHORT_WORD, weakness * (_LONG_WORD_LENGTH - len(listed_text))
    cost = weakness * load_spelling_model().compute_cost(text, listed_text)
    if OSA.distance(text, listed_text) > 1:
        yield PenaltyId.UNLIKELY_SPELLING_WITH_SEVERAL_EDITS, cost
    if pair.first_word.flags & KNOWN_WORD_MASK and not (pair.is_resegmented or _is_transposition(pair)):
        yield PenaltyId.UNLIKELY_SPELLING_OF_KNOWN_WORD, cost


def _is_transposition(pair: AlignedPair) -> bool:
    return sorted(pair.folded_text) == sorted(pair.token.folded_text)


def _is_different_word(pair: AlignedPair) -> bool:
    """Return whether the payment's word is a common word or name itself, and so probably not a misspelling."""
    flags = pair.first_word.flags
    if pair.is_resegmented or pair.first_word.script != SCRIPT_LATIN or get_rarity(flags) > MAX_FAMILIAR_RARITY:
        return False
    if pair.folded_text.removesuffix("s") == pair.token.folded_text.removesuffix("s") or _is_transposition(pair):
        return False
    # Personal names have many spellings, but ordinary words and places do not.
    return pair.match_type >= MatchType.TYPO or bool(flags & (ORDINARY_WORD | PLACE_NAME) and not flags & PERSONAL_NAME)


def _is_different_number(pair: AlignedPair) -> bool:
    if pair.match_type < MatchType.TRANSLITERATION or pair.first_word.script != SCRIPT_LATIN:
        return False
    if is_roman_numeral(pair.folded_text) and is_roman_numeral(pair.token.folded_text):
        return True
    digits, listed_digits = ("".join(filter(str.isdigit, word)) for word in (pair.folded_text, pair.token.folded_text))
    return pair.match_type in _EDITED_MATCH_TYPES and bool(digits and listed_digits) and digits != listed_digits


def _are_both_pinyin(comparison: NameComparison) -> bool:
    """Pinyin has one spelling for each syllable, so two names that are both in pinyin must be identical."""
    pattern, pairs = get_reference_data().pinyin_pattern, comparison.significant_pairs
    parsed_words = [pattern.fullmatch(word) for pair in pairs for word in (pair.folded_text, pair.token.folded_text)]
    return len(pairs) > 1 and all(parsed_words) and any(word and not word["second_syllable"] for word in parsed_words)
