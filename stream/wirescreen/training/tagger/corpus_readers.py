"""Reads labelled text from JSON Lines and CoNLL files, and names from a user's gazetteers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from wirescreen.errors import ConfigError
from wirescreen.extract.tagger.external_extractor import EntitySpan
from wirescreen.files.csv_reader import read_rows
from wirescreen.files.text_decoding import open_text
from wirescreen.training.tagger.example_batch import ExampleField, TaggerExample

ENTITY_TYPE_BY_LABEL = {
    **dict.fromkeys(("PER", "PERS", "PERSON"), "PER"),
    **dict.fromkeys(("ORG", "ORGANISATION", "ORGANIZATION", "COMPANY", "CORPORATION"), "ORG"),
    **dict.fromkeys(("LOC", "LOCATION", "PLACE", "GPE"), "LOC"),
}

# CoNLL tag prefixes: begin, inside, end, single, last and unit.
_TAG_PREFIXES = ("B", "I", "E", "S", "L", "U")
_CONTINUATION_PREFIXES = ("I", "E", "L")
_NON_FINAL_PREFIXES = ("B", "I")


class _JsonEntity(Struct):
    start: int
    end: int
    type: str = ""
    label: str = ""


class _JsonExample(Struct):
    text: str
    entities: list[_JsonEntity | tuple[int, int, str]]
    field: ExampleField = "text"


class LabelledFile(NamedTuple):
    """A file's examples, and the number of spans with each label that the tagger does not support."""

    examples: list[TaggerExample]
    ignored_label_counts: Counter[str]


def read_labelled_file(path: Path) -> LabelledFile:
    """Read `path` as JSON Lines if its suffix or first line indicates JSON, and otherwise as CoNLL."""
    lines = _read_lines(path)
    first_line = next(filter(None, map(str.strip, lines)), "")
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or first_line.startswith(('{"', '{ "'))
    parse_examples = _parse_json_lines if is_json else _parse_conll
    examples = []
    ignored_label_counts: Counter[str] = Counter()
    for text, spans, field in parse_examples(path, lines):
        supported_spans = []
        for start, end, label in spans:
            if entity_type := ENTITY_TYPE_BY_LABEL.get(label.upper()):
                supported_spans.append((start, end, entity_type))
            else:
                ignored_label_counts[label] += 1
        if text.strip():
            examples.append(TaggerExample(text, supported_spans, field))
    if not examples:
        raise ConfigError(f"{path} contains no labelled texts")
    return LabelledFile(examples, ignored_label_counts)


def read_gazetteer_names(path: Path) -> list[str]:
    """Read one name per line, or the `name` column of a CSV or TSV file."""
    if path.suffix.lower() in (".csv", ".tsv"):
        raw_names = [row.get("name", "") for _, row in read_rows(path, {"name"})]
    else:
        raw_names = [line for line in _read_lines(path) if not line.startswith("#")]
    names = list(filter(None, map(str.strip, raw_names)))
    if not names:
        raise ConfigError(f"{path} contains no names")
    return names


def _read_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as stream:
            return [line.removeprefix("\ufeff") for line in open_text(stream)]
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None


def _parse_json_lines(path: Path, lines: list[str]) -> Iterator[TaggerExample]:
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            example = msgspec.json.decode(line, type=_JsonExample)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise ConfigError(
                f"{path}, line {line_number}: expected one object with `text` and `entities` on each line ({error})"
            ) from None
        spans = sorted(set(map(_convert_to_span, example.entities)))
        if error_message := _find_span_error(example.text, spans):
            raise ConfigError(f"{path}, line {line_number}: {error_message}")
        yield TaggerExample(example.text, [_trim_span(example.text, span) for span in spans], example.field)


def _convert_to_span(entity: _JsonEntity | EntitySpan) -> EntitySpan:
    return entity if isinstance(entity, tuple) else (entity.start, entity.end, entity.type or entity.label)


def _find_span_error(text: str, sorted_spans: list[EntitySpan]) -> str | None:
    for start, end, label in sorted_spans:
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            return f"the span {start}-{end} is empty or outside the text; offsets count characters, end exclusive"
        if not label:
            return f"the span {start}-{end} has no `type`"
    supported_spans = ((start, end) for start, end, label in sorted_spans if label.upper() in ENTITY_TYPE_BY_LABEL)
    for (start, end), (next_start, _) in pairwise(supported_spans):
        if next_start < end:
            return f"the spans at offsets {start} and {next_start} overlap"
    return None


def _trim_span(text: str, span: EntitySpan) -> EntitySpan:
    """Exclude leading and trailing whitespace, which labelling tools often include in a span."""
    start, end, label = span
    span_text = text[start:end]
    return end - len(span_text.lstrip()), start + len(span_text.rstrip()), label


def _parse_conll(path: Path, lines: list[str]) -> Iterator[TaggerExample]:
    """Parse sentences that are separated by blank lines."""
    rows = (
        (line_number, line.split()) for line_number, line in enumerate(lines, 1) if not line.startswith("-DOCSTART-")
    )
    for has_columns, sentence_rows in groupby(rows, lambda row: bool(row[1])):
        if has_columns:
            yield _parse_conll_sentence(path, sentence_rows)


def _parse_conll_sentence(path: Path, rows: Iterable[tuple[int, list[str]]]) -> TaggerExample:
    """Parse rows with the token in the first column and an IO, IOB or BIOES tag in the last."""
    tokens: list[str] = []
    spans: list[EntitySpan] = []
    token_start, open_label = 0, ""
    for line_number, columns in rows:
        token, tag = columns[0], columns[-1]
        prefix, _, label = tag.partition("-")
        if tag != "O" and not (label and prefix in _TAG_PREFIXES):
            if token == "#":
                continue
            raise ConfigError(f"{path}, line {line_number}: expected a token and a label such as O, B-PER or I-ORG")
        if len(columns) == 1:
            continue
        token_end = token_start + len(token)
        if label:
            continues_span = label == open_label and prefix in _CONTINUATION_PREFIXES
            span_start = spans.pop()[0] if continues_span else token_start
            spans.append((span_start, token_end, label))
        tokens.append(token)
        token_start = token_end + 1
        open_label = label if prefix in _NON_FINAL_PREFIXES else ""
    return TaggerExample(" ".join(tokens), spans)
