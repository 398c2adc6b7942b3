"""Loads the word lists of the relation and purpose models."""

import tomllib
from functools import cache
from typing import Any

from wirescreen.files.resources import get_gazetteer_path


@cache
def load_semantic_word_lists() -> dict[str, Any]:
    """Return the parsed content of `gazetteers/meaning/words.toml`."""
    return tomllib.loads(get_gazetteer_path("meaning/words.toml").read_text("utf-8"))
