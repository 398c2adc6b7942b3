"""Measures recall on listed names and the false alert rate on innocent names: `python -m benchmarks.matching`."""

import argparse
import json
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path
from statistics import fmean

from benchmarks.baselines.matchers import (
    LOGIC_V2_THRESHOLD,
    RAPIDFUZZ_THRESHOLD,
    EntryScores,
    RapidfuzzBaseline,
    predict_pairs_with_logic_v2,
    score_probes_with_logic_v2,
)
from benchmarks.matching_plot import OperatingPoint, RecallCurve, render_curves
from benchmarks.workload import SHARED_DATA_DIRECTORY
from support.matching_evaluation import compute_hit_rates, find_failed_cases, predict_same_party
from support.matching_sets import (
    NameProbe,
    create_contained_name_probes,
    create_listed_name_probes,
    load_ofac_entries,
    read_held_out_probes,
    read_probes,
)
from wirescreen import Screener
from wirescreen.analysis.name_manipulation import generate_manipulated_names
from wirescreen.matching.matcher import DEFAULT_THRESHOLD
from wirescreen.training.matching.labelled_names import is_held_out
from wirescreen.training.matching.near_misses import NearMiss, read_near_misses
from wirescreen.watchlists.entries import Entry

_THRESHOLDS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
_SET_NAMES = ("manipulated", "other_lists", "innocents", "in_text")


def _create_screener(data_directory: Path, threshold: float | None = None) -> Screener:
    return Screener(lists=[str(data_directory / "lists" / "ofac_sdn")], threshold=threshold)


def _print_real_name_results(data_directory: Path, entries: list[Entry]) -> None:
    screener = _create_screener(data_directory)
    variants, innocents = (read_held_out_probes(data_directory, set_name) for set_name in ("variants", "innocents"))
    texts = [json.loads(line)["text"] for line in (data_directory / "wire" / "dev.jsonl").read_bytes().splitlines()]
    innocents_in_text = [
        NameProbe(f"{text} {probe.query} REF 20418", "in text", []) for probe, text in zip(innocents, cycle(texts))
    ]
    manipulated_names = generate_manipulated_names(
        {"list": [entry for entry in entries if is_held_out(entry.id)]}, 100, 1
    )
    probe_sets = {
        "other publishers' spellings": variants,
        "the same, organisations": [probe for probe in variants if probe.kind.startswith("organisation")],
        "real innocent names": innocents,
        "the same, in text": innocents_in_text,
        "listed names beside other words": create_contained_name_probes(entries),
        "manipulations": [
            NameProbe(name.text, "listed", [name.entry_id]) for name in manipulated_names if name.field == "name"
        ],
    }
    for set_name, probes in probe_sets.items():
        print(f"held out: {set_name} ({len(probes):,})")
        for group, rate in compute_hit_rates(screener, probes, in_text=probes is innocents_in_text).items():
            print(f"  {group:28}{rate:8.2%}")


def _print_set_results(data_directory: Path, entries: list[Entry]) -> None:
    screener = _create_screener(data_directory)
    probe_sets = {"every listed name": create_listed_name_probes(entries)}
    probe_sets |= {set_name: read_probes(data_directory, set_name) for set_name in _SET_NAMES}
    for set_name, probes in probe_sets.items():
        print(f"{set_name} ({len(probes):,})")
        for group, rate in compute_hit_rates(screener, probes, in_text=set_name == "in_text").items():
            if set_name != "in_text" or group in ("listed", "innocent"):
                print(f"  {group:24}{rate:8.2%}")
    print("cases that fail:", "; ".join(find_failed_cases(screener, data_directory)) or "none")
    lines = (data_directory / "wire" / "dev.jsonl").read_text("utf-8").splitlines()
    results = screener.screen_batch({"text": json.loads(line)["text"]} for line in lines)
    print(f"real texts that alert: {sum(result.decision != 'clear' for result in results)} of {len(lines)}")


def _print_near_miss_results(matcher_name: str, pairs: Sequence[NearMiss], predictions: Iterable[bool]) -> None:
    all_outcomes = list(zip(pairs, predictions, strict=True))
    held_out_outcomes = [(pair, is_match) for pair, is_match in all_outcomes if pair.is_held_out]
    for subset_name, outcomes in (("all", all_outcomes), ("held out", held_out_outcomes)):
        accuracy = fmean(is_match == pair.is_same_party for pair, is_match in outcomes)
        recall = fmean(is_match for pair, is_match in outcomes if pair.is_same_party)
        false_alert_rate = fmean(is_match for pair, is_match in outcomes if not pair.is_same_party)
        print(
            f"near misses, {subset_name} ({len(outcomes)}), {matcher_name}: "
            f"{accuracy:.1%} accuracy, {recall:.1%} recall, {false_alert_rate:.1%} false alerts"
        )


def _compute_baseline_curve(
    probes: Sequence[NameProbe], scores: Sequence[EntryScores], default_threshold: float
) -> RecallCurve:
    def compute_hit_rate(threshold: float, *, is_listed: bool) -> float:
        return fmean(
            probe.is_hit([entry_id for entry_id, score in entry_scores.items() if score >= threshold])
            for probe, entry_scores in zip(probes, scores, strict=True)
            if bool(probe.expected_ids) == is_listed
        )

    points = [
        OperatingPoint(
            threshold, compute_hit_rate(threshold, is_listed=False), compute_hit_rate(threshold, is_listed=True)
        )
        for threshold in _THRESHOLDS
    ]
    return RecallCurve(points, default_threshold)


def _write_plot(data_directory: Path, entries: list[Entry], logic_v2_python: str | None, output_path: Path) -> None:
    probes = read_held_out_probes(data_directory, "variants") + read_held_out_probes(data_directory, "innocents")
    points = []
    for threshold in _THRESHOLDS:
        rates = compute_hit_rates(_create_screener(data_directory, threshold), probes)
        points.append(OperatingPoint(threshold, rates["innocent"], rates["listed"]))
    curves = {"wirescreen": RecallCurve(points, DEFAULT_THRESHOLD)}
    nearest_entries = list(RapidfuzzBaseline(entries).find_nearest_entries(probes))
    if logic_v2_python:
        scores = score_probes_with_logic_v2(logic_v2_python, entries, probes, nearest_entries)
        curves["logic-v2"] = _compute_baseline_curve(probes, scores, LOGIC_V2_THRESHOLD)
    curves["rapidfuzz"] = _compute_baseline_curve(probes, nearest_entries, RAPIDFUZZ_THRESHOLD)
    for matcher_name, curve in curves.items():
        for point in curve.points:
            print(
                f"{matcher_name} at {point.threshold}: "
                f"{point.recall:.1%} recall, {point.false_alert_rate:.2%} false alerts"
            )
    output_path.write_text(render_curves(curves))


def main() -> None:
    """Print the accuracy tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, default=SHARED_DATA_DIRECTORY, help="the directory that contains names/, lists/ and wire/"
    )
    parser.add_argument("--logic-v2", metavar="PYTHON", help="an interpreter with nomenklatura installed")
    parser.add_argument("--plot", type=Path, metavar="SVG", help="plot recall against the false alert rate")
    options = parser.parse_args()
    entries, pairs = load_ofac_entries(options.data), read_near_misses()
    _print_real_name_results(options.data, entries)
    _print_set_results(options.data, entries)
    _print_near_miss_results("wirescreen", pairs, map(predict_same_party, pairs))
    if options.logic_v2:
        _print_near_miss_results("logic-v2", pairs, predict_pairs_with_logic_v2(options.logic_v2, pairs))
    if options.plot:
        _write_plot(options.data, entries, options.logic_v2, options.plot)


if __name__ == "__main__":
    main()
