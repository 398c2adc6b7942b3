"""Builds validated `Settings` from flags, `WIRESCREEN_*` variables and a YAML file, in that order of precedence."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct

from wirescreen.config.settings import Settings
from wirescreen.errors import ConfigError
from wirescreen.files.yaml_reader import read_yaml

ENV_PREFIX = "WIRESCREEN_"


def load_settings(file: str | Path | None = None, **flags: Any) -> Settings:
    """Merge the three sources. A flag that is None or empty is unset. The flags of a section are passed as a dict."""
    file = file or os.environ.get(ENV_PREFIX + "CONFIG")
    file_values = read_yaml(Path(file)) if file else None
    if not isinstance(file_values, dict | None):
        raise ConfigError(f"{file}: expected settings as `key: value` lines")
    merged_values: dict[str, Any] = {}
    for values in (file_values or {}, _read_variables(ENV_PREFIX, Settings), _read_kafka_variables(), flags):
        _merge_values(merged_values, _normalize_section(values, Settings))
    try:
        return msgspec.convert(merged_values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise ConfigError(f"settings: {str(error).replace('`$.', '`')}") from None


def _merge_values(target: dict[str, Any], source: Mapping[str, Any]) -> None:
    for key, value in source.items():
        if isinstance(value, dict):
            if not isinstance(target.get(key), dict):
                target[key] = {}
            _merge_values(target[key], value)
        elif value not in (None, "", [], ()):
            target[key] = value


def _is_section(value_type: Any) -> bool:
    return isinstance(value_type, type) and issubclass(value_type, Struct)


def _is_sequence(value_type: Any) -> bool:
    return get_origin(value_type) in (tuple, list)


def _get_literal_values(value_type: Any) -> tuple[str, ...]:
    """Return the values of a `Literal` or an optional `Literal`, and `()` for any other type."""
    members = (value_type, *get_args(value_type))
    return next((get_args(member) for member in members if get_origin(member) is Literal), ())


def _read_variables(prefix: str, section_type: type[Struct]) -> dict[str, Any]:
    # Unknown variables are ignored: Kubernetes sets WIRESCREEN_PORT and others for a service of this name.
    values: dict[str, Any] = {}
    for field in msgspec.structs.fields(section_type):
        variable_name = prefix + field.name.upper()
        if _is_section(field.type):
            values[field.name] = _read_variables(variable_name + "_", field.type)
        elif value := os.environ.get(variable_name):
            values[field.name] = [item.strip() for item in value.split(",")] if _is_sequence(field.type) else value
    return values


def _read_kafka_variables() -> dict[str, Any]:
    prefix = ENV_PREFIX + "KAFKA_"
    properties = {
        name.removeprefix(prefix).lower().replace("_", "."): value
        for name, value in os.environ.items()
        if name.startswith(prefix)
    }
    return {"kafka": properties}


def _normalize_section(values: dict[str, Any], section_type: type[Struct]) -> dict[str, Any]:
    """Return `values` with lower-case keys, and with each value normalised for its field of `section_type`."""
    field_types = {field.name: field.type for field in msgspec.structs.fields(section_type)}
    normalized_values = {}
    for original_key, value in values.items():
        key = str(original_key).strip().lower().replace("-", "_")
        if key in normalized_values:
            raise ConfigError(f"settings: `{key}` is repeated")
        normalized_values[key] = _normalize_value(key, value, field_types.get(key))
    return normalized_values


def _normalize_value(key: str, value: Any, value_type: Any) -> Any:
    """Accept a single value for a sequence, a number or a path for a string, and a choice in any letter case."""
    if (_is_section(value_type) or get_origin(value_type) is dict) and not isinstance(value, dict | None):
        raise ConfigError(f"settings: `{key}` takes indented `key: value` lines, with no dashes")
    if _is_section(value_type) and isinstance(value, dict):
        return _normalize_section(value, value_type)
    if _is_sequence(value_type) and isinstance(value, str | Path | list | tuple):
        items = [value] if isinstance(value, str | Path) else value
        return [str(item) if isinstance(item, Path) else item for item in items]
    if value_type in (str, str | None) and (isinstance(value, Path) or type(value) in (int, float)):
        return str(value)
    if value and (choices := _get_literal_values(value_type)):
        if str(value).lower() not in choices:
            raise ConfigError(f"settings: `{key}` must be one of {' '.join(f'`{choice}`' for choice in choices)}")
        return str(value).lower()
    return value
