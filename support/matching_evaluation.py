"""Measures the matcher's accuracy on the sets of `matching_sets`."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from pathlib import Path
from statistics import fmean

from support.matching_sets import NameProbe
from wirescreen import Screener
from wirescreen.matching.matcher import DEFAULT_THRESHOLD, Matcher
from wirescreen.training.matching.near_misses import NearMiss
from wirescreen.watchlists.entries import Entry

_BATCH_SIZE = 1000


def compute_hit_rates(screener: Screener, probes: Sequence[NameProbe], *, in_text: bool = False) -> dict[str, float]:
    """Return the hit rate of each probe kind, and of the groups `listed` and `innocent`."""
    hits_by_group = defaultdict(list)
    for probe_batch in batched(probes, _BATCH_SIZE, strict=False):
        payments = [{"text": probe.query} if in_text else {"creditor": {"name": probe.query}} for probe in probe_batch]
        for probe, result in zip(probe_batch, screener.screen_batch(payments), strict=True):
            for group in {probe.kind, "listed" if probe.expected_ids else "innocent"}:
                hits_by_group[group].append(probe.is_hit([match.entry_id for match in result.matches]))
    return {group: fmean(hits) for group, hits in sorted(hits_by_group.items())}


def find_failed_cases(screener: Screener, data_directory: Path) -> list[str]:
    """Return the names of the payments in `names/cases.jsonl` that get the wrong decision or entry."""
    failed_cases = []
    for case in map(json.loads, (data_directory / "names" / "cases.jsonl").read_text("utf-8").splitlines()):
        result = screener.screen(case["payment"])
        has_expected_entry = not case["entries"] or any(match.entry_id in case["entries"] for match in result.matches)
        if (result.decision == "clear") != (case["expect"] == "clear") or not has_expected_entry:
            failed_cases.append(case["case"])
    return failed_cases


def predict_same_party(pair: NearMiss) -> bool:
    """Return whether `pair.payment_name` matches a list that contains only `pair.listed_name`."""
    matcher = Matcher.from_entries({"pair": [Entry("1", pair.listed_name, pair.entry_type)]})
    return any(match.score >= DEFAULT_THRESHOLD for match in matcher.search(pair.payment_name, 1))
