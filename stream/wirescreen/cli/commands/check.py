"""`wirescreen check`: report how the values of sample files map to payment fields."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from wirescreen.cli import options
from wirescreen.cli.payment_files import PaymentFiles
from wirescreen.cli.renderers import get_unreadable_field_hint
from wirescreen.terminal_escaping import escape_for_terminal

if TYPE_CHECKING:
    from wirescreen.events import Record
    from wirescreen.formats.message_reader import MessageReader

app = typer.Typer()

type _PathUsage = dict[str, tuple[int, str]]  # path -> (payment count, first value)

_MAX_EXAMPLE_LENGTH = 60
_NON_TERMINAL_WIDTH = 200
_ARRAY_INDEX_PATTERN = re.compile(r"(?<=\.)\d+(?=\.|$)|#\d+")


@app.command("check")
def check_field_mapping(
    file_names: Annotated[list[str], typer.Argument(metavar="FILE", help="Sample payments, in any format.")],
    max_messages: Annotated[
        int, typer.Option("--limit", min=1, help="The maximum number of messages to read from each file.")
    ] = 1000,
    input_format: options.FormatOption = None,
    encoding: options.EncodingOption = None,
    date_order: options.DateOrderOption = None,
    decimal_mark: options.DecimalMarkOption = None,
    config_path: options.ConfigOption = None,
) -> None:
    """Show which values of a sample are mapped to payment fields, and which are unmapped. Requires no list."""
    from wirescreen.config.settings_loader import load_settings
    from wirescreen.formats.file_splitter import parse_chunks
    from wirescreen.formats.message_reader import MessageReader

    settings = load_settings(
        config_path,
        input={"format": input_format, "encoding": encoding, "date_order": date_order, "decimal_mark": decimal_mark},
    )
    reader = MessageReader(settings.input)
    payment_files = PaymentFiles(reader, file_names, show_progress=False)
    mapping_report = _MappingReport(reader)
    for file_name, messages in payment_files.iter_files():
        records, rejections = parse_chunks(reader, file_name, list(islice(messages, max_messages)))
        payment_files.report_rejections(rejections)
        for record in records:
            mapping_report.add_record(record)
    mapping_report.print_tables(payment_files.rejected_count)
    raise typer.Exit(1 if payment_files.rejected_count else 0)


class _MappingReport:
    """Counts the payments that contain each field, and stores the first value as an example."""

    def __init__(self, reader: MessageReader) -> None:
        self._field_resolver = reader.mapper.field_resolver
        self._field_by_source_path: dict[str, str] = {}
        reader.mapper.field_by_source_path = self._field_by_source_path  # the mapper fills it while it reads
        self._mapped_usage: _PathUsage = {}
        self._unmapped_usage: _PathUsage = {}
        self._unreadable_usage: _PathUsage = {}
        self._payment_count = 0

    def add_record(self, record: Record) -> None:
        import msgspec

        from wirescreen.formats.flattening import flatten_document

        self._payment_count += 1
        _count_paths(self._mapped_usage, flatten_document(msgspec.to_builtins(record.payment)))
        _count_paths(self._unmapped_usage, record.unmapped.items())
        _count_paths(self._unreadable_usage, [(field_name, "") for field_name in record.unreadable])

    def print_tables(self, rejected_count: int) -> None:
        from wirescreen.formats.field_resolver import IGNORED_FIELD, matches_any_path

        print(f"Payments read: {self._payment_count:,}. Messages rejected: {rejected_count:,}.")
        source_paths_by_field: dict[str, dict[str, None]] = {}  # the inner dicts are ordered sets
        for path, field_name in self._field_by_source_path.items():
            source_paths_by_field.setdefault(_replace_indexes_with_wildcards(field_name), {})[
                _replace_indexes_with_wildcards(path)
            ] = None

        mapped_rows = [
            (field_name, ", ".join(source_paths_by_field.get(field_name.removesuffix(".*"), ())), count, example)
            for field_name, (count, example) in self._mapped_usage.items()
        ]
        _print_table("Mapped", ("Field", "Source path", "Payments", "Example"), mapped_rows)

        unmapped_rows = [(path, count, example) for path, (count, example) in self._unmapped_usage.items()]
        _print_table("Unmapped, and scanned as free text", ("Path", "Payments", "Example"), unmapped_rows)

        _print_table("Ignored", ("Path",), [(path,) for path in source_paths_by_field.get(IGNORED_FIELD, ())])

        unused_rows = [
            (field_name, path)
            for field_name, path in self._field_resolver.mapping_entries
            if not matches_any_path(path, self._field_by_source_path)
        ]
        _print_table("In the mapping, but not in the sample", ("Field", "Path"), unused_rows)

        unreadable_rows = [
            (field_name, count, get_unreadable_field_hint(field_name))
            for field_name, (count, _) in self._unreadable_usage.items()
        ]
        _print_table(
            "Unreadable or ambiguous, so sent to review",
            ("Field", "Payments", "Remedy"),
            unreadable_rows,
            max_last_cell_length=None,
        )


def _replace_indexes_with_wildcards(path: str) -> str:
    return _ARRAY_INDEX_PATTERN.sub("*", path)


def _count_paths(usage: _PathUsage, path_values: Iterable[tuple[str, object]]) -> None:
    """Add one payment to `usage`. Paths that differ only in an array index count once."""
    value_by_path = {_replace_indexes_with_wildcards(path): value for path, value in path_values}
    for path, value in value_by_path.items():
        count, example = usage.get(path, (0, str(value)))
        usage[path] = count + 1, example


def _print_table(
    title: str,
    headings: tuple[str, ...],
    rows: Sequence[Sequence[object]],
    max_last_cell_length: int | None = _MAX_EXAMPLE_LENGTH,
) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from wirescreen.extract.card_masking import mask_text

    if not rows:
        return
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for row in rows:
        *leading_cells, last_cell = (escape_for_terminal(mask_text(str(cell))) for cell in row)
        table.add_row(*map(Text, leading_cells), Text(last_cell[:max_last_cell_length]))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _NON_TERMINAL_WIDTH
    console.print(f"\n[bold]{title}[/]", table)
