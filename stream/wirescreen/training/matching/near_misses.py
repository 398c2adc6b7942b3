"""The project's own model-labelled pairs of similar names: siblings, generations, numbered companies and the like."""

import csv
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from wirescreen.events import EntryType

_NEAR_MISSES_PATH = Path(__file__).parents[1] / "data" / "matching" / "near_misses.tsv"


class NearMiss(NamedTuple):
    """Two similar names, labelled by whether they denote the same party."""

    is_same_party: bool
    entry_type: EntryType
    kind: str
    payment_name: str
    listed_name: str

    @property
    def is_held_out(self) -> bool:
        """Whether the pair is in the third that is excluded from fitting."""
        return zlib.crc32(self.payment_name.encode()) % 3 == 0


def read_near_misses() -> list[NearMiss]:
    """Read the project's own set of difficult pairs."""
    lines = _NEAR_MISSES_PATH.read_text("utf-8").splitlines()
    rows = csv.reader(lines[1:], delimiter="\t", quoting=csv.QUOTE_NONE)
    return msgspec.convert([(label == "yes", *values) for label, *values in rows], list[NearMiss])
