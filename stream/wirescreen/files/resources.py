"""The paths of packaged data and caches, and the content hashes that version them."""

import hashlib
import os
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parents[1]

_HASH_HEX_DIGITS = 16


def get_gazetteer_path(name: str) -> Path:
    """Return the path of the file or directory `name` under `gazetteers/`."""
    return Path(str(files("wirescreen.gazetteers"))) / name


def get_packaged_model_path(name: str) -> Path:
    """Return the path of the file or directory `name` under `models/`."""
    return Path(str(files("wirescreen.models"))) / name


def read_gazetteer_lines(name: str) -> list[str]:
    """Return the lines of the gazetteer `name`, without blank lines and `#` comment lines."""
    lines = get_gazetteer_path(name).read_text("utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def get_default_cache_dir() -> Path:
    """Return the user's cache directory for list editions and indexes."""
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "wirescreen"


def compute_content_hash(*parts: bytes) -> str:
    """Return the first 16 hex digits of the SHA-256 of the concatenated `parts`."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:_HASH_HEX_DIGITS]


@cache
def get_source_fingerprint() -> str:
    """Return a hash of all package sources and of the anyascii version, for the keys of derived caches.

    It covers every source file, because a stale list index or kernel silently misses exact names.
    """
    source_paths = sorted(PACKAGE_DIRECTORY.rglob("*.py"))
    return compute_content_hash(version("anyascii").encode(), *(path.read_bytes() for path in source_paths))
