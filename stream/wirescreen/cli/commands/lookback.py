"""`wirescreen lookback`: screen historical payments against the changes between two list editions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wirescreen.cli import options
from wirescreen.cli.payment_history import PaymentHistory
from wirescreen.errors import ConfigError
from wirescreen.terminal_escaping import print_escaped, print_escaped_lines

if TYPE_CHECKING:
    from wirescreen.screener import Screener
    from wirescreen.watchlists.editions import Edition

app = typer.Typer()


@app.command("lookback")
def run_lookback(
    file_names: options.HistoryFilesArgument = None,
    new_spec: Annotated[
        str | None,
        typer.Option("--new", "--list", "-l", metavar="LIST", help="The newer edition: a list or an edition hash."),
    ] = None,
    old_spec: Annotated[
        str | None,
        typer.Option("--old", metavar="LIST", help="The older edition.", show_default="the edition before --new"),
    ] = None,
    config_path: options.ConfigOption = None,
    suppressions: options.SuppressionsOption = None,
    threshold: options.ThresholdOption = None,
    input_format: options.FormatOption = None,
    brokers: options.BrokersOption = None,
    topic: options.TopicOption = None,
    range_start: options.RangeStartOption = None,
    range_end: options.RangeEndOption = None,
    partitions: options.PartitionsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line per matching payment.")] = False,
) -> None:
    """Screen historical payments against only the entries added or changed between two editions of a list."""
    from msgspec import json

    from wirescreen.analysis.lookback_search import LookbackFilter, format_hit_lines
    from wirescreen.config.settings_loader import load_settings
    from wirescreen.screener import Screener
    from wirescreen.watchlists.edition_diff import diff_entries

    settings = load_settings(
        config_path,
        lists=new_spec,
        input={"format": input_format},
        suppressions=suppressions,
        threshold=threshold,
        brokers=brokers,
        topic=topic,
    )
    history = PaymentHistory(settings, file_names, range_start, range_end, partitions)
    screener = Screener(settings)
    old_edition, new_edition = _resolve_editions(screener, old_spec)
    edition_diff = diff_entries(old_edition.read_entries(), new_edition.read_entries())
    lookback = LookbackFilter(edition_diff)
    screened_count = matched_count = 0
    for records, results, _ in history.iter_screened_batches(screener.reader, screener.screen_records):
        screened_count += len(records)
        for hit in filter(None, map(lookback.find_hit, results)):
            matched_count += bool(hit.matches)
            if as_json:
                print(json.encode(hit).decode())
            else:
                print_escaped_lines(format_hit_lines(hit))
    print_escaped(
        f"{old_edition.name}@{old_edition.version} to {new_edition.name}@{new_edition.version}: "
        f"{len(edition_diff.added):,} entries added, {len(edition_diff.changed):,} changed; "
        f"{matched_count:,} of {screened_count:,} payments match them",
        to_stderr=True,
    )
    raise typer.Exit(1 if history.rejected_count else 0)


def _resolve_editions(screener: Screener, old_spec: str | None) -> tuple[Edition, Edition]:
    """Return the old and the new edition. The new one is the edition that `screener` has loaded."""
    from wirescreen.watchlists.list_manager import ListManager

    settings, list_manager = screener.settings, screener.policy.list_manager
    old_editions = ListManager([old_spec], settings.refresh, Path(settings.cache_dir)).editions if old_spec else []
    if len(list_manager.editions) > 1 or len(old_editions) > 1:
        raise ConfigError("lookback requires exactly one list: name one edition with --new, and one with --old")
    (new_edition,) = list_manager.editions
    old_edition = old_editions[0] if old_editions else list_manager.find_previous_edition(new_edition)
    if old_edition is None:
        raise ConfigError(f"no edition before {new_edition.name}@{new_edition.version} is cached; name one with --old")
    return old_edition, new_edition
