"""JSON Schemas of the public contract, generated from the event types."""

from typing import Any

import msgspec

from wirescreen.events import Alert, Payment, Result

EVENT_TYPES = {"payment": Payment, "result": Result, "alert": Alert}


def build_json_schema(event_name: str) -> dict[str, Any]:
    """Return the schema for `event_name`, a key of `EVENT_TYPES`."""
    schema = msgspec.json.schema(EVENT_TYPES[event_name])
    if event_name == "payment":
        _allow_numbers(schema["$defs"])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def build_openapi_components(*types: type) -> dict[str, Any]:
    """Return the schemas of `types` and of their nested types, for OpenAPI's `components.schemas`."""
    _, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    _allow_numbers(schemas)
    return schemas


def _allow_numbers(definitions: dict[str, Any]) -> None:
    """Add `number` to the fields that are always written as strings, but are also read from numbers."""
    for type_name, field_name in (("Payment", "id"), ("Payment", "amount"), ("Party", "account")):
        definitions[type_name]["properties"][field_name]["anyOf"].append({"type": "number"})
