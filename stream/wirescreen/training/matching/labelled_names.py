"""Reads labelled names, splits them by party, and derives the further queries that the score is fitted on."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
from msgspec import Struct

from wirescreen.analysis.name_manipulation import generate_manipulated_names
from wirescreen.events import EntryType
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.training.generator.text_generator import load_written_texts
from wirescreen.watchlists.entries import Entry

_HELD_OUT_MODULUS = 4
_MANIPULATIONS_PER_KIND = 300
_CONTAINED_NAME_COUNT = 3000
_ORDINARY_WORDS = ("CARGO", "EXPORT", "SALES", "FINANCE", "MAIN", "PRIVATE", "URGENT", "HEAD OFFICE", "LONDON", "DUBAI")


class LabelledName(Struct):
    """A row of `variants.jsonl` or `innocents.jsonl`. It is innocent if it expects no entry id."""

    query: str
    expected: list[str]
    kind: str
    namesake: bool = False  # an innocent party with a listed name, which no matcher can tell apart

    @property
    def is_held_out(self) -> bool:
        """Whether the row is in the quarter of the parties that is excluded from fitting."""
        return is_held_out(min(self.expected, default=self.query))


class LabelledPair(Struct):
    """A row of `pairs.jsonl` or `word_pairs.jsonl`."""

    left: str
    right: str
    type: EntryType
    match: bool


class TrainingQuery(NamedTuple):
    """A name or a text, with the entry ids that it should match."""

    text: str
    expected_ids: Sequence[str]
    group: str
    in_name_field: bool = True


def is_held_out(party_key: str) -> bool:
    """Return whether the party with this entry id or name is excluded from fitting."""
    return zlib.crc32(party_key.encode()) % _HELD_OUT_MODULUS == 0


def read_json_lines[T](path: Path, row_type: type[T]) -> list[T]:
    """Decode each line of `path` as `row_type`."""
    return msgspec.json.Decoder(row_type).decode_lines(path.read_bytes())


def generate_queries(rows: Sequence[LabelledName], entries: Sequence[Entry], seed: int) -> Iterator[TrainingQuery]:
    """Yield `rows`, manipulations of `entries`, listed names beside other words, and samples of all inside texts."""
    random = Random(seed)
    variants = [TrainingQuery(row.query, row.expected, "variants") for row in rows if row.expected]
    innocents = [TrainingQuery(row.query, (), "innocents") for row in rows if not (row.expected or row.namesake)]
    manipulations = [
        TrainingQuery(name.text, [name.entry_id], "manipulations")
        for name in generate_manipulated_names({"list": entries}, _MANIPULATIONS_PER_KIND, seed)
        if name.field == "name"
    ]
    person_names = [row.query.split() for row in rows if row.kind.startswith("person") and not row.expected]
    initials = [
        TrainingQuery(f"{words[0][0]}. {words[-1]}", (), "initials")
        for words in person_names[::3]
        if len(words) == 2 and not words[0].endswith(",")
    ]
    yield from (*variants, *innocents, *manipulations, *initials)

    field_words = sorted(get_reference_data().word_sets["field words"])
    for entry in random.choices(entries, k=_CONTAINED_NAME_COUNT):
        other_name, field_word = random.choice(innocents).text, random.choice(field_words).upper()
        words = random.choice(
            (field_word, f"{random.choice(_ORDINARY_WORDS)} {field_word}", random.choice(_ORDINARY_WORDS))
        )
        templates = (f"{words} {entry.name}", f"{entry.name} {words}", f"{other_name} C/O {entry.name}")
        yield TrainingQuery(random.choice(templates), [entry.id], "contained")

    texts = [labelled_text.text for labelled_text in load_written_texts()]
    yield from (TrainingQuery(text, (), "texts", in_name_field=False) for text in texts)
    for query in (*variants[::3], *innocents[::2], *manipulations[::3], *initials[::2]):
        text_words = random.choice(texts).split()
        text_words.insert(random.randint(0, len(text_words)), query.text)
        yield TrainingQuery(" ".join(text_words), query.expected_ids, f"{query.group} in text", in_name_field=False)
