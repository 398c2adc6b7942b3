"""`wirescreen lists`: fetch, inspect, search, compare and test watchlists."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wirescreen.cli import options
from wirescreen.errors import ConfigError, WirescreenError
from wirescreen.terminal_escaping import print_escaped, print_escaped_lines

if TYPE_CHECKING:
    from wirescreen.config.settings import Settings
    from wirescreen.watchlists.entry_search import EntrySearchResult
    from wirescreen.watchlists.list_manager import ListManager
    from wirescreen.watchlists.list_status import ListStatus

app = typer.Typer()
lists_app = typer.Typer(help="Fetch, inspect, search, compare and test watchlists.", no_args_is_help=True)
app.add_typer(lists_app, name="lists")

ListsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="LIST", help="Equivalent to --list.", show_default=False)
]
JsonLinesOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


@lists_app.command("update")
def update_lists(
    positional_lists: ListsArgument = None,
    lists: options.ListsOption = None,
    config_path: options.ConfigOption = None,
    as_json: JsonLinesOption = False,
) -> None:
    """Fetch the lists now. The exit status is 1 if an edition is refused or a list cannot be fetched."""
    from wirescreen.cli.list_output import format_list_status, print_items

    settings = _load_list_settings(config_path, (positional_lists or []) + (lists or []))
    # Each list is updated separately, so that one failure does not stop the others. With no list configured, the
    # empty group makes the manager raise its configuration error.
    spec_groups = [[list_spec] for list_spec in settings.lists] or [[]]
    has_failure = False
    for list_specs in spec_groups:
        try:
            list_manager = _open_list_manager(settings, list_specs, force_update=True)
            statuses = list_manager.get_statuses()
        except WirescreenError as error:
            if len(spec_groups) == 1:
                raise
            print_escaped(f"wirescreen: {error}", to_stderr=True)
            has_failure = True
        else:
            print_items(statuses, format_list_status, as_json)
            has_failure |= any(status.refused or status.outage for status in statuses)
    raise typer.Exit(1 if has_failure else 0)


@lists_app.command("show")
def show_lists(
    positional_lists: ListsArgument = None,
    lists: options.ListsOption = None,
    entry_id: Annotated[
        str | None, typer.Option("--entry", metavar="ID", help="Show all values of this entry.")
    ] = None,
    config_path: options.ConfigOption = None,
    as_json: JsonLinesOption = False,
) -> None:
    """Show each list's edition, size, age and history. If no list is configured, show all cached lists."""
    from wirescreen.cli.list_output import format_list_status, format_search_result, print_items

    settings = _load_list_settings(config_path, (positional_lists or []) + (lists or []))
    if entry_id:
        print_items(_find_entries_by_id(settings, entry_id), format_search_result, as_json)
        return
    statuses = [] if settings.lists else _read_cached_statuses(settings)
    if not statuses:
        list_manager = _open_list_manager(settings, settings.lists)
        statuses = list_manager.get_statuses()
    print_items(statuses, format_list_status, as_json)


@lists_app.command("search")
def search_lists(
    query_words: Annotated[list[str], typer.Argument(metavar="NAME", help="A name, an identifier or an entry id.")],
    lists: options.ListsOption = None,
    max_results: Annotated[int, typer.Option("--limit", min=1, help="The maximum number of entries to show.")] = 10,
    threshold: options.ThresholdOption = None,
    config_path: options.ConfigOption = None,
    as_json: JsonLinesOption = False,
) -> None:
    """List the entries that fuzzily match a name, followed by those that contain its words."""
    from wirescreen.cli.list_output import format_search_result, print_items
    from wirescreen.matching.matcher import Matcher
    from wirescreen.watchlists.entry_search import search_entries

    settings = _load_list_settings(config_path, lists, threshold)
    editions = _open_list_manager(settings, settings.lists).editions
    query = " ".join(query_words)
    matcher = Matcher.open(editions, Path(settings.cache_dir), settings.threshold)
    search_results = search_entries(editions, query, matcher.search(query, max_results), max_results)
    print_items(search_results, format_search_result, as_json)
    if not search_results:
        print_escaped("No entry found.", to_stderr=True)


@lists_app.command("diff")
def show_edition_diff(
    old_spec: Annotated[str, typer.Argument(metavar="OLD", help="A list or an edition hash.")],
    new_spec: Annotated[
        str | None, typer.Argument(metavar="NEW", help="If omitted, OLD is compared with its previous edition.")
    ] = None,
    config_path: options.ConfigOption = None,
    as_json: JsonLinesOption = False,
) -> None:
    """Show the entries that were added, changed and removed between two editions."""
    from wirescreen.cli.list_output import flatten_diff, format_difference, print_items
    from wirescreen.watchlists.edition_diff import diff_entries

    settings = _load_list_settings(config_path)
    list_managers = [_open_list_manager(settings, [list_spec]) for list_spec in (old_spec, new_spec) if list_spec]
    if any(len(list_manager.editions) > 1 for list_manager in list_managers):
        raise ConfigError("OLD or NEW is a directory that contains several lists; specify one file")
    new_edition = list_managers[-1].editions[0]
    new_label = f"{new_edition.name}@{new_edition.version}"
    list_manager = list_managers[0]
    old_edition = list_manager.editions[0] if new_spec else list_manager.find_previous_edition(new_edition)
    if old_edition is None:
        raise ConfigError(f"no edition before {new_label} is cached; specify both OLD and NEW")
    edition_diff = diff_entries(old_edition.read_entries(), new_edition.read_entries())
    print_items(flatten_diff(edition_diff), format_difference, as_json)
    print_escaped(
        f"{old_edition.name}@{old_edition.version} to {new_label}: {len(edition_diff.added):,} added, "
        f"{len(edition_diff.changed):,} changed, {len(edition_diff.removed):,} removed",
        to_stderr=as_json,
    )


@lists_app.command("accept")
def accept_edition(
    edition_hash: Annotated[str, typer.Argument(metavar="HASH", help="The edition hash from the refusal message.")],
    config_path: options.ConfigOption = None,
) -> None:
    """Apply a refused edition's removals, as after a mass delisting. Workers that share the cache then load it."""
    from wirescreen.watchlists.edition_cache import EditionCache

    edition_cache = EditionCache(Path(_load_list_settings(config_path).cache_dir))
    version = edition_hash.rpartition("@")[2].lower()  # NAME@HASH is accepted too
    edition = edition_cache.accept_edition(version, time.time())
    print_escaped(f"{edition.name}@{edition.version} is active, with {edition.entry_count:,} entries.")


@lists_app.command("test")
def run_list_test(
    positional_lists: ListsArgument = None,
    lists: options.ListsOption = None,
    innocents_path: Annotated[
        Path | None,
        typer.Option("--innocents", metavar="FILE", help="Names that should not match: one per line, or a CSV file."),
    ] = None,
    sample_size: Annotated[int, typer.Option("--sample", min=1, help="The number of names of each kind.")] = 200,
    seed: Annotated[int, typer.Option("--seed", help="The seed of the sample and its manipulations.")] = 0,
    max_examples: Annotated[int, typer.Option("--limit", min=0, help="The number of examples of each kind.")] = 3,
    threshold: options.ThresholdOption = None,
    config_path: options.ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object that includes all examples.")] = False,
) -> None:
    """Manipulate the listed names, and report the recall by kind. With --innocents, report false alerts too."""
    from msgspec import json

    from wirescreen.analysis.innocent_names import read_innocent_names
    from wirescreen.analysis.list_validation import format_validation_lines, validate_lists
    from wirescreen.screener import Screener

    settings = _load_list_settings(config_path, (positional_lists or []) + (lists or []), threshold)
    innocent_names = read_innocent_names(innocents_path) if innocents_path else []
    report = validate_lists(Screener(settings), sample_size=sample_size, seed=seed, innocent_names=innocent_names)
    if as_json:
        print(json.encode(report).decode())
    else:
        print_escaped_lines(format_validation_lines(report, max_examples))


def _find_entries_by_id(settings: Settings, entry_id: str) -> list[EntrySearchResult]:
    from wirescreen.watchlists.entry_search import EntrySearchResult

    search_results = [
        EntrySearchResult(edition.name, entry)
        for edition in _open_list_manager(settings, settings.lists).editions
        for entry in edition.read_entries()
        if entry.id == entry_id
    ]
    if not search_results:
        raise ConfigError(f"--entry: no entry has the id {entry_id}; find ids with `wirescreen lists search NAME`")
    return search_results


def _read_cached_statuses(settings: Settings) -> list[ListStatus]:
    from wirescreen.watchlists.edition_cache import EditionCache
    from wirescreen.watchlists.list_status import build_list_status

    edition_cache = EditionCache(Path(settings.cache_dir))
    statuses = [
        build_list_status(
            active_edition.name, active_edition, source_state, settings.refresh, edition_cache.get_error(source_key)
        )
        for source_key, source_state in edition_cache.read_source_states().items()
        if (active_edition := source_state.active_edition)
    ]
    return sorted(statuses, key=lambda status: status.name)


def _load_list_settings(
    config_path: Path | None, lists: list[str] | None = None, threshold: float | None = None
) -> Settings:
    from wirescreen.config.settings_loader import load_settings

    return load_settings(config_path, lists=lists, threshold=threshold)


def _open_list_manager(settings: Settings, list_specs: Sequence[str], *, force_update: bool = False) -> ListManager:
    from wirescreen.watchlists.list_manager import ListManager

    return ListManager(list_specs, settings.refresh, Path(settings.cache_dir), force_update=force_update)
