"""The row types of the word tables, and the compressed TSV files that store them."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, Literal

import msgspec
from msgspec import Struct, field

type PersonNameRole = Literal["given", "surname"]
type OrganisationKind = Literal["brand", "operator", "bank", "company"]

# Values of `PersonRow.rank`.
RARE_RANK = 1
MEDIUM_RANK = 2
COMMON_RANK = 3

# Values of `WordRow.capitalisation_level`.
RARELY_CAPITALISED = 1
SOMETIMES_CAPITALISED = 2
USUALLY_CAPITALISED = 3
NEARLY_ALWAYS_CAPITALISED = 4


class WordTableRow(Struct, array_like=True, frozen=True, order=True, gc=False):
    """A row of the table in `file_name`. The order of the fields is the order of the columns."""

    file_name: ClassVar[str]


class PersonRow(WordTableRow, frozen=True):
    """A given name or a surname."""

    file_name = "people.tsv.gz"
    name: str
    role: PersonNameRole
    rank: int  # from RARE_RANK to COMMON_RANK


class PlaceRow(WordTableRow, frozen=True):
    """A place. An `alias` is an alternative spelling of a town, and a `code` abbreviates a region or a country."""

    file_name = "places.tsv.gz"
    name: str
    country: str
    kind: Literal["town", "alias", "region", "code", "country"]
    population: int  # rounded to one significant digit; 0 if unknown


class OrganisationRow(WordTableRow, frozen=True):
    """A retail chain, an operator of public services, a bank or a publicly traded company."""

    file_name = "organisations.tsv.gz"
    name: str
    kind: OrganisationKind
    country: str


class WordRow(WordTableRow, frozen=True):
    """The dictionary and corpus features of a folded word. Zero or an empty string means no data."""

    file_name = "words.tsv.gz"
    word: str
    has_synsets: int = field(name="wordnet")  # 0 or 1
    pos_tag: str = field(name="pos")  # Penn Treebank
    english_zipf: int = field(name="english")  # the rounded Zipf frequency
    foreign_zipf: int = field(name="foreign")  # the maximum over the other languages
    capitalisation_level: int = field(name="capitalised")  # from RARELY_CAPITALISED to NEARLY_ALWAYS_CAPITALISED
    cluster_id: int = field(name="cluster")  # shared by words of similar meaning
    sense_id: int = field(name="sense")  # usage as a person, place, brand or ordinary word, and the confidence


def read_table[RowT: WordTableRow](directory: Path, row_type: type[RowT]) -> list[RowT]:
    """Read the table of `row_type` from `directory`."""
    _header, *lines = gzip.decompress((directory / row_type.file_name).read_bytes()).decode().splitlines()
    return msgspec.convert([line.split("\t") for line in lines], list[row_type], strict=False)  # type: ignore[valid-type]


def write_table[RowT: WordTableRow](directory: Path, row_type: type[RowT], rows: Iterable[RowT]) -> None:
    """Write the distinct `rows`, sorted, so that the same sources give the same bytes."""
    header = [column.encode_name for column in msgspec.structs.fields(row_type)]
    lines = [header, *sorted(set(map(msgspec.structs.astuple, rows)))]
    text = "".join("\t".join(map(str, cells)) + "\n" for cells in lines)
    (directory / row_type.file_name).write_bytes(gzip.compress(text.encode(), mtime=0))
