"""Parses YAML. An error names the file and line but does not quote the line, which may contain a secret."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from wirescreen.errors import ConfigError

_DECIMAL_INTEGER_PATTERN = re.compile(r"[-+]?(?:0|[1-9][0-9_]*)")
_CREDENTIAL_KEY_PATTERN = re.compile(r"(?:.*[._-])?(?:password|secret|token|user|username)", re.IGNORECASE)
_TAG_PREFIX = "tag:yaml.org,2002:"


class _LosslessLoader(yaml.CSafeLoader):
    """Keeps a scalar as text where YAML's implicit type would change it, as with the passwords `0123` and `12.50`."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        check_unique_keys(node)
        for key, value in node.value:
            is_credential = isinstance(key, yaml.ScalarNode) and _CREDENTIAL_KEY_PATTERN.fullmatch(key.value)
            if is_credential and value.tag.removeprefix(_TAG_PREFIX) in ("int", "float", "bool"):
                value.tag = _TAG_PREFIX + "str"
        return super().construct_mapping(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        type_name = node.tag.removeprefix(_TAG_PREFIX)
        if isinstance(node, yaml.ScalarNode) and (
            type_name == "timestamp" or (type_name == "int" and not _DECIMAL_INTEGER_PATTERN.fullmatch(node.value))
        ):
            return node.value
        if node.tag not in self.yaml_constructors:  # PyYAML's message would quote the value
            raise yaml.MarkedYAMLError(problem="quote a value that starts with `!`", problem_mark=node.start_mark)
        value = super().construct_object(node, deep=True)  # `deep` rejects a recursive value
        return node.value if isinstance(value, float) and str(value) != node.value else value


def read_user_file(path: Path) -> bytes:
    """Return the content of `path`, or raise `ConfigError`."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None


def read_yaml(path: Path) -> Any:
    """Return the content of the YAML file at `path` as built-in types."""
    with translate_yaml_errors(path):
        try:
            return yaml.load(read_user_file(path), _LosslessLoader)
        except ValueError, KeyError, RecursionError:
            raise ConfigError(f"{path}: a value does not match its type tag, or is nested too deeply") from None


def check_unique_keys(node: yaml.MappingNode) -> None:
    """Raise `MarkedYAMLError` for a repeated key, which would silently override a value."""
    seen_keys = set()
    for key, _ in node.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen_keys:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is repeated", problem_mark=key.start_mark)
            seen_keys.add(key.value)


@contextmanager
def translate_yaml_errors(path: Path) -> Iterator[None]:
    """Convert PyYAML's errors into a `ConfigError` that names `path` and the line."""
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = str(error.problem).removeprefix("but ")
        if "any token" in problem:
            problem += "; indent with spaces, not tabs, and quote values that start with a symbol"
        raise ConfigError(f"{path}{line}: {problem}") from None
    except yaml.YAMLError:
        raise ConfigError(f"{path}: not UTF-8 or UTF-16 text; save it as UTF-8") from None
