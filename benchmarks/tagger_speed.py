"""Compares the CPU time of the tagger and of spaCy in one run: `python -m benchmarks.tagger_speed`.

All texts are distinct, and the tagger starts with an empty cache. Its time includes tokenising and creating the
entities. The identifier patterns, whose matches it uses as features, are timed separately.
"""

from collections.abc import Callable, Sequence
from itertools import batched
from time import process_time

import spacy

from wirescreen.extract.identifiers.finder import IdentifierFinder
from wirescreen.extract.tagger.external_extractor import load_external_extractor
from wirescreen.extract.tagger.tagger import EntityTagger
from wirescreen.text.field_batch import FieldBatch
from wirescreen.training.generator.text_generator import generate_texts
from wirescreen.training.tagger.example_batch import TaggerExample, build_example_batch

TEXT_COUNT = 20_000
SPACY_TEXT_COUNT = 2_000
BATCH_SIZE = 256


def measure_microseconds_per_text[BatchT](
    process_batch: Callable[[BatchT], object], batches: Sequence[BatchT], text_count: int
) -> float:
    start_time = process_time()
    for batch in batches:
        process_batch(batch)
    return (process_time() - start_time) / text_count * 1e6


def main() -> None:
    texts = list(dict.fromkeys(text for text, _ in generate_texts(TEXT_COUNT, seed=99)))
    examples = [TaggerExample(text, []) for text in texts]
    batches = [build_example_batch(chunk) for chunk in batched(examples, BATCH_SIZE, strict=False)]
    finder = IdentifierFinder()
    warm_up_tagger, tagger = EntityTagger.load(), EntityTagger.load()
    warm_up_tagger.tag_batch(batches[0], finder.find_identifiers(batches[0]))  # loads the kernels
    tagger_inputs = [(batch.records, finder.find_identifiers(batch)) for batch in batches]

    def tag_records(tagger_input: tuple) -> None:
        records, identifiers = tagger_input
        tagger.tag_batch(FieldBatch(records), identifiers)

    tagger_microseconds = measure_microseconds_per_text(tag_records, tagger_inputs, len(texts))
    identifier_microseconds = measure_microseconds_per_text(finder.find_identifiers, batches, len(texts))
    token_count = sum(len(batch.tokens.rows) for batch in batches)
    print(f"{len(texts):,} texts of {token_count / len(texts):.1f} tokens")
    print(f"wirescreen: {tagger_microseconds:.1f} µs per text, and {identifier_microseconds:.1f} µs for identifiers")

    spacy_pipeline = spacy.load("en_core_web_sm")
    baselines = {
        "en_core_web_sm": lambda batch_texts: list(spacy_pipeline.pipe(batch_texts)),
        "entity recognition only": load_external_extractor(["spacy"]),
    }
    for baseline_name, tag_texts in baselines.items():
        tag_texts(texts[-BATCH_SIZE:])  # warm-up
        microseconds = measure_microseconds_per_text(tag_texts, [texts[:SPACY_TEXT_COUNT]], SPACY_TEXT_COUNT)
        time_ratio = microseconds / tagger_microseconds
        print(f"spaCy, {baseline_name}: {microseconds:,.0f} µs per text, {time_ratio:.0f} times as much")


if __name__ == "__main__":
    main()
