"""Finds card numbers by characters, not tokens, so that spacing, line wrapping and adjacent letters cannot hide one."""

import re
from bisect import bisect_right
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.identifiers.banking import find_creditor_reference_spans, find_iban_spans
from wirescreen.extract.identifiers.reference_files import load_identifier_data
from wirescreen.kernels.jit import jitable, kernel
from wirescreen.text.character_table import (
    CHAR_DIGIT,
    CHAR_IGNORED,
    CHAR_LETTER,
    CHAR_LINE_BREAK,
    CHAR_SYMBOL,
    CHARACTER_TABLE,
    CharacterTable,
)
from wirescreen.text.tokenizer import Tokens

MIN_CARD_LENGTH = 13
_COMMON_CARD_LENGTH = 16
_MAX_CARD_LENGTH = 19
_PREFIX_LENGTH = 4
_GROUP_LENGTH = 4
_EXPIRY_LENGTH = 4  # MMYY or YYMM
_LONG_EXPIRY_LENGTH = 6  # MMYYYY
_LENGTH_PREFIX_LENGTH = 2
_PACKED_CARD_SIZE = 8  # the length prefix of an EMV card number counts bytes
_MIN_MESSAGE_DIGIT_COUNT = 40  # a run this long is a fixed-width message, in which a length prefix may be anywhere
_DATE_PREFIX_LENGTHS = (4, 6, 8, 12, 14)  # an expiry date; a date; a date and time
_CENTURY = 20
_MIN_YEAR, _MAX_YEAR = 20, 39
_MONTH_COUNT, _MAX_DAY = 12, 31
_CODE_PREFIX_LENGTH = 4  # the letters and check digits that start an IBAN or a creditor reference
_MIN_CODE_INDICATORS = 3
_MAX_GAP_LENGTH = 10  # characters between two digits of one run
_ASCII_ZERO = ord("0")
_HEXADECIMAL_CODE_PATTERN = re.compile(
    r"(?<!\w)(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]{40})(?!\w)", re.IGNORECASE
)


class _DigitSeparator(IntEnum):
    """What follows a digit, from the weakest separator to the strongest."""

    NONE = 0
    LINE_BREAK = 1
    SPACE = 2
    OTHER = 3


_DIGIT_DTYPE = np.dtype([("value", "i4"), ("separator", "i4"), ("offset", "i4")])

type _DigitRun = NDArray[np.void]  # _DIGIT_DTYPE records: consecutive digits with only short gaps between them
type _CardSpanArray = NDArray[np.int32]  # rows of (text index, start, end)
type _OffsetRange = tuple[int, int]


def find_cards(tokens: Tokens) -> dict[int, list[_OffsetRange]]:
    """Return the ordered spans of card numbers by text index, for the texts that have any. Spans may overlap."""
    digit_buffer = np.empty(len(tokens.code_points), _DIGIT_DTYPE)
    card_spans = np.empty((len(tokens.code_points), 3), np.int32)
    card_count = _scan_texts(
        tokens.code_points, tokens.text_offsets, CHARACTER_TABLE, _build_length_masks(), digit_buffer, card_spans
    )
    if not card_count:
        return {}
    spans_by_text: dict[int, list[_OffsetRange]] = {}
    for text_index, start, end in card_spans[:card_count].tolist():
        spans_by_text.setdefault(text_index, []).append((start, end))
    return {
        text_index: remaining_spans
        for text_index, spans in spans_by_text.items()
        if (remaining_spans := _exclude_spans_in_codes(tokens.texts[text_index], spans))
    }


def _exclude_spans_in_codes(text: str, card_spans: list[_OffsetRange]) -> list[_OffsetRange]:
    """Drop the spans that are part of an IBAN, a creditor reference, a UUID or a wallet address."""
    hexadecimal_spans = [
        match.span() for match in _HEXADECIMAL_CODE_PATTERN.finditer(text) if match[0].lower() != match[0].upper()
    ]
    code_spans = sorted([*find_iban_spans(text), *find_creditor_reference_spans(text), *hexadecimal_spans])
    if not code_spans:
        return card_spans
    remaining_spans = []
    for card_span in card_spans:
        code_index = bisect_right(code_spans, (card_span[0], len(text))) - 1
        if code_index < 0 or not _is_part_of_code(text, card_span, code_spans[code_index]):
            remaining_spans.append(card_span)
    return remaining_spans


def _is_part_of_code(text: str, card_span: _OffsetRange, code_span: _OffsetRange) -> bool:
    """One in 97 texts like `CARD NO 4111 ...` is a valid Norwegian IBAN, so a valid checksum is not sufficient."""
    card_start, card_end = card_span
    code_start, code_end = code_span
    indicators = (
        not text[code_start - 1 : code_start].isalpha(),
        text[code_start + 2].isalnum(),  # no separator follows the code's first two characters
        card_start >= code_start + _CODE_PREFIX_LENGTH,
        card_end <= code_end,
    )
    return card_start < code_end and sum(indicators) >= _MIN_CODE_INDICATORS


@cache
def _build_length_masks() -> NDArray[np.uint32]:
    """Return a bit mask for each four-digit prefix, in which bit `n` is set if cards of length `n` are issued."""
    length_masks = np.zeros(10**_PREFIX_LENGTH, np.uint32)
    for scheme in load_identifier_data("cards").values():
        for prefix_range in scheme["prefixes"].split():
            lower_bound, _, upper_bound = prefix_range.partition("-")
            min_prefix = int(lower_bound.ljust(_PREFIX_LENGTH, "0"))
            max_prefix = int((upper_bound or lower_bound).ljust(_PREFIX_LENGTH, "9"))
            length_masks[min_prefix : max_prefix + 1] |= sum(1 << length for length in scheme["lengths"])
    return length_masks


@kernel
def _scan_texts(
    code_points: NDArray[np.uint32],
    text_offsets: NDArray[np.int32],
    character_table: CharacterTable,
    length_masks: NDArray[np.uint32],
    digits: _DigitRun,
    card_spans: _CardSpanArray,
) -> int:
    """Write the card numbers of all texts to `card_spans`, and return their count. `digits` is a scratch buffer."""
    card_count = 0
    for text_index in range(len(text_offsets) - 1):
        text_start, text_end = text_offsets[text_index], text_offsets[text_index + 1]
        digit_count = gap_length = 0
        for offset in range(text_start, text_end + 1):
            # The end of the text terminates a run, as a letter does.
            kind = character_table[code_points[offset]]["kind"] if offset < text_end else CHAR_LETTER
            if kind == CHAR_DIGIT:
                digit = digits[digit_count]
                digit["value"] = character_table[code_points[offset]]["folded"][0] - _ASCII_ZERO
                digit["separator"] = _DigitSeparator.NONE.value
                digit["offset"] = offset - text_start
                digit_count, gap_length = digit_count + 1, 0
                continue
            if not digit_count or kind == CHAR_IGNORED:
                continue
            last_digit = digits[digit_count - 1]
            if kind == CHAR_LETTER or gap_length > _MAX_GAP_LENGTH:
                last_digit["separator"] = _DigitSeparator.OTHER.value
                if digit_count >= MIN_CARD_LENGTH:
                    card_count = _append_cards(digits[:digit_count], length_masks, text_index, card_spans, card_count)
                digit_count = 0
            elif kind == CHAR_LINE_BREAK:
                last_digit["separator"] = _DigitSeparator.LINE_BREAK.value
                gap_length = 0
            elif last_digit["separator"] != _DigitSeparator.LINE_BREAK.value:
                has_symbol = kind == CHAR_SYMBOL or last_digit["separator"] == _DigitSeparator.OTHER.value
                last_digit["separator"] = _DigitSeparator.OTHER.value if has_symbol else _DigitSeparator.SPACE.value
                gap_length += 1
    return card_count


@jitable
def _append_cards(
    digits: _DigitRun, length_masks: NDArray[np.uint32], text_index: int, card_spans: _CardSpanArray, card_count: int
) -> int:
    """Append the cards that start a digit group, or follow its zeros, a length or a date. Return the new count."""
    follows_zero_padding = True
    unpadded_start = 0  # the first digit of the current group that is not a leading zero
    for start_index in range(len(digits) - MIN_CARD_LENGTH + 1):
        card_length = 0
        if follows_zero_padding or _is_group_start(digits, start_index):
            follows_zero_padding, unpadded_start = digits[start_index]["value"] == 0, start_index
            card_length = _find_card_length(digits[start_index:], length_masks, start_index == 0)
        else:
            if _follows_date(digits, start_index):
                card_length = _find_card_length(digits[start_index:], length_masks, False)
            if not card_length and start_index >= _LENGTH_PREFIX_LENGTH:
                is_first_field = start_index - unpadded_start <= _LENGTH_PREFIX_LENGTH
                card_length = _find_prefixed_card_length(digits, start_index, length_masks, is_first_field)
        if card_length:
            start, end = digits[start_index]["offset"], digits[start_index + card_length - 1]["offset"] + 1
            card_spans[card_count, 0], card_spans[card_count, 1], card_spans[card_count, 2] = text_index, start, end
            card_count += 1
    return card_count


@jitable
def _is_group_start(digits: _DigitRun, index: int) -> bool:
    """The end of `digits` counts as the start of a group."""
    return bool(
        index == 0 or (0 < index <= len(digits) and digits[index - 1]["separator"] != _DigitSeparator.NONE.value)
    )


@jitable
def _read_pair(digits: _DigitRun, index: int) -> int:
    return int(digits[index]["value"] * 10 + digits[index + 1]["value"])


@jitable
def _is_issued_length(digits: _DigitRun, length_masks: NDArray[np.uint32], length: int) -> bool:
    return bool(length_masks[_read_pair(digits, 0) * 100 + _read_pair(digits, 2)] >> length & 1)


@jitable
def _find_prefixed_card_length(
    digits: _DigitRun, start_index: int, length_masks: NDArray[np.uint32], is_first_field: bool
) -> int:
    """Return the length of a card at `start_index` that the two digits before it state, as in ISO 8583, or 0."""
    length = _read_pair(digits, start_index - _LENGTH_PREFIX_LENGTH)
    if length == _PACKED_CARD_SIZE and start_index == _LENGTH_PREFIX_LENGTH:
        length = _COMMON_CARD_LENGTH
    if not MIN_CARD_LENGTH <= length <= min(_MAX_CARD_LENGTH, len(digits) - start_index):
        return 0
    card_digits = digits[start_index:]
    is_card = (
        (is_first_field or len(digits) >= _MIN_MESSAGE_DIGIT_COUNT or _is_group_start(card_digits, length))
        and _is_issued_length(card_digits, length_masks, length)
        and _has_card_grouping(card_digits, length, _DigitSeparator.SPACE.value)
        and _is_luhn_valid(card_digits, length)
    )
    return length if is_card else 0


@jitable
def _find_card_length(digits: _DigitRun, length_masks: NDArray[np.uint32], is_run_start: bool) -> int:
    """Return the length of the card number that `digits` starts with, or 0. The common length is preferred."""
    card_length = 0
    for length in range(MIN_CARD_LENGTH, min(_MAX_CARD_LENGTH, len(digits)) + 1):
        if (
            card_length != _COMMON_CARD_LENGTH
            and _is_issued_length(digits, length_masks, length)
            and (_is_group_start(digits, length) or (length > MIN_CARD_LENGTH and _starts_with_expiry(digits[length:])))
            and _is_luhn_valid(digits, length)
        ):
            # A 15- or 16-digit card may have spaces anywhere, such as where a line break became a space, unless it has
            # other numbers on both sides.
            is_common_length = _COMMON_CARD_LENGTH - 1 <= length <= _COMMON_CARD_LENGTH
            allows_any_spacing = is_common_length and (is_run_start or length == len(digits))
            if _has_card_grouping(digits, length, _DigitSeparator.SPACE.value) or (
                allows_any_spacing and _has_card_grouping(digits, length, _DigitSeparator.OTHER.value)
            ):
                card_length = length
    return card_length


@jitable
def _starts_with_expiry(digits: _DigitRun) -> bool:
    """Return whether the first group is an expiry date, with or without a security code or a service code after it."""
    if len(digits) < _EXPIRY_LENGTH:
        return False
    first, second = _read_pair(digits, 0), _read_pair(digits, 2)
    if _is_expiry(first, second) and _ends_after_optional_code(digits, _EXPIRY_LENGTH):
        return True
    return _ends_after_optional_code(digits, _LONG_EXPIRY_LENGTH) and (
        (second == _CENTURY and _is_month(first) and _is_year(_read_pair(digits, 4)))
        or (first == _CENTURY and _is_year(second) and _is_month(_read_pair(digits, 4)))
    )


@jitable
def _ends_after_optional_code(digits: _DigitRun, index: int) -> bool:
    return _is_group_start(digits, index) or _is_group_start(digits, index + 3) or _is_group_start(digits, index + 4)


@jitable
def _follows_date(digits: _DigitRun, end_index: int) -> bool:
    """Return whether the digits between the start of a group and `end_index` are a date, in any common order."""
    for length in _DATE_PREFIX_LENGTHS:
        start_index = end_index - length
        if not _is_group_start(digits, start_index):
            continue
        first, second = _read_pair(digits, start_index), _read_pair(digits, start_index + 2)
        third, fourth = _read_pair(digits, start_index + 4), _read_pair(digits, start_index + 6)
        if length == _EXPIRY_LENGTH:
            is_date = _is_expiry(first, second)
        elif length == _LONG_EXPIRY_LENGTH:
            is_date = (_is_year(first) and _is_month_day(second, third)) or _is_year_last_date(first, second, third)
        else:
            is_date = (first == _CENTURY and _is_year(second) and _is_month_day(third, fourth)) or (
                third == _CENTURY and _is_year_last_date(first, second, fourth)
            )
        if is_date:
            return True
    return False


@jitable
def _is_year_last_date(first: int, second: int, year: int) -> bool:
    return _is_year(year) and (_is_month_day(first, second) or _is_month_day(second, first))


@jitable
def _is_expiry(first: int, second: int) -> bool:
    return (_is_month(first) and _is_year(second)) or (_is_year(first) and _is_month(second))


@jitable
def _is_month_day(month: int, day: int) -> bool:
    return _is_month(month) and 1 <= day <= _MAX_DAY


@jitable
def _is_month(number: int) -> bool:
    return 1 <= number <= _MONTH_COUNT


@jitable
def _is_year(number: int) -> bool:
    return _MIN_YEAR <= number <= _MAX_YEAR


@jitable
def _has_card_grouping(digits: _DigitRun, length: int, min_separator: int) -> bool:
    """Return whether separators of at least `min_separator` form groups of four or more digits, or of equal length.

    Dates and amounts have groups of mixed lengths. The last group may be shorter than the others.
    """
    min_group_length, max_group_length, group_length = _MAX_CARD_LENGTH, 0, 0
    for i in range(length - 1):
        group_length += 1
        if digits[i]["separator"] >= min_separator:
            min_group_length = min(min_group_length, group_length)
            max_group_length = max(max_group_length, group_length)
            group_length = 0
    has_equal_groups = min_group_length == max_group_length and group_length < max_group_length
    return min_group_length >= _GROUP_LENGTH or has_equal_groups


@jitable
def _is_luhn_valid(digits: _DigitRun, length: int) -> bool:
    checksum = 0
    for i in range(length):
        weighted_digit = digits[i]["value"] * (2 - (length - i) % 2)
        checksum += weighted_digit // 10 + weighted_digit % 10
    return checksum % 10 == 0
