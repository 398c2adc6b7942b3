"""Recognises a short alignment that is only a fragment of an account number or another generated code."""

from wirescreen.kernels.jit import jitable
from wirescreen.matching.candidates.term_hits import TermHitArray
from wirescreen.matching.candidates.word_similarity import MatchType
from wirescreen.matching.name_tokenizer import WordArray, WordGap, get_letter_count
from wirescreen.text.field_batch import FIELD_ACCOUNT, FIELD_ADDRESS, FIELD_NAME, FIELD_TEXT
from wirescreen.text.tokenizer import TOKEN_NUMBER

_MAX_FRAGMENT_LENGTH = 5  # longer names do not occur in codes by chance
_IBAN_COUNTRY_LENGTH = _IBAN_CHECK_DIGIT_COUNT = 2


@jitable
def _continues_code(words: WordArray, index: int, field_kind: int) -> bool:
    """Return whether `words[index - 1]` and `words[index]` are a run of letters and a run of digits of one code."""
    if not 0 < index < len(words) or (words[index - 1]["kind"] == TOKEN_NUMBER) == (
        words[index]["kind"] == TOKEN_NUMBER
    ):
        return False
    return bool(words[index]["gap"] <= (WordGap.SPACE.value if field_kind == FIELD_ACCOUNT else WordGap.NONE.value))


@jitable
def _follows_iban_prefix(words: WordArray, index: int) -> bool:
    if index < 2 or words[index]["gap"] > WordGap.SPACE:
        return False
    country, check_digits = words[index - 2], words[index - 1]
    return bool(
        check_digits["kind"] == TOKEN_NUMBER
        and check_digits["gap"] == WordGap.NONE
        and get_letter_count(check_digits) == _IBAN_CHECK_DIGIT_COUNT
        and get_letter_count(country) == _IBAN_COUNTRY_LENGTH
    )


@jitable
def is_code_fragment(words: WordArray, pairs: TermHitArray, field_kind: int) -> bool:
    """Return whether `pairs` cover a few characters of a code. An exact name after an invoice number is not one."""
    first_index, last_index, length, is_exact = len(words), 0, 0, True
    for pair in pairs:
        first_index, last_index = min(first_index, pair["first_word_index"]), max(last_index, pair["last_word_index"])
        length += get_letter_count(pair)
        is_exact &= pair["match_type"] == MatchType.EXACT
    if length > _MAX_FRAGMENT_LENGTH:
        return False
    continues_before = _continues_code(words, first_index, field_kind)
    continues_after = _continues_code(words, last_index + 1, field_kind)
    if not is_exact:
        return continues_before or continues_after
    if field_kind in (FIELD_TEXT, FIELD_NAME, FIELD_ADDRESS):
        precedes_number = last_index + 1 < len(words) and words[last_index + 1]["kind"] == TOKEN_NUMBER
        return precedes_number and _follows_iban_prefix(words, first_index)
    return continues_before and continues_after
