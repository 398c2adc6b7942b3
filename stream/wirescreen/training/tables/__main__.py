"""`python -m wirescreen.training.tables`: rebuild the word tables, as `gazetteers/tagger/README.md` describes."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from wirescreen.files.resources import get_gazetteer_path
from wirescreen.text.tokenizer import split_folded_words
from wirescreen.training.tables.dictionary_features import (
    build_word_rows,
    load_english_frequencies,
    load_foreign_frequencies,
)
from wirescreen.training.tables.embedding_features import compute_embedding_features
from wirescreen.training.tables.entity_names import collect_organisations, collect_people, collect_places
from wirescreen.training.tables.table_io import OrganisationRow, PersonRow, PlaceRow, WordRow, write_table


def rebuild_tables(
    corpora_directory: Annotated[
        Path, typer.Option("--corpora", help="The directory that contains names_by_country/ and sec_tickers/.")
    ],
    node_modules_directory: Annotated[
        Path,
        typer.Option("--node-modules", help="The directory that contains name-suggestion-index/ and simple-icons/."),
    ],
    spacy_pipeline: Annotated[
        str, typer.Option("--vectors", help="A spaCy pipeline with word vectors.")
    ] = "en_core_web_lg",
) -> None:
    """Derive the word tables from their sources."""
    output_directory = get_gazetteer_path("tagger")
    english_frequencies, foreign_frequencies = load_english_frequencies(), load_foreign_frequencies()
    person_rows = list(collect_people(corpora_directory))
    place_rows = list(collect_places(english_frequencies | foreign_frequencies))
    organisation_rows = list(collect_organisations(corpora_directory, node_modules_directory))
    write_table(output_directory, PersonRow, person_rows)
    write_table(output_directory, PlaceRow, place_rows)
    write_table(output_directory, OrganisationRow, organisation_rows)
    embedding_features = compute_embedding_features(
        spacy_pipeline,
        person_names=_select_single_word_names(person_rows),
        place_names=_select_single_word_names(place_rows),
        brand_names=_select_single_word_names(organisation_rows),
    )
    word_rows = build_word_rows(english_frequencies, foreign_frequencies, embedding_features)
    write_table(output_directory, WordRow, word_rows)


def _select_single_word_names(rows: Iterable[PersonRow | PlaceRow | OrganisationRow]) -> set[str]:
    return {name_words[0] for name_words in split_folded_words([row.name for row in rows]) if len(name_words) == 1}


if __name__ == "__main__":
    typer.run(rebuild_tables)
