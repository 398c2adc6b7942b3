"""Parsers for cryptocurrency wallet addresses."""

import hashlib
import re

from stdnum import bitcoin

from wirescreen.extract.identifiers.parsed_identifier import ParsedIdentifier

_BASE58_ALPHABET = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
_RIPPLE_BASE58_ALPHABET = "rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz"
_BASE58_CHECKSUM_LENGTH = 4  # bytes
_BECH32_ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_BECH32_CHECKSUMS = (1, 0x2BC830A3)  # BIP 173 and BIP 350
_FRAGMENT_PATTERN = re.compile(r"(?:\r?\n| )?([A-Za-z0-9]{1,106}+)(?![A-Za-z0-9])")
_MAX_FRAGMENT_COUNT = 4
_MIN_ADDRESS_LENGTH = 25
# Ethereum encodes its checksum in the letter case, which payment systems change, so only the format is validated.
_ETHEREUM_PATTERN = re.compile("0x[0-9a-f]{40}")
_MONERO_PATTERN = re.compile(f"[48][0-9ABC][{_BASE58_ALPHABET}]{{93}}")
_BECH32_PATTERN = re.compile(f"(?P<prefix>[a-z]{{2,6}})1(?P<data>[{_BECH32_ALPHABET}]{{30,100}})")
_BASE58_PATTERN = re.compile("[1-9A-HJ-NP-Za-km-z]{25,36}")


def parse_wallet(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Parse an address with a valid checksum or format, even if line breaks or spaces split it into fragments."""
    address, end = "", start
    for _ in range(_MAX_FRAGMENT_COUNT):
        if not (fragment_match := _FRAGMENT_PATTERN.match(text, end)):
            break
        address, end = address + fragment_match[1], fragment_match.end()
        if len(address) >= _MIN_ADDRESS_LENGTH and (value := _normalize_address(address)):
            return start, end, value, None
    return None


def parse_cued_wallet(text: str, start: int, end: int) -> ParsedIdentifier | None:
    """Accept an address after a cue unvalidated: it may have no checksum, or one broken by a change of letter case."""
    return start, end, text[start:end], None


def _normalize_address(address: str) -> str | None:
    """Return the normalized `address`, or None if it is invalid."""
    lowercase_address = address.lower()
    if _ETHEREUM_PATTERN.fullmatch(lowercase_address) or _is_valid_bech32(lowercase_address):
        return lowercase_address
    return address if _MONERO_PATTERN.fullmatch(address) or _is_valid_base58check(address) else None


def _is_valid_bech32(address: str) -> bool:
    if not (match := _BECH32_PATTERN.fullmatch(address)):
        return False
    prefix = match["prefix"].encode()
    expanded_prefix = [*(byte >> 5 for byte in prefix), 0, *(byte & 0b11111 for byte in prefix)]
    return bitcoin.bech32_checksum([*expanded_prefix, *map(_BECH32_ALPHABET.index, match["data"])]) in _BECH32_CHECKSUMS


def _is_valid_base58check(address: str) -> bool:
    if not _BASE58_PATTERN.fullmatch(address):
        return False
    alphabet = _RIPPLE_BASE58_ALPHABET if address[0] == "r" else _BASE58_ALPHABET
    number = 0
    for character in address:
        number = number * len(alphabet) + alphabet.index(character)
    leading_zero_count = len(address) - len(address.lstrip(alphabet[0]))
    decoded = bytes(leading_zero_count) + number.to_bytes((number.bit_length() + 7) // 8)
    payload, checksum = decoded[:-_BASE58_CHECKSUM_LENGTH], decoded[-_BASE58_CHECKSUM_LENGTH:]
    return hashlib.sha256(hashlib.sha256(payload).digest()).digest()[:_BASE58_CHECKSUM_LENGTH] == checksum
