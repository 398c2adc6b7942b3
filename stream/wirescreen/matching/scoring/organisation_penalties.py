"""The penalties for a non-person's name that need its letters: numbers, places and legal forms."""

from collections.abc import Iterator

from wirescreen.matching.indexing.entry_reader import ListedToken
from wirescreen.matching.indexing.index_layout import TokenRole
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.matching.scoring.name_comparison import ExtraWord, NameComparison
from wirescreen.matching.scoring.parameters import compute_weakness
from wirescreen.matching.scoring.penalty_table import Penalty, PenaltyId, create_penalty
from wirescreen.matching.scoring.structure_penalties import AlignmentSummary, compute_commonness
from wirescreen.matching.scoring.token_penalties import is_respelled_known_word, is_roman_numeral, join_original_text
from wirescreen.matching.word_flags import GENERIC_WORD, KNOWN_WORD_MASK, LEGAL_FORM_WORD, NUMERAL, PLACE_NAME

_MIN_BRAND_LENGTH = 5


def find_organisation_penalties(comparison: NameComparison, summary: AlignmentSummary) -> Iterator[Penalty]:
    """Yield a penalty for each indication that the field names a different party."""
    if comparison.missing_tokens:
        yield from _find_missing_word_penalties(comparison)
    pairs, commonness = (
        comparison.significant_pairs,
        compute_commonness(comparison.information_bits, summary.in_small_list),
    )
    if respelled_count := sum(is_respelled_known_word(comparison, pair) for pair in comparison.changed_pairs):
        yield create_penalty(PenaltyId.RESPELLED_KNOWN_WORD, commonness * respelled_count)
    if comparison.words_inside and sum(not pair.token.flags & GENERIC_WORD for pair in pairs) == 1:
        yield create_penalty(PenaltyId.INTERRUPTED_SINGLE_WORD, text=join_original_text(comparison.words_inside))
    if comparison.is_part_of_company_name():
        yield create_penalty(PenaltyId.PART_OF_COMPANY_NAME, commonness)
    if not comparison.is_delimited and all(pair.first_word.flags & (LEGAL_FORM_WORD | GENERIC_WORD) for pair in pairs):
        yield create_penalty(PenaltyId.ONLY_GENERIC_WORDS)
    if summary.paired.are_all_indistinct and len(comparison.words_after) == 1 and _is_number(comparison.words_after[0]):
        yield create_penalty(PenaltyId.EXTRA_NUMBER)
    if comparison.legal_forms and not comparison.legal_forms & comparison.name.indexed_entry.legal_forms:
        yield from _find_legal_form_penalties(comparison, summary)


def _is_number(word: ListedToken | ExtraWord) -> bool:
    """Companies and vessels are numbered with digits, words, Roman numerals and letters."""
    text = word.folded_text
    return text.isdigit() or bool(word.flags & NUMERAL) or len(text) == 1 or is_roman_numeral(text)


def _find_missing_word_penalties(comparison: NameComparison) -> Iterator[Penalty]:
    missing_tokens = comparison.missing_tokens
    other_words = [*comparison.words_before, *comparison.words_inside, *comparison.words_after]
    if next_word := comparison.get_next_word():  # also in brackets: (SINGAPORE) instead of (CYPRUS)
        other_words.append(next_word)
    specific_tokens = (
        token for token in comparison.name.tokens if token.role >= TokenRole.CORE and not token.flags & GENERIC_WORD
    )
    if next(specific_tokens, None) in missing_tokens:
        yield create_penalty(PenaltyId.MISSING_FIRST_WORD, compute_weakness(comparison.information_bits))
    if missing_numbers := [token.folded_text for token in missing_tokens if _is_number(token)]:
        if any(len(number) > 1 or number.isdigit() for number in missing_numbers):
            yield create_penalty(PenaltyId.MISSING_NUMBER)
        if comparison.has_extra_words and any(map(_is_number, other_words)):
            yield create_penalty(PenaltyId.CONFLICTING_NUMBERS)
    first_words = comparison.words_before[:1]
    is_first_replaced = (
        first_words and first_words[0].flags & PLACE_NAME and missing_tokens[0] is comparison.name.tokens[0]
    )
    # A place adds no extra bits, but it does replace a leading word: CENTRAL BANK for NATIONAL BANK.
    missing_places = [token for token in missing_tokens if token.flags & PLACE_NAME]
    if is_first_replaced and not missing_tokens[0].flags & GENERIC_WORD:
        missing_places = missing_places or missing_tokens[:1]
    if missing_places and (place := next((word for word in other_words if word.flags & PLACE_NAME), None)):
        yield create_penalty(
            PenaltyId.CONFLICTING_PLACES, text=place.original_text, listed=join_original_text(missing_places)
        )


def _find_legal_form_penalties(comparison: NameComparison, summary: AlignmentSummary) -> Iterator[Penalty]:
    """Companies change their legal form and payers misstate it, so a different form never clears a distinctive name."""
    reference_data, listed_forms = get_reference_data(), comparison.name.legal_forms
    get_families, weakness = reference_data.get_legal_form_families, compute_weakness(comparison.information_bits)
    if not listed_forms:
        commonness = compute_commonness(comparison.information_bits, summary.in_small_list)
        yield create_penalty(PenaltyId.UNLISTED_LEGAL_FORM, commonness * (1 + summary.is_craft))
    elif get_families(comparison.legal_forms) and get_families(listed_forms):
        all_forms = comparison.legal_forms | listed_forms
        is_compatible = comparison.has_compatible_legal_form(listed_forms)
        if not (is_compatible and all_forms & reference_data.word_sets["translated forms"]):
            yield create_penalty(PenaltyId.DIFFERENT_LEGAL_FORM, weakness)
        has_brand = any(
            len(pair.folded_text) >= _MIN_BRAND_LENGTH and not pair.token.flags & KNOWN_WORD_MASK
            for pair in comparison.significant_pairs
        )
        if not (is_compatible or has_brand or all_forms & reference_data.word_sets["loose forms"]):
            yield create_penalty(PenaltyId.DIFFERENT_LEGAL_FAMILY)
