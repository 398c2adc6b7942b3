import pytest
from stdnum import luhn

from wirescreen.extract.key_masking import mask_header_value, mask_message_key

HASH_KEY = b"deployment key"
BODIES = [str(453201987650000 + index * 1000) for index in range(500)]
CARD_NUMBERS = [body + luhn.calc_check_digit(body) for body in BODIES]  # many share their last four digits


def encode_varint(number):
    groups = [number >> shift & 0x7F for shift in range(0, number.bit_length(), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


KEY_ENCODERS = {
    "text": str.encode,
    "json": lambda number: f'{{"pan":"{number}"}}'.encode(),
    "avro string": lambda number: b"\0\0\0\0\x31\x20" + number.encode(),
    "protobuf string": lambda number: b"\x08\x37\x12\x10" + number.encode(),
    "utf-16": lambda number: number.encode("utf-16"),
    "int64": lambda number: int(number).to_bytes(8),
    "avro long": lambda number: b"\0\0\0\0\x01" + encode_varint(2 * int(number)),
    "packed decimal": bytes.fromhex,
    "full-width": lambda number: "".join(chr(0xFF10 + int(digit)) for digit in number).encode(),
}


@pytest.mark.parametrize("encode_key", KEY_ENCODERS.values(), ids=KEY_ENCODERS)
def test_mask_message_key_with_card_hides_it_and_preserves_equality(encode_key):
    keys = list(map(encode_key, CARD_NUMBERS))
    masked_keys = [mask_message_key(key, HASH_KEY) for key in keys]
    assert len(set(masked_keys) - set(keys)) == len(keys)
    assert not any(b"45320198" in key.replace(b"\0", b"") for key in masked_keys)
    assert masked_keys[0] == mask_message_key(keys[0], HASH_KEY) != mask_message_key(keys[0], b"another key")


def test_mask_message_key_with_framed_string_keeps_framing():
    masked_key = mask_message_key(b"\0\0\0\0\x01\x204111111111111111", HASH_KEY)
    assert (masked_key[:6], masked_key[6:18].isalpha(), masked_key[18:]) == (b"\0\0\0\0\x01\x20", True, b"1111")


@pytest.mark.parametrize(
    "key", [b"", b"p-17", b"DE89370400440532013000", b"eb6305c9-1f7f-49de-4111-111111111111", b"\xff\0", bytes(8)]
)
def test_mask_message_key_without_card_returns_same_object(key):
    assert mask_message_key(key, HASH_KEY) is key


def test_mask_header_value_with_card_masks_only_card():
    assert mask_header_value(b"a=4111111111111111,b=cvv:737,c=\xff") == b"a=************1111,b=cvv:***,c=\xff"
