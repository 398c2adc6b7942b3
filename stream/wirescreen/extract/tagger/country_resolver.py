"""Resolves the country of a location from its name, the adjacent locations and the party's country."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

NO_DEFAULT_COUNTRY = "--"
COUNTRY_NAME_SUFFIX = "!"  # appended to the default country of a name that denotes the country itself


class _LocationCountries(NamedTuple):
    """A parsed item of the lexicon's `countries`."""

    default_country: str
    possible_countries: list[str]  # the countries that have a location of this name, largest location first
    is_country_name: bool


@lru_cache(maxsize=8192)
def resolve_countries(country_candidates: tuple[str, ...], party_country: str | None) -> tuple[str | None, ...]:
    """Return a country or None for each of several adjacent locations, given as items of the lexicon's `countries`."""
    locations = [_parse_country_line(line) for line in country_candidates]
    return tuple(_resolve_country(locations, index, party_country) for index in range(len(locations)))


def _parse_country_line(line: str) -> _LocationCountries:
    first_code, *possible_countries = line.split()
    default_country = first_code.removesuffix(COUNTRY_NAME_SUFFIX)
    return _LocationCountries(default_country, possible_countries, first_code.endswith(COUNTRY_NAME_SUFFIX))


def _resolve_country(locations: Sequence[_LocationCountries], index: int, party_country: str | None) -> str | None:
    # A pair such as `Paris, TX` takes the first possible country of the left location that the right one also has.
    for left_index in (index, index - 1):
        if 0 <= left_index < len(locations) - 1:
            left, right = locations[left_index], locations[left_index + 1]
            if not _are_different_countries(left, right):
                for country in left.possible_countries:
                    if country in right.possible_countries:
                        return country
    location = locations[index]
    if party_country in location.possible_countries and not location.is_country_name:
        return party_country
    return None if location.default_country == NO_DEFAULT_COUNTRY else location.default_country


def _are_different_countries(left: _LocationCountries, right: _LocationCountries) -> bool:
    """`Cuba, Lebanon` is a list of countries, although the United States has a town of each name."""
    return left.is_country_name and right.is_country_name and left.default_country != right.default_country
