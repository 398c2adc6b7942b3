"""`python -m wirescreen.training.matching DATA LIST`: fit the spelling model and the penalty weights, in a checkout.

DATA contains `variants.jsonl`, `innocents.jsonl`, `pairs.jsonl` and `word_pairs.jsonl`, whose ids refer to LIST.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import batched, chain
from pathlib import Path

from wirescreen.config.settings import Settings
from wirescreen.files.resources import get_packaged_model_path
from wirescreen.matching.matcher import Matcher
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.matching.scoring import fitted_weights
from wirescreen.matching.scoring.penalty_table import Penalty, PenaltyId
from wirescreen.matching.scoring.spelling_model import SPELLING_MODEL_FILE
from wirescreen.training.matching.labelled_names import (
    LabelledName,
    LabelledPair,
    TrainingQuery,
    generate_queries,
    is_held_out,
    read_json_lines,
)
from wirescreen.training.matching.near_misses import read_near_misses
from wirescreen.training.matching.spelling_trainer import NamePair, collect_word_pairs, train_spelling_model
from wirescreen.training.matching.weight_trainer import CandidateSet, build_candidate_set, find_candidates, fit_weights
from wirescreen.watchlists.entries import Entry
from wirescreen.watchlists.list_manager import ListManager

# The cost of an error on one query of each group. These set the balance of misses and false alerts at the threshold.
GROUP_WEIGHTS = {
    "variants": 2.4,
    "innocents": 4.0,
    "manipulations": 1.0,
    "contained": 3.0,
    "initials": 1.5,
    "texts": 1.0,
    "variants in text": 0.3,
    "innocents in text": 1.8,
    "initials in text": 1.0,
    "manipulations in text": 1.2,
    "matching pairs": 0.1,
    "other pairs": 0.1,
    "matching near misses": 10.0,
    "other near misses": 12.0,
}

_SEED = 0
_PAIRS_PER_LIST = 500
_FIRST_NON_ALPHABETIC_SCRIPT = "\u0530"  # Latin, Greek and Cyrillic come before it


def write_spelling_model(pairs: Sequence[LabelledPair]) -> None:
    """Train the spelling model on the `pairs` in alphabetic scripts, and replace the packaged one."""
    pairs = [pair for pair in pairs if max(pair.left + pair.right) < _FIRST_NON_ALPHABETIC_SCRIPT]
    left_words = get_reference_data().split_names([pair.left for pair in pairs]).group_by_field()
    right_words = get_reference_data().split_names([pair.right for pair in pairs]).group_by_field()
    labels = collect_word_pairs(map(NamePair, left_words, right_words, [pair.match for pair in pairs], strict=True))
    feature_weights = train_spelling_model(labels).feature_weights
    get_packaged_model_path(SPELLING_MODEL_FILE).write_text(json.dumps(feature_weights, indent=0) + "\n")


def find_pair_candidates(
    pairs: Sequence[LabelledPair], group: str, list_size: int
) -> Iterator[tuple[TrainingQuery, list[list[Penalty]]]]:
    """Compare each left name with its right name, which is an entry of a list of `list_size`."""
    for list_pairs in batched(pairs, list_size, strict=False):
        entries = [Entry(str(index), pair.right, pair.type) for index, pair in enumerate(list_pairs)]
        queries = [
            TrainingQuery(pair.left, [entry.id] * pair.match, f"{'matching' if pair.match else 'other'} {group}")
            for pair, entry in zip(list_pairs, entries, strict=True)
        ]
        yield from find_candidates(Matcher.from_entries({"pairs": entries}), queries, [entry.id for entry in entries])


def prepare_candidates(data_directory: Path, list_path: str) -> CandidateSet:
    """Train the spelling model, then score the training queries with it. No held-out party is used."""
    settings = Settings()
    entries = ListManager([list_path], settings.refresh, Path(settings.cache_dir)).editions[0].read_entries()
    rows = [
        row
        for name in ("variants", "innocents")
        for row in read_json_lines(data_directory / f"{name}.jsonl", LabelledName)
    ]
    # The queries are excluded from the pairs too, or the weights would overrate the spelling model.
    excluded_names = {row.query.casefold() for row in rows}
    excluded_names.update(
        name.casefold()
        for entry in entries
        if is_held_out(entry.id)
        for name in (entry.name, *(alias.text for alias in entry.aliases))
    )
    name_pairs = [
        pair
        for pair in read_json_lines(data_directory / "pairs.jsonl", LabelledPair)
        if excluded_names.isdisjoint((pair.left.casefold(), pair.right.casefold()))
    ]
    write_spelling_model(name_pairs + read_json_lines(data_directory / "word_pairs.jsonl", LabelledPair))
    training_entries = [entry for entry in entries if not is_held_out(entry.id)]
    queries = generate_queries([row for row in rows if not row.is_held_out], training_entries, _SEED)
    query_candidates = find_candidates(Matcher.from_entries({"list": entries}), queries)
    pair_candidates = find_pair_candidates(name_pairs[::2], "pairs", _PAIRS_PER_LIST)
    near_misses = [
        LabelledPair(pair.payment_name, pair.listed_name, pair.entry_type, pair.is_same_party)
        for pair in read_near_misses()
        if not pair.is_held_out
    ]
    near_miss_candidates = find_pair_candidates(near_misses, "near misses", list_size=1)
    return build_candidate_set(chain(query_candidates, pair_candidates, near_miss_candidates))


def write_weights(candidates: CandidateSet) -> None:
    """Fit the weights, print the training hit rates, and replace the module `fitted_weights`."""
    weights = fit_weights(candidates, GROUP_WEIGHTS)
    for group, hit_rate in candidates.compute_hit_rates(weights).items():
        print(f"{group}: {hit_rate:.2%} of {candidates.group_sizes[group]:,} training queries match")
    # The weights are source code, because the kernels compile them in and their cache is keyed by the sources.
    lines = [
        '"""Generated by `python -m wirescreen.training.matching`. Do not edit."""\n',
        "FITTED_WEIGHTS: dict[str, float] = {",
        *(f'    "{penalty_id.name}": {weights[penalty_id]},' for penalty_id in PenaltyId),
        "}\n",
    ]
    Path(fitted_weights.__file__).write_text("\n".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("list_path")
    arguments = parser.parse_args()
    write_weights(prepare_candidates(arguments.data_directory, arguments.list_path))


if __name__ == "__main__":
    main()
