"""Finds the past payments that match entries added or changed in a list edition."""

from collections.abc import Iterator

from msgspec import Struct

from wirescreen.events import Match, Payment, Result, Source, Suppressed, Versions
from wirescreen.watchlists.edition_diff import EditionDiff


class LookbackHit(Struct):
    """A past payment, with its matches on added and changed entries only."""

    id: str
    source: Source
    payment: Payment
    matches: list[Match]
    suppressed: list[Suppressed]
    changes: dict[str, str]  # by entry id: `added`, or `changed` and the names of the changed fields
    versions: Versions


class LookbackFilter:
    """Filters results that were screened against the complete new edition.

    A word's weight depends on its frequency in the list, so screening against only the changed entries would give
    different scores from the worker's.
    """

    def __init__(self, edition_diff: EditionDiff) -> None:
        self._changes_by_entry_id = {entry.id: "added" for entry in edition_diff.added}
        for change in edition_diff.changed:
            self._changes_by_entry_id[change.new.id] = "changed " + ", ".join(change.fields)

    def find_hit(self, result: Result) -> LookbackHit | None:
        """Return the matches of `result` on added or changed entries, or None if it has none."""
        matches = [match for match in result.matches if match.entry_id in self._changes_by_entry_id]
        suppressed = [item for item in result.suppressed if item.match.entry_id in self._changes_by_entry_id]
        entry_ids = [match.entry_id for match in matches] + [item.match.entry_id for item in suppressed]
        if not entry_ids:
            return None
        changes = {entry_id: self._changes_by_entry_id[entry_id] for entry_id in entry_ids}
        return LookbackHit(result.id, result.source, result.payment, matches, suppressed, changes, result.versions)


def format_hit_lines(hit: LookbackHit) -> Iterator[str]:
    """Yield one line of text for the payment of `hit`, and one for each match."""
    payment = hit.payment
    header_values = (hit.id, payment.time and payment.time.isoformat(), payment.currency, payment.amount)
    yield " ".join(str(value) for value in header_values if value is not None)
    annotated_matches = [(match, "") for match in hit.matches]
    annotated_matches += [(item.match, "; suppressed") for item in hit.suppressed]
    for match, annotation in annotated_matches:
        entry = f"{match.name} (entry {match.entry_id}, {hit.changes[match.entry_id]}{annotation})"
        yield f'  {match.score:.2f}  "{match.text}" in {match.field} matches {entry}'
