"""Measures matching CPU time against rapidfuzz, and with a very large list: `python -m benchmarks.matching_speed`."""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.baselines.matchers import RAPIDFUZZ_THRESHOLD, RapidfuzzBaseline
from benchmarks.workload import LISTS, SHARED, Workload
from support.matching_sets import load_ofac_entries, read_probes
from wirescreen import Party, Payment, Screener
from wirescreen.events import Record, Source
from wirescreen.matching.matcher import Matcher
from wirescreen.text.field_batch import Batch
from wirescreen.text.tokenizer import words
from wirescreen.watchlists.entries import Entry

_BATCH_SIZE = 1000
_PAYMENT_COUNT = 10_000
_MIN_COMMON_WORD_COUNT = 10


def _measure_microseconds[T](process_batch: Callable[[Sequence[T]], object], items: Sequence[T]) -> float:
    """Return the CPU time per item over the second half of `items`. The first half is a warm-up."""
    warm_up_count = len(items) // 2
    for phase_items in (items[:warm_up_count], items[warm_up_count:]):
        start_time = time.process_time()
        for start in range(0, len(phase_items), _BATCH_SIZE):
            process_batch(phase_items[start : start + _BATCH_SIZE])
    return (time.process_time() - start_time) / (len(items) - warm_up_count) * 1e6


def _match_payments(matcher: Matcher, payments: Sequence[Payment]) -> None:
    no_annotations = [[]] * len(payments)
    records = [Record(payment, Source(index=0, count=1)) for payment in payments]
    matcher.match(Batch(records), no_annotations, no_annotations)


def _compare_with_rapidfuzz(entries: list[Entry], payments: Sequence[dict[str, Any]]) -> None:
    matcher, baseline = Matcher.from_entries({"ofac-sdn": entries}), RapidfuzzBaseline(entries)
    name_sets = {
        "a workload's name": [payment["creditor"]["name"] for payment in payments],
        "an innocent name": [probe.query for probe in read_probes(SHARED, "innocents")],
    }
    for label, names in name_sets.items():
        unique_names = list(dict.fromkeys(names))
        matcher_time = _measure_microseconds(
            lambda chunk: _match_payments(matcher, [Payment(creditor=Party(name)) for name in chunk]), unique_names
        )
        baseline_time = _measure_microseconds(
            lambda chunk: baseline.compute_ratios(chunk, RAPIDFUZZ_THRESHOLD), unique_names
        )
        print(
            f"{label}: {matcher_time:.1f} µs, "
            f"rapidfuzz cdist {baseline_time:.0f} µs, ratio {matcher_time / baseline_time:.3f}"
        )
    word_counts = Counter(word for name_words in words([entry.name for entry in entries]) for word in name_words)
    common_words, rng = [word for word, _ in word_counts.most_common(100)], random.Random(1)
    long_payments = [Payment(text=" ".join(rng.choices(common_words, k=2500))[:10_000]) for _ in range(4)]
    long_text_time = _measure_microseconds(lambda chunk: _match_payments(matcher, chunk), long_payments)
    print(f"10,000 characters of the list's commonest words: {long_text_time / 1000:.0f} ms")


def _write_large_list(entries: list[Entry], name_count: int, output_path: Path) -> None:
    """Write names like OFAC's: each keeps its common words, and each rare word is spliced from two others."""
    rng = random.Random(1)
    word_counts = Counter(word for entry in entries for word in entry.name.split())
    rare_words = [
        word
        for word, count in word_counts.items()
        if count < _MIN_COMMON_WORD_COUNT and len(word) > 4 and word.isalpha()
    ]

    def is_replaceable(word: str) -> bool:
        return word_counts[word] < _MIN_COMMON_WORD_COUNT and len(word) > 3

    def synthesise_word(word: str) -> str:
        if not is_replaceable(word):
            return word
        prefix = rng.choice(rare_words)[: rng.randint(3, 5)]
        suffix = rng.choice(rare_words)[-rng.randint(3, 5) :]
        return prefix + suffix + ("," if word.endswith(",") else "")

    with output_path.open("w", newline="", encoding="utf-8") as output_file:
        writer = csv.writer(output_file)
        writer.writerow(["id", "name", "type"])
        templates = [entry for entry in entries if any(map(is_replaceable, entry.name.split()))]
        for entry_id, entry in enumerate(rng.choices(templates, k=name_count)):
            writer.writerow([entry_id, " ".join(map(synthesise_word, entry.name.split())).upper(), entry.type])


def _measure_startup_and_screening(directory: Path, lists: list[str]) -> None:
    """Run this in a new process, so that the start-up time and the memory are those of a restart."""
    screener = Screener(lists=lists, cache_dir=directory)
    payments = json.loads((directory / "payments.json").read_text())
    screener.screen(payments[0])
    startup_seconds = time.process_time()
    payment_time = _measure_microseconds(screener.screen_batch, payments)
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"ready after {startup_seconds:.1f} s of CPU, {payment_time:.0f} µs per payment, {peak_megabytes:.0f} MB peak"
    )


def _compare_list_sizes(entries: list[Entry], payments: Sequence[dict[str, Any]], name_count: int) -> None:
    with TemporaryDirectory() as directory:
        large_list_path = Path(directory, "large.csv")
        _write_large_list(entries, name_count, large_list_path)
        Path(directory, "payments.json").write_text(json.dumps(payments))
        for label, list_source in (("OFAC", LISTS[0]), (f"{name_count:,} names", str(large_list_path))):
            for phase in ("first start", "restart"):
                print(f"{label}, {phase}: ", end="", flush=True)
                subprocess.run([sys.executable, "-m", __spec__.name, "--measure", directory, list_source], check=True)


def main() -> None:
    """Print the measurements."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=500_000, metavar="NAMES", help="the large list's size; 0 skips it")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        _measure_startup_and_screening(Path(options.measure[0]), options.measure[1:])
        return
    entries, payments = load_ofac_entries(SHARED), Workload(7).payments(_PAYMENT_COUNT)
    _compare_with_rapidfuzz(entries, payments)
    if options.large:
        _compare_list_sizes(entries, payments, options.large)


if __name__ == "__main__":
    main()
