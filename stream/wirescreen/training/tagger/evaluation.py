"""Exact-span precision, recall and F1, computed as conlleval does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wirescreen.extract.tagger.external_extractor import EntitySpan
from wirescreen.extract.tagger.inference import NAMED_ENTITY_TYPES
from wirescreen.training.tagger.example_batch import TaggerExample

ALL_TYPES_KEY = "all"


class SpanScore(NamedTuple):
    """Span counts. The field names are keys in the output of `wirescreen evaluate --json`."""

    labelled: int
    found: int  # predicted spans
    correct: int

    @property
    def precision(self) -> float:
        """The share of predicted spans that are correct."""
        return self.correct / max(self.found, 1)

    @property
    def recall(self) -> float:
        """The share of labelled spans that are predicted."""
        return self.correct / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.correct / max(self.labelled + self.found, 1)


class EvaluationReport(NamedTuple):
    """A tagger's scores. The field names are keys in the output of `wirescreen evaluate --json`."""

    scores: dict[str, SpanScore]  # by entity type, and in total under ALL_TYPES_KEY
    empty_texts: int  # the number of texts with no labelled entity
    empty_texts_tagged: int  # the number of those with a predicted entity


class MistaggedExample(NamedTuple):
    """An example with its false negatives (`missed`) and false positives (`spurious`)."""

    example: TaggerExample
    missed: list[EntitySpan]
    spurious: list[EntitySpan]


def evaluate_predictions(
    examples: Sequence[TaggerExample], predictions: Sequence[Sequence[EntitySpan]]
) -> EvaluationReport:
    """Score `predictions`, which has one list of spans per example."""
    labelled_spans = {(index, *span) for index, example in enumerate(examples) for span in example.entities}
    predicted_spans = {(index, *span) for index, spans in enumerate(predictions) for span in spans}
    span_sets = (labelled_spans, predicted_spans, labelled_spans & predicted_spans)
    scores = {}
    for entity_type in NAMED_ENTITY_TYPES:
        span_counts = [sum(span_type == entity_type for *_, span_type in span_set) for span_set in span_sets]
        scores[entity_type] = SpanScore(*span_counts)
    scores[ALL_TYPES_KEY] = SpanScore(*map(len, span_sets))
    empty_text_predictions = [
        spans for example, spans in zip(examples, predictions, strict=True) if not example.entities
    ]
    return EvaluationReport(scores, len(empty_text_predictions), sum(map(bool, empty_text_predictions)))


def find_mistagged_examples(
    examples: Sequence[TaggerExample], predictions: Sequence[Sequence[EntitySpan]]
) -> Iterator[MistaggedExample]:
    """Yield the examples whose predicted spans differ from their labelled spans."""
    for example, spans in zip(examples, predictions, strict=True):
        labelled_spans, predicted_spans = set(example.entities), set(spans)
        if labelled_spans != predicted_spans:
            yield MistaggedExample(
                example,
                missed=sorted(labelled_spans - predicted_spans),
                spurious=sorted(predicted_spans - labelled_spans),
            )
