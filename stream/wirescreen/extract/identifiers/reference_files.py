"""Loads the TOML files in `gazetteers/identifiers/`."""

import tomllib
from functools import cache
from typing import Any

from wirescreen.files.resources import get_gazetteer_path


@cache
def load_identifier_data(file_stem: str) -> dict[str, Any]:
    """Return the parsed content of `gazetteers/identifiers/{file_stem}.toml`."""
    return tomllib.loads(get_gazetteer_path(f"identifiers/{file_stem}.toml").read_text("utf-8"))
