"""The reference pipeline: an efficient screener built from standard libraries. Arguments: BROKERS TOPIC.

A stock Faust agent consumes batches. NLTK's POS tagger and `pycrfsuite.Tagger`, each loaded once, tag the text. One
rapidfuzz `cdist` call compares the batch's party names with the listed names, whose words are sorted in advance. It
does less than the worker: it scans no text or address for listed names, and has no rules, state or transactions.
"""

import re
import sys
import tempfile
from pathlib import Path

import nltk
import numpy as np
import pycrfsuite
from nltk.tag import PerceptronTagger
from rapidfuzz import fuzz, process, utils

from benchmarks.baselines.stock_faust import EventBatch, run_faust_agent
from benchmarks.workload import SHARED_DATA_DIRECTORY, load_listed_entries
from wirescreen.training.generator.text_generator import generate_texts

_TOKEN_PATTERN = re.compile(r"\w+|[^\w\s]")
_SHAPE_TABLE = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10
)
_SHAPE_LENGTH = 6
_CONTEXT_RADIUS = 3  # tokens on each side
_MIN_SCORE = 85
_TRAINING_TEXT_COUNT = 1500
_TRAINING_ITERATIONS = 15


class ReferencePipeline:
    """Tags each payment's text, and matches the names of its debtor and creditor."""

    def __init__(self, model_directory: Path) -> None:
        nltk.data.path.insert(0, str(SHARED_DATA_DIRECTORY / "nltk_data"))
        self._tag_parts_of_speech = PerceptronTagger().tag  # the method that `nltk.pos_tag` calls
        model_path = model_directory / "crf"
        self._train_crf(model_path)
        self._crf = pycrfsuite.Tagger()
        self._crf.open(str(model_path))
        self._listed_names = sorted(
            {
                _sort_words(name)
                for entry in load_listed_entries()
                for name in (entry.name, *(alias.text for alias in entry.aliases if not alias.weak))
            }
        )

    def enrich_events(self, events: EventBatch) -> EventBatch:
        """Add `labels` and `matches` to each of `events`."""
        party_names = [_sort_words(event[role]["name"]) for event in events for role in ("debtor", "creditor")]
        scores = process.cdist(
            party_names, self._listed_names, scorer=fuzz.ratio, score_cutoff=_MIN_SCORE, dtype=np.uint8
        )
        best_columns = scores.argmax(axis=1)
        for index, event in enumerate(events):
            event["labels"] = self._crf.tag(self._extract_features(_TOKEN_PATTERN.findall(event["text"])))
            party_rows = (2 * index, 2 * index + 1)
            event["matches"] = [
                self._listed_names[best_columns[row]] for row in party_rows if scores[row, best_columns[row]]
            ]
        return events

    def _extract_features(self, words: list[str]) -> list[list[str]]:
        word_features = [
            (
                f"word={word.lower()}",
                f"pos={pos_tag}",
                f"shape={word[:_SHAPE_LENGTH].translate(_SHAPE_TABLE)}",
                f"title={word.istitle()}",
            )
            for word, pos_tag in self._tag_parts_of_speech(words)
        ]
        return [
            [
                f"{neighbour - index}:{feature}"
                for neighbour in range(max(index - _CONTEXT_RADIUS, 0), min(index + _CONTEXT_RADIUS + 1, len(words)))
                for feature in word_features[neighbour]
            ]
            for index in range(len(words))
        ]

    def _train_crf(self, model_path: Path) -> None:
        trainer = pycrfsuite.Trainer(params={"max_iterations": _TRAINING_ITERATIONS}, verbose=False)
        for text, spans in generate_texts(_TRAINING_TEXT_COUNT, seed=1):
            tokens = list(_TOKEN_PATTERN.finditer(text))
            labels = [
                next((span.type for span in spans if span.start <= token.start() < span.end), "O") for token in tokens
            ]
            trainer.append(self._extract_features([token[0] for token in tokens]), labels)
        trainer.train(str(model_path))


def _sort_words(name: str) -> str:
    return " ".join(sorted(utils.default_process(name).split()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        pipeline = ReferencePipeline(Path(directory))
    run_faust_agent(sys.argv[1], sys.argv[2], pipeline.enrich_events)
