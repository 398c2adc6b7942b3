"""Adjusts a name's score by the rest of the payment: the birth date and the country."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wirescreen.events import Entity, Party, Relation
from wirescreen.matching.scoring.penalty_table import AdjustmentId
from wirescreen.text.countries import get_country_code
from wirescreen.watchlists.entries import Entry
from wirescreen.watchlists.loaders.birth_dates import parse_birth_date

# The largest increase that any name can receive. A birth date and an identifier add to it where they are present.
BASE_ALLOWANCE = AdjustmentId.COUNTRY_AGREES.weight

_FULL_DATE_LENGTH, _YEAR_LENGTH = len("1968-01-02"), len("1968")
_EVIDENCE_LABELS = {
    AdjustmentId.IDENTIFIER_AGREES: "identifier",
    AdjustmentId.BIRTH_DATE_AGREES: "birth_date",
    AdjustmentId.COUNTRY_AGREES: "country",
}


class ScoreAdjustment(NamedTuple):
    """An increase or a decrease of a score, by the weight of `id`."""

    id: AdjustmentId
    message: str

    @property
    def evidence_label(self) -> str | None:
        """The value for `Match.evidence`, if the adjustment has one."""
        return _EVIDENCE_LABELS.get(self.id)

    def format_reason(self) -> str:
        """Return the text for `Match.reasons`."""
        return f"{self.message} ({self.id.weight:+.2f})"


class NameContext(NamedTuple):
    """The location of a name in its payment, and what is known about that payment."""

    path: str
    start: int
    end: int
    party: Party | None
    is_only_party: bool  # the field names no other party
    entities: Sequence[Entity]
    relations: Sequence[Relation]

    def overlaps_entity(self, entity: Entity) -> bool:
        """Return whether `entity` overlaps the name."""
        return entity.field == self.path and entity.start < self.end and self.start < entity.end


def create_adjustment(adjustment_id: AdjustmentId, **message_arguments: str) -> ScoreAdjustment:
    """Return an adjustment with its formatted message."""
    return ScoreAdjustment(adjustment_id, adjustment_id.message.format_map(message_arguments))


def find_adjustments(entry: Entry, context: NameContext) -> Iterator[ScoreAdjustment]:
    """Yield an adjustment for each attribute that agrees or conflicts with `entry`."""
    if context.party and context.party.birth_date and entry.birth_dates:
        adjustment_id = _compare_birth_dates(context.party.birth_date, entry.birth_dates)
        # If a field names two account holders, a conflicting date may be the other holder's.
        if adjustment_id is not None and (context.is_only_party or adjustment_id.weight > 0):
            yield create_adjustment(adjustment_id, listed=" or ".join(entry.birth_dates))
    if entry.countries:
        yield from _find_country_adjustment(entry, context)


def _compare_birth_dates(date_text: str, listed_dates: Sequence[str]) -> AdjustmentId | None:
    """Return the adjustment for `date_text`, or None if it cannot be parsed."""
    parsed_dates = set()
    for day_first in (True, False):  # 02/01/1968 agrees if either interpretation does
        with suppress(ValueError):
            parsed_dates.add(parse_birth_date(date_text, day_first=day_first))
    if not parsed_dates:
        return None
    if any(len(date) == _FULL_DATE_LENGTH and date in listed_dates for date in parsed_dates):
        return AdjustmentId.BIRTH_DATE_AGREES
    date_pairs = [(date, listed_date) for date in parsed_dates for listed_date in listed_dates]
    if any(_dates_overlap(date, listed_date) for date, listed_date in date_pairs):
        return AdjustmentId.BIRTH_DATE_OVERLAPS
    is_same_year = any(date[:_YEAR_LENGTH] == listed_date[:_YEAR_LENGTH] for date, listed_date in date_pairs)
    return AdjustmentId.BIRTH_DAY_CONFLICTS if is_same_year else AdjustmentId.BIRTH_YEAR_CONFLICTS


def _dates_overlap(date: str, other_date: str) -> bool:
    """Compare two ISO dates, each of which may be partial (1968-01) or a range (1965/1970)."""
    if "/" in date + other_date:
        (first_year, last_year), (other_first_year, other_last_year) = map(_get_year_range, (date, other_date))
        return first_year <= other_last_year and other_first_year <= last_year
    return date.startswith(other_date) or other_date.startswith(date)


def _get_year_range(date: str) -> tuple[str, str]:
    return date[:_YEAR_LENGTH], date.split("/")[-1][:_YEAR_LENGTH]


def _find_country_adjustment(entry: Entry, context: NameContext) -> Iterator[ScoreAdjustment]:
    """The party's `country` and a location related to the name can conflict. A location in an address only agrees."""
    party_country = get_country_code(context.party.country) if context.party and context.party.country else None
    party_paths = (context.path, context.path.rpartition(".")[0] + ".address") if context.party else ()
    address_countries = [
        entity.country
        for entity in context.entities
        if entity.field in party_paths and not context.overlaps_entity(entity)
    ]
    related_countries = [
        relation.object.country
        for relation in context.relations
        if relation.type == "located_in" and context.overlaps_entity(relation.subject)
    ]
    countries = (party_country, *address_countries, *related_countries)
    if common_country := next((country for country in countries if country in entry.countries), None):
        yield create_adjustment(AdjustmentId.COUNTRY_AGREES, country=common_country)
    elif party_country or any(related_countries):
        yield create_adjustment(AdjustmentId.COUNTRY_CONFLICTS, listed=", ".join(entry.countries))
