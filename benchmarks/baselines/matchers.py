"""The baseline matchers: rapidfuzz's token sort ratio, and OpenSanctions' logic-v2."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from support.matching_sets import NameProbe, create_listed_name_probes
from wirescreen.text.tokenizer import split_folded_words
from wirescreen.training.matching.near_misses import NearMiss
from wirescreen.watchlists.entries import Entry

RAPIDFUZZ_THRESHOLD, LOGIC_V2_THRESHOLD = 0.85, 0.7

type EntryScores = dict[str, float]  # by entry id

_CANDIDATE_COUNT = 20
_CHUNK_SIZE = 500


class RapidfuzzBaseline:
    """A batched `cdist` over names whose words are sorted in advance."""

    def __init__(self, entries: list[Entry]) -> None:
        listed_names = create_listed_name_probes(entries)
        self._entry_ids = [name.expected_ids[0] for name in listed_names]
        self._sorted_names = _sort_name_words([name.query for name in listed_names])

    def compute_ratios(self, queries: Sequence[str], cutoff: float = 0) -> NDArray[np.uint8]:
        """Return the similarity, in percent, of each query (row) to each listed name (column)."""
        return process.cdist(
            _sort_name_words(queries), self._sorted_names, scorer=fuzz.ratio, dtype=np.uint8, score_cutoff=100 * cutoff
        )

    def find_nearest_entries(self, probes: Sequence[NameProbe]) -> Iterator[EntryScores]:
        """Yield, for each probe, the entries with the most similar names."""
        for chunk in batched(probes, _CHUNK_SIZE, strict=False):
            for ratios in self.compute_ratios([probe.query for probe in chunk]):
                best_indexes = np.argpartition(ratios, -_CANDIDATE_COUNT)[-_CANDIDATE_COUNT:]
                yield {self._entry_ids[i]: int(ratios[i]) / 100 for i in sorted(best_indexes, key=ratios.__getitem__)}


def score_probes_with_logic_v2(
    python_path: str, entries: list[Entry], probes: Sequence[NameProbe], nearest_entries: list[EntryScores]
) -> list[EntryScores]:
    """logic-v2 has no index here, so it scores the `nearest_entries` and the expected ones. Both favour it."""
    candidates = {
        entry.id: (entry.type, [name.query for name in create_listed_name_probes([entry])]) for entry in entries
    }
    id_lists = [sorted({*scores, *probe.expected_ids}) for probe, scores in zip(probes, nearest_entries, strict=True)]
    requests = [
        (probe.schema, probe.query, [candidates[entry_id] for entry_id in entry_ids])
        for probe, entry_ids in zip(probes, id_lists, strict=True)
    ]
    return [
        dict(zip(entry_ids, scores, strict=True))
        for entry_ids, scores in zip(id_lists, _run_logic_v2(python_path, requests), strict=True)
    ]


def predict_pairs_with_logic_v2(python_path: str, pairs: Sequence[NearMiss]) -> list[bool]:
    """Return whether logic-v2, given the party type, matches each pair."""
    requests = [(pair.entry_type, pair.payment_name, [(pair.entry_type, [pair.listed_name])]) for pair in pairs]
    return [score >= LOGIC_V2_THRESHOLD for (score,) in _run_logic_v2(python_path, requests)]


def _run_logic_v2(python_path: str, requests: Sequence[object]) -> list[list[float]]:
    command = [python_path, "-P", str(Path(__file__).with_name("logic_v2.py"))]
    request_lines = "\n".join(map(json.dumps, requests))
    result = subprocess.run(command, input=request_lines, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        sys.exit(
            f"logic-v2 exited with status {result.returncode}; check that {python_path} has nomenklatura installed"
        )
    return [json.loads(line) for line in result.stdout.splitlines()]


def _sort_name_words(names: Sequence[str]) -> list[str]:
    return [" ".join(sorted(name_words)) for name_words in split_folded_words(names)]
