"""Adds the decoded text of each encoded field to `unmapped`, so that every stage scans it."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from msgspec import structs

from wirescreen.events import Record
from wirescreen.extract.card_masking import mask_text
from wirescreen.extract.identifiers.text_masking import MASK_CHARACTER, copy_mask
from wirescreen.formats.record_builder import add_unmapped_text
from wirescreen.text.encodings import (
    decode_layers,
    decode_text,
    list_readings,
    replace_base64,
    replace_escapes,
    strip_tags,
)
from wirescreen.text.field_batch import FIELD_UNMAPPED, FieldBatch
from wirescreen.text.field_prefilter import ENCODING_SIGNS, select_fields

DECODED_SUFFIX = ".decoded"


def build_decoded_batch(records: Sequence[Record]) -> FieldBatch:
    """Return the batch of `records`. In it, a record with an encoded field is a copy that also has `PATH.decoded`."""
    batch = FieldBatch(records)
    copies: dict[int, Record] = {}
    for field_index in select_fields(batch.texts, ENCODING_SIGNS):
        text, path = batch.texts[field_index], batch.paths[field_index]
        decoded_text = decode_layers(text)
        if not (readings := list_readings(text, decoded_text)):
            continue
        index = batch.payment_indexes[field_index]
        if index not in copies:
            copies[index] = structs.replace(records[index], unmapped=dict(records[index].unmapped))
        record = copies[index]
        for reading in _mask_tagged_secrets(decoded_text, readings):
            add_unmapped_text(record.unmapped, path + DECODED_SUFFIX, reading)
        if (
            any(mask_text(reading) != reading for reading in readings)
            and (masked_text := _mask_encodings(text)) != text
        ):
            if batch.kinds[field_index] == FIELD_UNMAPPED:
                record.unmapped[path] = masked_text
            else:
                if record.payment is records[index].payment:
                    record.payment = deepcopy(record.payment)
                _set_field(record.payment, path, masked_text)
    return FieldBatch([copies.get(index, record) for index, record in enumerate(records)]) if copies else batch


def _mask_tagged_secrets(decoded_text: str, readings: list[str]) -> list[str]:
    """Mask the values that only a tag identifies, as in `<cvv>123</cvv>`, in the `readings` that have no tags."""
    if "<" not in decoded_text or (masked_text := mask_text(decoded_text)) == decoded_text:
        return readings
    masked_readings = {}
    for reading, masked_with_tags in zip(strip_tags(decoded_text), strip_tags(masked_text), strict=True):
        masked_without_tags = mask_text(reading)
        if len(masked_with_tags) != len(reading):  # the mask covers part of a tag, so the offsets differ
            masked_readings[reading] = masked_with_tags
        elif (masked_reading := copy_mask(masked_with_tags, masked_without_tags)) != masked_without_tags:
            masked_readings[reading] = masked_reading
    return [masked_readings.get(reading, reading) for reading in readings]


def _mask_encodings(text: str) -> str:
    """Mask the parts of `text` that could be decoded to a card number. Its decoded text is screened instead."""
    remaining_readings = decode_text(mask_text(text))
    if all(mask_text(reading) == reading for reading in remaining_readings):
        return text  # the mask stage covers it
    text = replace_escapes(replace_base64(text, _mask_run), _mask_run)
    return "".join([MASK_CHARACTER if character.isdigit() else character for character in text])


def _mask_run(encoded_text: str, decoded_text: str) -> str:
    return MASK_CHARACTER * len(encoded_text)


def _set_field(payment: Any, path: str, text: str) -> None:
    *parent_names, name = path.split(".")
    parent = payment
    for parent_name in parent_names:
        parent = parent[int(parent_name)] if parent_name.isdigit() else getattr(parent, parent_name)
    if name.isdigit():
        parent[int(name)] = text
    else:
        setattr(parent, name, text)
