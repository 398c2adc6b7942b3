"""Decodes a versioned YAML file into structs, with a line number for every error.

Each scalar is converted to the type of its field. YAML's implicit types would turn Norway's `NO` into false, the entry
id `007` into 7 and an amount into a float.
"""

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import yaml
from msgspec import Struct

from wirescreen.errors import ConfigError
from wirescreen.files.yaml_reader import check_unique_keys, translate_yaml_errors

FILE_FORMAT_VERSION = 1
_MAX_DEPTH = 40
_MAX_VALUE_COUNT = 2_000_000  # aliases can expand a short file exponentially
_MAX_AMOUNT = 10**15
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_TYPE_DESCRIPTIONS = {bool: "true or false", date: "a date such as 2027-12-31", Decimal: "an amount such as 9500.00"}


class LocatedStruct(Struct, kw_only=True):
    """A struct whose `origin` is its file and line, for errors that are detected after decoding."""

    origin: str = ""


def decode_yaml_struct[S: Struct](content: bytes, path: Path, struct_type: type[S]) -> S:
    """Decode `content`, read from `path`. A `ValueError` from a `__post_init__` is reported at that struct's line."""
    with translate_yaml_errors(path):
        root = yaml.compose(content, yaml.CBaseLoader)
        if root is None:
            raise ConfigError(f"{path}: the file is empty; it must begin with `format: {FILE_FORMAT_VERSION}`")
        return _StructDecoder(path).decode_document(root, struct_type)


def suggest_choices(value: str, valid_values: Collection[str]) -> str:
    """Return the end of an error message about a `value` that is not one of `valid_values`."""
    close_matches = get_close_matches(value, list(valid_values), 1)
    return f"did you mean `{close_matches[0]}`?" if close_matches else "expected one of: " + ", ".join(valid_values)


class _StructDecoder:
    """In each method, `label` is how an error message refers to `node`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._value_count = 0

    def decode_document[S: Struct](self, root: yaml.Node, struct_type: type[S]) -> S:
        # The version is checked first, since errors about another version's keys would mislead.
        for key, value in self._get_items(root, "the file"):
            if key.value.lower() == "format" and value.value != str(FILE_FORMAT_VERSION):
                raise self._create_error(key, f"this release reads `format: {FILE_FORMAT_VERSION}` only")
        return self._decode_struct(root, struct_type, "the file", 0)

    def _decode_value(self, node: yaml.Node, value_type: Any, label: str, depth: int) -> Any:
        self._value_count += 1
        if depth > _MAX_DEPTH or self._value_count > _MAX_VALUE_COUNT:
            raise self._create_error(node, "the file is too large or too deeply nested")
        if node.value == "":
            raise self._create_error(node, f"{label} has no value")
        value_type = _unwrap_optional(value_type)
        if get_origin(value_type) is list:
            items = node.value if isinstance(node, yaml.SequenceNode) else [node]
            return [self._decode_value(item, get_args(value_type)[0], label, depth + 1) for item in items]
        if get_origin(value_type) is dict:
            return {
                key.value: self._decode_value(value, get_args(value_type)[1], f"`{key.value}`", depth + 1)
                for key, value in self._get_items(node, label)
            }
        if isinstance(value_type, type) and issubclass(value_type, Struct):
            return self._decode_struct(node, value_type, label, depth)
        if not isinstance(node, yaml.ScalarNode):
            raise self._create_error(node, f"{label} takes a single value")
        try:
            return _convert_scalar(node.value.strip(), value_type)
        except ValueError as error:
            raise self._create_error(node, f"{label}: {error}") from None

    def _decode_struct[S: Struct](self, node: yaml.Node, struct_type: type[S], label: str, depth: int) -> S:
        fields = _get_fields(struct_type)
        values: dict[str, Any] = {}
        if issubclass(struct_type, LocatedStruct):
            values["origin"] = self._format_location(node)
        for key, value in self._get_items(node, label):
            field = fields.get(key.value.lower().replace("-", "_"))
            if field is None:
                raise self._create_error(key, f"unknown key `{key.value}`; {suggest_choices(key.value, fields)}")
            if field.name in values:
                raise self._create_error(key, f"`{key.value}` is repeated")
            values[field.name] = self._decode_value(value, field.type, f"`{key.value}`", depth + 1)
        for field in fields.values():
            if field.required and field.name not in values:
                raise self._create_error(node, f"`{field.encode_name}` is missing")
        try:
            return struct_type(**values)
        except ValueError as error:
            raise self._create_error(node, str(error)) from None

    def _get_items(self, node: yaml.Node, label: str) -> list[tuple[yaml.Node, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            raise self._create_error(node, f"{label} must hold `key: value` pairs")
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._create_error(key, "a key must be plain text")
        check_unique_keys(node)
        return list(node.value)

    def _format_location(self, node: yaml.Node) -> str:
        return f"{self._path}, line {node.start_mark.line + 1}"

    def _create_error(self, node: yaml.Node, message: str) -> ConfigError:
        return ConfigError(f"{self._format_location(node)}: {message}")


@cache
def _get_fields(struct_type: type[Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct_type) if field.name != "origin"}


def _unwrap_optional(value_type: Any) -> Any:
    if get_origin(value_type) is UnionType:
        return next(member for member in get_args(value_type) if member is not NoneType)
    return value_type


def _convert_scalar(text: str, value_type: Any) -> Any:
    """Convert `text` to `value_type`, which may be `Annotated` with a parser function."""
    if value_type is str:
        return text
    if get_origin(value_type) is Annotated and callable(parse_text := get_args(value_type)[1]):
        return parse_text(text)
    if get_origin(value_type) is Literal:
        if text.lower() not in get_args(value_type):
            raise ValueError(f"unknown value `{text}`; {suggest_choices(text, get_args(value_type))}")
        return text.lower()
    try:
        raw_value = _BOOLEANS.get(text.lower(), text) if value_type is bool else text
        value = msgspec.convert(raw_value, value_type, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(_describe_type_error(value_type, error)) from None
    if isinstance(value, Decimal) and not (value.is_finite() and 0 <= value < _MAX_AMOUNT):
        raise ValueError(f"expected {_TYPE_DESCRIPTIONS[Decimal]}")
    return value


def _describe_type_error(value_type: Any, error: msgspec.ValidationError) -> str:
    if value_type in _TYPE_DESCRIPTIONS:
        return f"expected {_TYPE_DESCRIPTIONS[value_type]}"
    message = str(error).replace("`int`", "a whole number").replace("`float`", "a number")
    return message.removesuffix(", got `str`").replace("Expected", "expected")
