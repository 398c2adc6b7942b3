"""Parsers for e-mail, web and IP addresses, phone numbers and postcodes. Every regex repetition is bounded."""

import ipaddress
import re

from wirescreen.extract.identifiers.parsed_identifier import ParsedIdentifier

_HOST_REGEX = r"(?:[^\W_][\w-]{0,62}+\.){1,8}[^\W\d_]{2,24}+"
_HOST_PATTERN = re.compile(_HOST_REGEX)
_URL_PATTERN = re.compile(
    r"(?:(?:https?|ftp)://)?"
    rf"(?P<host>{_HOST_REGEX}|[0-9]{{1,3}}(?:\.[0-9]{{1,3}}){{3}})"
    r"(?P<port>:[0-9]{2,5})?"
    r"(?P<path>[/?][^\s<>\"']{0,2000})?",
    re.IGNORECASE,
)
_IPV6_PATTERN = re.compile(r"[0-9A-Fa-f:]{3,39}+(?!\w)")
# These three are matched against the reversed text before a candidate, up to _MAX_LOOKBEHIND characters.
_REVERSED_MAILBOX_PATTERN = re.compile(r"[\w.%+-]*\w")
_REVERSED_HOST_PATTERN = re.compile(r"(?:\.[\w-]*[^\W_])+")
_REVERSED_IPV6_PATTERN = re.compile(r"[0-9A-Fa-f]{0,4}+(?!\w)(?::[0-9A-Fa-f]{1,4}+(?!\w))*")
_MAX_LOOKBEHIND = 64
_MIN_IPV6_GROUPS = 2
_MIN_BARE_HOST_LENGTH = 7  # unless in lower case: `J.DE` and `ST.NET` are abbreviations

_PHONE_GROUP_PATTERN = re.compile(r"([ .\-/]?)(?:\(([0-9]{1,4})\) ?)?([0-9]{1,15}+)(?![0-9])")
_DECIMAL_PATTERN = re.compile(r"\+?[0-9]+(?:[.,][0-9]{3})*[.,][0-9]{2}(?![.0-9])")
_PHONE_LENGTHS = range(7, 16)
# After this many digits, a space or a slash ends the phone number.
_COMPLETE_NATIONAL_LENGTH = 10
_COMPLETE_INTERNATIONAL_LENGTH = 11

_LETTERED_POSTCODE_PATTERN = re.compile(
    r"([A-PR-UWYZ][A-HK-Y]?[0-9][A-Z0-9]?)\s*([0-9][ABD-HJLNP-UW-Z]{2})"  # British
    r"|([A-CEGHJ-NPRSTVXY][0-9][A-Z])\s*([0-9][A-Z][0-9])"  # Canadian
)


def parse_email(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse the e-mail address around the `@` at `start`."""
    host_match = _HOST_PATTERN.match(text, start + 1)
    if not host_match or (mailbox_start := _match_backward(_REVERSED_MAILBOX_PATTERN, text, start)) is None:
        return None
    return mailbox_start, host_match.end(), text[mailbox_start : host_match.end()].lower(), None


def parse_url(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse the URL at `start`. The normalized value has no scheme."""
    if not (match := _URL_PATTERN.match(text, start)):
        return None
    host, port, raw_path = match.groups("")
    path = raw_path.rstrip(".,;:!?)]")
    end = match.end() - len(raw_path) + len(path)
    return start, end, host.lower() + port + path.rstrip("/"), None


def parse_bare_host(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse the URL without a scheme whose top-level domain is at `start`."""
    host_start = _match_backward(_REVERSED_HOST_PATTERN, text, start)
    if host_start is None or (end - host_start < _MIN_BARE_HOST_LENGTH and not text[host_start:end].islower()):
        return None
    return parse_url(text, host_start, end)


def parse_ip_address(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse an IPv4 address, or the IPv6 address around the colon at `start`."""
    if text[start] == ":":
        address_start = _match_backward(_REVERSED_IPV6_PATTERN, text, start)
        if address_start is None or not (match := _IPV6_PATTERN.match(text, address_start)):
            return None
        if sum(map(bool, match[0].split(":"))) < _MIN_IPV6_GROUPS:
            return None
        start, end = match.span()
    try:
        return start, end, str(ipaddress.ip_address(text[start:end])), None
    except ValueError:
        return None


def parse_phone(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse a phone number. The normalized value is its digits, after a `+` if it has a country calling code."""
    if _DECIMAL_PATTERN.match(text, start):
        return None
    has_plus = text[start] == "+"
    is_international = has_plus or text.startswith("00", start)
    complete_length = _COMPLETE_INTERNATIONAL_LENGTH if is_international else _COMPLETE_NATIONAL_LENGTH
    digits, end = "", start + has_plus
    while len(digits) < _PHONE_LENGTHS.stop and (match := _PHONE_GROUP_PATTERN.match(text, end)):
        separator, area_code, group_digits = match.groups("")
        if len(digits) >= complete_length and separator in " /":
            break
        if area_code == "0":  # the trunk prefix, as in `+44 (0)20`
            area_code = ""
        digits = (digits + area_code + group_digits).removeprefix("00")
        end = match.end()
    return (start, end, "+" * is_international + digits, None) if len(digits) in _PHONE_LENGTHS else None


def parse_lettered_postcode(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse a British or Canadian postcode, whose format is distinctive enough to need no cue."""
    match = _LETTERED_POSTCODE_PATTERN.fullmatch(text[start:end].upper())
    return (start, end, " ".join(filter(None, match.groups())), None) if match else None


def _match_backward(reversed_pattern: re.Pattern[str], text: str, end: int) -> int | None:
    """Match `reversed_pattern` leftwards from `end`, and return the start offset of the match."""
    match = reversed_pattern.match(text[max(0, end - _MAX_LOOKBEHIND) : end][::-1])
    return end - match.end() if match else None
