"""Parsers for the identifiers of banks, companies and ships: IBAN, BIC, LEI, IMO number and references."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from stdnum import imo, lei, numdb

from wirescreen.extract.identifiers.parsed_identifier import ParsedIdentifier
from wirescreen.extract.identifiers.reference_files import load_identifier_data
from wirescreen.text.countries import get_country_code
from wirescreen.text.identifier_formats import BIC_COUNTRY_SLICE, BIC_IN_TEXT_PATTERN

_SEPARATOR_REGEX = r"[\s.\-\u00ad\u200b-\u200d\u2060]{0,3}+"
_NON_ALPHANUMERIC_PATTERN = re.compile(r"[\W_]+")

_IBAN_PREFIX_PATTERN = re.compile(  # `RF` starts a creditor reference and is not a country code
    rf"([A-Za-z])(?=\s?([A-Za-z])(?<![Rr][Ff]){_SEPARATOR_REGEX}[0-9]{_SEPARATOR_REGEX}[0-9])"
)
_IBAN_PREFIX_LOOKAHEAD = 8  # characters past the end of a span that the prefix may extend to
_IBAN_PREFIX_LENGTH = 4  # the country code and the check digits
_IBAN_MODULUS = 97
_BBAN_CHARACTER_CLASSES = {"n": "[0-9]", "a": "[A-Za-z]", "c": "[A-Za-z0-9]"}
_LETTER_TO_NUMBER = [str(int(chr(code), 36)) if chr(code).isalnum() else chr(code) for code in range(128)]

_LEI_LENGTH = 20

_CREDITOR_REFERENCE_PATTERN = re.compile(
    r"RF[0-9]{2}(?: ?[A-Z0-9]{4}){0,5}(?: ?[A-Z0-9]{1,3})?\b", re.IGNORECASE | re.ASCII
)
_CREDITOR_REFERENCE_PREFIX_DIGITS = "RF".translate(_LETTER_TO_NUMBER)
_MAX_CREDITOR_REFERENCE_BODY_LENGTH = 21
_REFERENCE_PATTERN = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # a UETR, whose groups may have no digit
    r"|(?:[a-z]{1,6}+[-/_.]){0,2}[a-z]{0,20}+[0-9][a-z0-9]{0,60}+"
    r"(?:(?:-[a-z]{1,4})?[-/_.][a-z]{0,3}+[0-9][a-z0-9]{0,35}+){0,8}+(?:-[a-z]\b)?",
    re.IGNORECASE | re.ASCII,
)
_MIN_REFERENCE_LENGTH = 3


def parse_iban(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse the first IBAN that starts in `text[start:end]`, which may begin with a word concatenated to it."""
    for prefix_match in _IBAN_PREFIX_PATTERN.finditer(text, start, end + _IBAN_PREFIX_LOOKAHEAD):
        if prefix_match.start() < end and (iban := _parse_iban_from_prefix(text, prefix_match)):
            return iban
    return None


def find_iban_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of every IBAN in `text`."""
    for prefix_match in _IBAN_PREFIX_PATTERN.finditer(text):
        if iban := _parse_iban_from_prefix(text, prefix_match):
            start, end, _, _ = iban
            yield start, end


def _parse_iban_from_prefix(text: str, prefix_match: re.Match[str]) -> ParsedIdentifier | None:
    """The country determines the length of an IBAN, and so its end, regardless of spacing."""
    country = (prefix_match[1] + prefix_match[2]).upper()
    pattern = _compile_iban_pattern(country)
    if not pattern or not (match := pattern.match(text, prefix_match.start())):
        return None
    value = _normalize_code(match[0])
    return (match.start(), match.end(), value, country) if _has_valid_check_digits(value) else None


def _has_valid_check_digits(iban: str) -> bool:
    prefix, bban = iban[:_IBAN_PREFIX_LENGTH], iban[_IBAN_PREFIX_LENGTH:]
    bban_digits = bban if bban.isdigit() else bban.translate(_LETTER_TO_NUMBER)
    return int(bban_digits + prefix.translate(_LETTER_TO_NUMBER)) % _IBAN_MODULUS == 1


def parse_bic(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse a BIC. It has no checksum, so it is validated by its country code."""
    if not (match := BIC_IN_TEXT_PATTERN.match(text, start)):
        return None
    value = _normalize_code(match[0])
    country = value[BIC_COUNTRY_SLICE]
    return (start, match.end(), value, country) if get_country_code(country) == country else None


def parse_lei(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse an ISO 17442 legal entity identifier."""
    match = _compile_code_pattern(_LEI_LENGTH).match(text, start)
    if not match or not lei.is_valid(value := _normalize_code(match[0])):
        return None
    return start, match.end(), value, None


def parse_imo(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse a ship's IMO number. One in ten seven-digit numbers passes the checksum, so its patterns require a cue."""
    value = _normalize_code(text[start:end])
    return (start, end, value, None) if imo.is_valid(value) else None


def parse_reference(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse an invoice, order, contract or payment reference: a code that contains a digit."""
    match = _CREDITOR_REFERENCE_PATTERN.match(text, start) if text[start] in "Rr" else None
    if match and (reference := _trim_creditor_reference(match[0])):
        return start, start + len(reference), _normalize_code(reference), None
    match = _REFERENCE_PATTERN.match(text, start)
    if not match or match.end() - start < _MIN_REFERENCE_LENGTH:
        return None
    return start, match.end(), match[0].upper(), None


def find_creditor_reference_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of every ISO 11649 creditor reference in `text`."""
    for match in _CREDITOR_REFERENCE_PATTERN.finditer(text):
        if reference := _trim_creditor_reference(match[0]):
            yield match.start(), match.start() + len(reference)


@lru_cache(maxsize=256)
def _trim_creditor_reference(candidate: str) -> str:
    """Drop trailing groups, which may be the following words, until the checksum is valid or nothing remains."""
    prefix, body = candidate[:_IBAN_PREFIX_LENGTH], candidate[_IBAN_PREFIX_LENGTH:]
    # ISO 7064, as for an IBAN. The letters are converted once, since python-stdnum takes 10 µs for each attempt.
    prefix_digits = _CREDITOR_REFERENCE_PREFIX_DIGITS + prefix[2:]
    group_digits = body.upper().translate(_LETTER_TO_NUMBER).split(" ")
    while digits := "".join(group_digits):
        if int(digits + prefix_digits) % _IBAN_MODULUS == 1:
            body = " ".join(body.split(" ")[: len(group_digits)])
            if len(body.replace(" ", "")) <= _MAX_CREDITOR_REFERENCE_BODY_LENGTH:
                return prefix + body
        group_digits.pop()
    return ""


def _normalize_code(code: str) -> str:
    return (code if code.isalnum() else _NON_ALPHANUMERIC_PATTERN.sub("", code)).upper()


@cache
def _compile_code_pattern(length: int) -> re.Pattern[str]:
    """Match `length` alphanumeric characters, with optional separators between them."""
    return re.compile(rf"[A-Za-z0-9]{{{length}}}|[A-Za-z0-9](?:{_SEPARATOR_REGEX}[A-Za-z0-9]){{{length - 1}}}")


@cache  # bounded by the 676 pairs of letters
def _compile_iban_pattern(country: str) -> re.Pattern[str] | None:
    """Match the layout of the IBANs of `country`, with optional separators between the characters."""
    bban_format = numdb.get("iban").info(country)[0][1].get("bban") or load_identifier_data("ibans").get(country)
    if not bban_format:
        return None
    segments = [("2", "a"), ("2", "n"), *re.findall(r"(\d+)!([nac])", bban_format)]
    character_classes = [(_BBAN_CHARACTER_CLASSES[kind], length) for length, kind in segments]
    compact_regex = "".join(f"{characters}{{{length}}}" for characters, length in character_classes)
    spaced_regex = "".join(
        f"(?:{_SEPARATOR_REGEX}{characters}){{{length}}}" for characters, length in character_classes
    )
    return re.compile(f"{compact_regex}|{spaced_regex}")
