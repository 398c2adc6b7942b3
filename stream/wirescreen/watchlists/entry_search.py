"""The search behind `wirescreen lists search`: fuzzy matches first, then exact identifier and word matches."""

import re
from collections.abc import Sequence

from msgspec import Struct

from wirescreen.events import Match
from wirescreen.text.ascii_folding import fold_to_ascii
from wirescreen.watchlists.editions import Edition
from wirescreen.watchlists.entries import Entry

_WORD_PATTERN = re.compile("[a-z0-9]+")


class EntrySearchResult(Struct):
    """An entry that a search returned. `score` is set only for a fuzzy match. The field names are printed as JSON."""

    list: str
    entry: Entry
    score: float | None = None
    reasons: tuple[str, ...] = ()


def search_entries(
    editions: Sequence[Edition], query: str, matches: Sequence[Match], limit: int
) -> list[EntrySearchResult]:
    """Return the entries of `matches`, then those with `query` as an id or identifier, or with its words in a name."""
    entries = {(edition.name, entry.id): entry for edition in editions for entry in edition.read_entries()}
    results: dict[tuple[str, str], EntrySearchResult] = {}
    for match in matches:
        key = (match.list, match.entry_id)
        results.setdefault(key, EntrySearchResult(match.list, entries[key], match.score, match.reasons))
    if query_words := _split_ascii_words(query):
        for predicate in (_has_identifier, _has_name_with_words):
            for key, entry in entries.items():
                if len(results) < limit and key not in results and predicate(entry, query_words):
                    list_name, _ = key
                    results[key] = EntrySearchResult(list_name, entry)
    return list(results.values())


def _has_identifier(entry: Entry, query_words: list[str]) -> bool:
    values = (entry.id, *(identifier.value for identifier in entry.identifiers))
    return any("".join(_split_ascii_words(value)) == "".join(query_words) for value in values)


def _has_name_with_words(entry: Entry, query_words: list[str]) -> bool:
    names = (entry.name, *(alias.text for alias in entry.aliases))
    return any(set(query_words).issubset(_split_ascii_words(name)) for name in names)


def _split_ascii_words(text: str) -> list[str]:
    return _WORD_PATTERN.findall(fold_to_ascii(text))
