"""Decides whether a new edition may be incomplete, from what it removes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wirescreen.watchlists.edition_merge import compute_name_key, merge_entries
from wirescreen.watchlists.editions import Edition, EncodedEdition, encode_edition
from wirescreen.watchlists.entries import Entry
from wirescreen.watchlists.source_state import EditionMetadata

_ALWAYS_ALLOWED_REMOVALS = 2  # entries, names or identifiers that may be removed regardless of `max_shrink`


class ReviewJob(NamedTuple):
    """A candidate edition, and those that it is compared with. An edition is None if it is no longer cached."""

    candidate_metadata: EditionMetadata
    candidate: Edition
    baseline_metadata: EditionMetadata  # the latest edition that was accepted whole
    baseline: Edition | None
    active: Edition | None
    max_shrink: float


class Refusal(NamedTuple):
    """Why a candidate is refused, and the active edition with the candidate's additions."""

    reason: str
    merged_edition: EncodedEdition | None


class _ScreenedValues(NamedTuple):
    """The values of an edition that can cause a match, independent of entry ids and order."""

    primary_names: set[str]
    strong_names: set[str]
    names: set[str]
    identifiers: set[str]


class _Removal(NamedTuple):
    unit: str
    removed_count: int
    previous_count: int


def review_edition(job: ReviewJob) -> Refusal | None:
    """Return None if `job.candidate` can replace the active edition."""
    candidate_entries = job.candidate.read_entries()
    active = job.active or job.baseline
    reason = _find_refusal_reason(job, _collect_values(candidate_entries))
    if reason is None:
        return None
    if active is None:
        return Refusal(reason, None)
    merged_entries = merge_entries(active.read_entries(), candidate_entries)
    return Refusal(reason, encode_edition(job.baseline_metadata.name, merged_entries))


def _find_refusal_reason(job: ReviewJob, candidate_values: _ScreenedValues) -> str | None:
    old, new = job.baseline_metadata, job.candidate_metadata
    if new.truncation_warning and new.truncation_warning != old.truncation_warning:
        return new.truncation_warning
    if job.baseline:
        removals = list(_count_removals(job.baseline, candidate_values))
    else:  # the differences of the counts are lower bounds
        removals = [
            _Removal("entries", old.entry_count - new.entry_count, old.entry_count),
            _Removal("names", old.name_count - new.name_count, old.name_count),
        ]
    for unit, removed_count, previous_count in removals:
        if removed_count > max(previous_count * job.max_shrink, _ALWAYS_ALLOWED_REMOVALS):
            return f"the list has shrunk: {removed_count:,} of its {previous_count:,} {unit} are removed"
    if old.has_terminator and not new.has_terminator:
        if job.active and job.active != job.baseline:
            removals += _count_removals(job.active, candidate_values)
        if any(removal.removed_count > 0 for removal in removals):
            return "the file appears truncated: it removes values, and lacks its previous end marker or final newline"
    return None


def _count_removals(old_edition: Edition, new: _ScreenedValues) -> Iterator[_Removal]:
    old = _collect_values(old_edition.read_entries())
    yield _Removal("entries", len(old.primary_names - new.names), len(old.primary_names))
    # A name that becomes a weak alias no longer matches alone.
    yield _Removal("names", len((old.names - new.names) | (old.strong_names - new.strong_names)), len(old.names))
    yield _Removal("identifiers", len(old.identifiers - new.identifiers), len(old.identifiers))


def _collect_values(entries: Sequence[Entry]) -> _ScreenedValues:
    values = _ScreenedValues(set(), set(), set(), set())
    for entry in entries:
        values.primary_names.add(compute_name_key(entry.name))
        for name in entry.all_names:
            name_key = compute_name_key(name.text)
            values.names.add(name_key)
            if not name.weak:
                values.strong_names.add(name_key)
        for identifier in entry.identifiers:
            values.identifiers.add("".join(filter(str.isalnum, identifier.value.casefold())))
    return values
