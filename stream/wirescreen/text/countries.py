"""Resolves countries from their ISO 3166 codes and from their names in the main languages."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from wirescreen.files.resources import read_gazetteer_lines
from wirescreen.text.ascii_folding import fold_to_ascii

_WORD_PATTERN = re.compile("[a-z0-9]+")
_STOP_WORDS = frozenset({"the", "of", "and", "region"})
_MAX_NAME_LENGTH = 100


class _Country(NamedTuple):
    alpha_2: str
    alpha_3: str
    names: list[str]


def get_country_code(name_or_code: str) -> str | None:
    """Return the alpha-2 code for an alpha-2 code, an alpha-3 code or a country name, or None."""
    return _look_up_code(name_or_code) if len(name_or_code) <= _MAX_NAME_LENGTH else None


def get_country_names(code: str) -> list[str]:
    """Return the names of the country with the alpha-2 `code`, the usual English name first."""
    return next((country.names for country in _load_countries() if country.alpha_2 == code), [])


@lru_cache(maxsize=4096)
def _look_up_code(name_or_code: str) -> str | None:
    return _index_by_code().get(name_or_code.strip().upper()) or _index_by_name().get(_normalize_name(name_or_code))


def _normalize_name(name: str) -> str:
    """Return the words of `name` in sorted order, since lists write `Korea, North` and `Iran (Islamic Republic of)`."""
    words = _WORD_PATTERN.findall(fold_to_ascii(name).replace("saint", "st"))
    return " ".join(sorted(word for word in words if word not in _STOP_WORDS))


@cache
def _load_countries() -> list[_Country]:
    rows = (line.split("\t") for line in read_gazetteer_lines("countries.tsv"))
    return [_Country(alpha_2, alpha_3, names) for alpha_2, alpha_3, *names in rows]


@cache
def _index_by_code() -> dict[str, str]:
    return {code: country.alpha_2 for country in _load_countries() for code in (country.alpha_2, country.alpha_3)}


@cache
def _index_by_name() -> dict[str, str]:
    return {_normalize_name(name): country.alpha_2 for country in _load_countries() for name in country.names}
