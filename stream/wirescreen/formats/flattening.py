"""Flattens a decoded JSON or Avro document to (path, value) pairs, and validates those values."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from wirescreen.errors import Rejected
from wirescreen.events import PARTY_ROLES
from wirescreen.formats import limits
from wirescreen.formats.field_resolver import PARTY_FIELDS, SCALAR_FIELDS

type Leaf = tuple[str, Any]  # a path and its scalar, non-null value

OBJECT_TYPES = (dict, Mapping)  # `dict` comes first because `isinstance` is slow for abstract classes

_ARRAY_TYPES = (list, tuple)
_CONTAINER_TYPES = (dict, *_ARRAY_TYPES, Mapping)
_NUMBER_TYPES = (int, float, Decimal)
_COMPOUND_PARTY_FIELDS = ("address", "identifiers")
_SURROGATE_PATTERN = re.compile("[\ud800-\udfff]")


def flatten_document(document: Any, root_path: str = "", empty_paths: list[str] | None = None) -> list[Leaf]:
    """Return every scalar in `document` with its path. The paths of null and empty values go to `empty_paths`."""
    leaves: list[Leaf] = []
    _collect_leaves(
        {root_path: document} if root_path else document, "", leaves, [] if empty_paths is None else empty_paths, 1
    )
    return leaves


def _collect_leaves(container: Any, path_prefix: str, leaves: list[Leaf], empty_paths: list[str], depth: int) -> None:
    if depth > limits.MAX_NESTING_DEPTH:
        raise limits.create_nesting_error()
    limits.check_value_count(len(leaves) + len(empty_paths) + len(container))
    for key, value in enumerate(container) if isinstance(container, _ARRAY_TYPES) else container.items():
        path = f"{path_prefix}{key}"
        if len(path) > limits.MAX_PATH_LENGTH:
            raise limits.create_nesting_error()
        if isinstance(value, str):
            if value and not value.isspace():
                leaves.append((path, value))
            else:
                empty_paths.append(path)
        elif value is None:
            empty_paths.append(path)
        elif isinstance(value, _CONTAINER_TYPES):
            if value:
                _collect_leaves(value, path + ".", leaves, empty_paths, depth + 1)
            else:
                empty_paths.append(path)
        else:  # an Avro `bytes` value may contain text
            leaves.append((path, value.decode(errors="replace") if isinstance(value, bytes) else value))


def split_envelope(message: Any, root_segments: list[str]) -> tuple[Any, list[Leaf]]:
    """Return the payload at the path `root_segments`, or None, and the leaves outside that path."""
    envelope_leaves: list[Leaf] = []
    payload = message
    for depth, segment in enumerate(root_segments):
        if not isinstance(payload, OBJECT_TYPES):
            return None, envelope_leaves
        siblings = {key: value for key, value in payload.items() if key != segment}
        envelope_leaves += flatten_document(siblings, ".".join(root_segments[:depth]))
        payload = payload.get(segment)
    return payload, envelope_leaves


def validate_leaf(field: str | None, path: str, value: Any) -> None:
    """Raise `Rejected` if `path` or `value` contains a surrogate, or `value` exceeds the field length limit."""
    text = value if isinstance(value, str) else ""
    if not (path.isascii() and text.isascii()) and _SURROGATE_PATTERN.search(path + text):
        raise Rejected("broken-bytes", "the record is not valid UTF-8 text")
    if len(text) > limits.MAX_FIELD_LENGTH:
        raise limits.create_field_length_error(f"`{field}`" if field else "an unmapped field")


def validate_payment_types(payment: Mapping[str, Any]) -> None:
    """Raise `Rejected` if a canonical field has the wrong type.

    `amount` and `time` are exempt: with the wrong type they are reported as unreadable instead.
    """
    for field, value in payment.items():
        if value is None:
            continue
        if field in PARTY_ROLES:
            _validate_party_types(field, value)
        elif field == "intermediaries":
            if not isinstance(value, _ARRAY_TYPES):
                raise Rejected("wrong-shape", "`intermediaries` must be a list of parties")
            for party in value:
                _validate_party_types(field, {} if party is None else party)
        elif not isinstance(value, str) and field in SCALAR_FIELDS and field not in ("amount", "time"):
            _validate_scalar_type(field, field, value)


def _validate_party_types(role: str, party: Any) -> None:
    if not isinstance(party, OBJECT_TYPES):
        raise Rejected("wrong-shape", f'`{role}`: a party must be an object, such as {{"name": "..."}}')
    for field, value in party.items():
        if isinstance(value, str) or value is None:
            continue
        if field in PARTY_FIELDS and field not in _COMPOUND_PARTY_FIELDS:
            _validate_scalar_type(f"{role}.{field}", field, value)


def _validate_scalar_type(path: str, field: str, value: Any) -> None:
    is_number_in_text_field = isinstance(value, _NUMBER_TYPES) and field in ("name", "text")
    if is_number_in_text_field or isinstance(value, (bool, *_CONTAINER_TYPES)):
        raise Rejected("wrong-shape", f"`{path}` must be a string")
