"""Guards against the Avro values whose decoding time is not linear in the message size."""

import json
from functools import cache, partial
from typing import Any

from wirescreen.errors import Rejected

_MAX_DECIMAL_BYTES = 512


@cache
def limit_decimal_length() -> None:
    """Wrap fastavro's reader of `bytes` decimals, which takes quadratic time in their length."""
    from fastavro.read import LOGICAL_READERS

    LOGICAL_READERS["bytes-decimal"] = partial(_read_decimal, LOGICAL_READERS["bytes-decimal"])


def _read_decimal(read_unlimited_decimal: Any, data: bytes, *schemas: Any) -> Any:
    if len(data) > _MAX_DECIMAL_BYTES:
        raise Rejected("too-large", f"an Avro decimal exceeds the limit of {_MAX_DECIMAL_BYTES} bytes")
    return read_unlimited_decimal(data, *schemas)


def has_unbounded_array(schema_text: str) -> bool:
    """Return whether an array's items occupy no bytes, so that a message of ten bytes can declare 2**62 of them."""
    empty_type_names = {"null"}
    arrays: list[dict[str, Any]] = []

    def is_empty_type(schema: Any) -> bool:
        if not isinstance(schema, dict):
            return isinstance(schema, str) and schema.rpartition(".")[2] in empty_type_names
        if isinstance(fields := schema.get("fields"), list):
            return all(map(is_empty_type, fields))
        return schema.get("size") == 0 or is_empty_type(schema.get("type"))

    def visit_object(schema: dict[str, Any]) -> dict[str, Any]:
        if schema.get("type") == "array":
            arrays.append(schema)
        elif schema.get("type") in ("record", "fixed") and is_empty_type(schema):
            empty_type_names.add(str(schema.get("name")).rpartition(".")[2])
        return schema

    try:
        json.loads(schema_text, object_hook=visit_object)
    except ValueError:
        return False  # a primitive type, or an invalid schema, which the deserializer reports
    return any(is_empty_type(array.get("items")) for array in arrays)
