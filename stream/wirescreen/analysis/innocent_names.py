"""Reads a file of names that are not expected to match: a CSV table with a name column, or one name on each line."""

import csv
from contextlib import suppress
from pathlib import Path

from wirescreen.errors import ConfigError
from wirescreen.files.csv_reader import CsvTable, MissingHeaderError
from wirescreen.files.text_decoding import open_text
from wirescreen.watchlists.loaders.custom_csv import load_custom_csv
from wirescreen.watchlists.loaders.label_mappings import get_column_role

_NAME_ROLES = ("name", "given_name", "surname")


def read_innocent_names(path: Path) -> list[str]:
    """Return the distinct names in `path`. Raises ConfigError if there are none, or a row cannot be read."""
    try:
        names = _read_table(path)
        if names is None:
            names = _read_lines(path)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None
    if not names:
        raise ConfigError(f"{path}: the file has no names")
    return list(dict.fromkeys(names))


def _read_table(path: Path) -> list[str] | None:
    """Return the names, or None if the file has no header row."""
    with suppress(MissingHeaderError), path.open("rb") as stream:
        table = CsvTable(stream, lambda heading: get_column_role(heading) in _NAME_ROLES)
        if len(table.headings) == 1 and len(table.titles) > 1:  # a name that resembles a heading
            return None
        load_result = load_custom_csv(table)
        if load_result.truncation_warning:
            raise ConfigError(load_result.truncation_warning)
        return [entry.name for entry in load_result.entries]
    return None


def _read_lines(path: Path) -> list[str]:
    with path.open("rb") as stream:
        lines = [line for raw_line in open_text(stream) if (line := raw_line.removeprefix("\ufeff").strip(" \t\r\n,;"))]
    # Unlike a separator, the comma of `Smith, Jo` is followed by a space.
    if len(lines) > 1 and any(all(mark in line.replace(", ", " ") for line in lines) for mark in ",;\t|"):
        raise ConfigError("the file has several columns, but no heading such as `name`")
    try:
        "".join(lines).encode()
        return [", ".join(next(csv.reader([line]))) if line.startswith('"') else line for line in lines]
    except UnicodeError, csv.Error:
        raise ConfigError("the file is not text in a single encoding; save it as UTF-8") from None
