"""Hides card data in the key and the headers of a Kafka record, which may be text or binary."""

import hashlib
import hmac
import re
import string

from wirescreen.extract.card_masking import mask_text
from wirescreen.extract.identifiers.cards import MIN_CARD_LENGTH
from wirescreen.extract.identifiers.text_masking import MASK_CHARACTER

_MIN_HASH_LETTER_COUNT = 9  # 51 bits, in place of the hidden digits of the shortest card
_HASH_LETTERS = bytes(string.ascii_letters.encode()[byte % len(string.ascii_letters)] for byte in range(256))
_FRAMING_TO_SPACE = bytes(byte if byte < 0x7F and chr(byte).isprintable() else ord(" ") for byte in range(256))
_INT64_SIZE = 8
_MAX_PACKED_SIZE = 10  # 19 digits in binary-coded decimal
# A variable-length integer of 43 to 70 bits, as Avro and Protobuf write a number of 13 to 19 digits.
_VARINT_PATTERN = re.compile(rb"(?<![\x80-\xff])[\x80-\xff]{6,9}[\x01-\x7f]")


def mask_message_key(key: bytes, hash_key: bytes) -> bytes:
    """Return `key` without card data. Equal keys stay equal, and different keys stay different.

    The hidden digits become letters of a keyed hash of the whole key, so that its length and its framing stay valid.
    A key that cannot be edited in place is replaced by the hash.
    """
    text = key.translate(_FRAMING_TO_SPACE).decode()
    is_binary = text.encode() != key
    if is_binary and _contains_encoded_card(key):
        digest = hmac.digest(hash_key, key, "sha256")
        return digest[:_INT64_SIZE] if len(key) == _INT64_SIZE else digest.hex().encode()
    if (masked_text := mask_text(text)) == text:
        return key
    digest = hmac.digest(hash_key, key, "sha256")
    hidden_offsets = _find_changed_offsets(text, masked_text)
    if len(hidden_offsets) < _MIN_HASH_LETTER_COUNT:
        return digest.hex().encode()
    letters = hashlib.shake_256(digest).digest(len(hidden_offsets)).translate(_HASH_LETTERS)
    return _replace_bytes(key, hidden_offsets, letters)


def mask_header_value(value: bytes) -> bytes:
    """Return `value` with its card data masked, at the same length. A `tracestate` stays valid."""
    text = value.translate(_FRAMING_TO_SPACE).decode()
    if (masked_text := mask_text(text)) == text:
        return value
    hidden_offsets = _find_changed_offsets(text, masked_text)
    return _replace_bytes(value, hidden_offsets, MASK_CHARACTER.encode() * len(hidden_offsets))


def _contains_encoded_card(key: bytes) -> bool:
    """Return whether `key` has a card number as an integer, as packed decimal, or in digits outside ASCII."""
    numbers = [int.from_bytes(key)] if len(key) == _INT64_SIZE else []
    for varint in _VARINT_PATTERN.findall(key):
        number = sum((byte & 0x7F) << (7 * index) for index, byte in enumerate(varint))
        numbers += number, number >> 1  # Avro's zigzag encoding doubles a positive number
    candidates = [str(number) for number in numbers]
    if len(key) <= _MAX_PACKED_SIZE and (packed_digits := key.hex().removesuffix("f")).isdigit():
        candidates.append(packed_digits)
    text = key.decode(errors="replace")
    if len(text) >= MIN_CARD_LENGTH and any(character.isdigit() and not character.isascii() for character in set(text)):
        candidates.append(text)
    joined_candidates = " or ".join(candidates)
    return mask_text(joined_candidates) != joined_candidates


def _find_changed_offsets(text: str, masked_text: str) -> list[int]:
    return [offset for offset, character in enumerate(masked_text) if character != text[offset]]


def _replace_bytes(data: bytes, offsets: list[int], replacements: bytes) -> bytes:
    new_data = bytearray(data)
    for offset, replacement in zip(offsets, replacements, strict=True):
        new_data[offset] = replacement
    return bytes(new_data)
