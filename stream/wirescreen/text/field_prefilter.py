"""Selects the few fields of a batch that may be encoded or in camel case, in one pass over all their text."""

import string
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

_CHARACTER_CLASSES = bytes.maketrans(
    (string.ascii_lowercase + string.ascii_uppercase + string.digits + "&<\\=").encode(),
    b"a" * 26 + b"A" * 26 + b"0" * 10 + b"%" * 4,
)
_MIXED_CASE_SIGNS = (b"aA", b"AAa")
ENCODING_SIGNS = (*_MIXED_CASE_SIGNS, b"a0A", b"A0a", b"%", b"_a00")
CAMEL_CASE_SIGNS = (*_MIXED_CASE_SIGNS, b"?")  # `?` stands for any character that is not ASCII


def select_fields(texts: Sequence[str], signs: Sequence[bytes]) -> list[int]:
    """Return the sorted indexes of the `texts` that contain any of `signs`, which are sequences of classes."""
    classes = "\n".join(texts).encode("ascii", "replace").translate(_CHARACTER_CLASSES)
    field_indexes: set[int] = set()
    end_offsets: list[int] = []
    for sign in signs:
        offset = classes.find(sign)
        while offset >= 0:
            end_offsets = end_offsets or list(accumulate([len(text) + 1 for text in texts]))
            field_index = bisect_right(end_offsets, offset)
            field_indexes.add(field_index)
            offset = classes.find(sign, end_offsets[field_index])
    return sorted(field_indexes)
