"""The labelled names on which the matcher is evaluated."""

import json
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from wirescreen.config.settings import Settings
from wirescreen.training.matching.labelled_names import LabelledName, is_held_out, read_json_lines
from wirescreen.watchlists.entries import Entry
from wirescreen.watchlists.list_manager import ListManager


class NameProbe(NamedTuple):
    """A name or a text to screen. It is innocent if `expected_ids` is empty."""

    query: str
    kind: str
    expected_ids: list[str]
    schema: str = ""  # the party type, which only logic-v2 receives

    def is_hit(self, matched_ids: list[str]) -> bool:
        """Return whether a listed name matched an expected entry, or an innocent name matched any entry."""
        return bool(set(matched_ids) & set(self.expected_ids) if self.expected_ids else matched_ids)


def read_probes(data_directory: Path, set_name: str) -> list[NameProbe]:
    """Read the set `set_name` from `data_directory/names`."""
    rows = map(json.loads, (data_directory / "names" / f"{set_name}.jsonl").read_text("utf-8").splitlines())
    return [
        NameProbe(row.get("query") or row["text"], row["kind"], row["expected"], row.get("schema", "")) for row in rows
    ]


def load_ofac_entries(data_directory: Path) -> list[Entry]:
    """Load the list that the sets refer to."""
    settings = Settings()
    list_manager = ListManager([str(data_directory / "lists" / "ofac_sdn")], settings.refresh, Path(settings.cache_dir))
    return list_manager.editions[0].read_entries()


def create_listed_name_probes(entries: list[Entry]) -> list[NameProbe]:
    """Return a probe for every primary name and strong alias."""
    return [
        NameProbe(name, "listed", [entry.id])
        for entry in entries
        for name in (entry.name, *(alias.text for alias in entry.aliases if not alias.weak))
    ]


def read_held_out_probes(data_directory: Path, set_name: str) -> list[NameProbe]:
    """Read the parties of `data_directory/real_names/set_name` that the score is not fitted on, except namesakes."""
    rows = read_json_lines(data_directory / "real_names" / f"{set_name}.jsonl", LabelledName)
    return [NameProbe(row.query, row.kind, row.expected) for row in rows if row.is_held_out and not row.namesake]


def create_contained_name_probes(entries: list[Entry]) -> list[NameProbe]:
    """Return each held-out primary name beside other words, as name fields contain them."""
    templates = cycle(("{} USD ACCOUNT", "MESSRS {}", "HOLLIS FREIGHT LTD c/o {}", "123456 {}", "{} CARGO DEPT"))
    held_out_entries = (entry for entry in entries if is_held_out(entry.id))
    return [
        NameProbe(template.format(entry.name), template, [entry.id])
        for entry, template in zip(held_out_entries, templates, strict=False)
    ]
