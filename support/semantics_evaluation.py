"""Test sets and metrics for the relation, purpose and sentiment models."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from wirescreen.events import Payment, Record, Source
from wirescreen.text.field_batch import FieldBatch
from wirescreen.training.generator.labelled_text import parse_bracketed_text
from wirescreen.training.semantics.default_models import DEFAULT_RELATION_NAMES
from wirescreen.training.semantics.relation_trainer import build_relation_corpus

SEMANTICS_DATA_DIRECTORY = Path(__file__).parents[1] / "tests" / "data" / "meaning"
PARTY_TYPES = ("PER", "ORG")


class ClassifiedText(NamedTuple):
    text: str
    expected_label: str
    predicted_label: str


def build_payment_batch(payments):
    return FieldBatch([Record(payment, Source(index=0, count=1)) for payment in payments])


def load_relation_cases(file_suffix=""):
    """Return the labelled texts, and each relation's expected links.

    A link is (text index, start of the subject or None for the payer, start of the object).
    """
    texts, links_by_relation = [], defaultdict(set)
    lines = (SEMANTICS_DATA_DIRECTORY / f"relations{file_suffix}.tsv").read_text("utf-8").splitlines()
    for text_index, line in enumerate(lines):
        annotated_text, *link_columns = line.split("\t")
        labelled_text = parse_bracketed_text(annotated_text.replace("\\n", "\n"))
        texts.append(labelled_text)
        starts_by_entity_index = {str(index): span.start for index, span in enumerate(labelled_text.entities)}
        for relation_name, link_column in zip(DEFAULT_RELATION_NAMES, link_columns, strict=True):
            for link in link_column.split():
                links_by_relation[relation_name].add((text_index, *map(starts_by_entity_index.get, link.split(">"))))
    return texts, links_by_relation


def predict_links(analyzer, texts, relation_name):
    """Return the links that `analyzer` extracts between the labelled entities of `texts`."""
    return {
        (text_index, relation.subject.start if relation.subject.text else None, relation.object.start)
        for text_index, relations in enumerate(analyzer.extract_relations(*build_relation_corpus(texts)))
        for relation in relations
        if relation.type == relation_name
    }


def predict_baseline_links(texts, relation_name):
    """Link each location to the nearest party, or each party to the previous party or else the payer."""
    links = set()
    for text_index, labelled_text in enumerate(texts):
        parties = [span for span in labelled_text.entities if span.type in PARTY_TYPES]
        if relation_name == "on_behalf_of":
            starts = [span.start for span in parties]
            links |= {(text_index, *pair) for pair in zip([None, *starts], starts, strict=False)}
        elif parties:
            for location in (span for span in labelled_text.entities if span.type == "LOC"):
                nearest = min(parties, key=lambda party: max(party.start - location.end, location.start - party.end))
                links.add((text_index, nearest.start, location.start))
    return links


def compute_precision_recall(predicted, expected):
    true_positive_count = len(predicted & expected)
    return true_positive_count / max(1, len(predicted)), true_positive_count / len(expected)


def classify_test_texts(analyzer, task, file_suffix=""):
    """Classify the test texts of `task`. An abstention counts as `none` or `neutral`."""
    cases = []
    for line in (SEMANTICS_DATA_DIRECTORY / f"{task}s{file_suffix}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            expected_label = line.strip("[]")
        else:
            cases.append((line, expected_label))
    purposes = analyzer.classify_purposes(build_payment_batch(Payment(text=text) for text, _ in cases))
    if task == "purpose":
        predicted_labels = [purpose.label or "none" for purpose in purposes]
    else:
        predicted_labels = [purpose.sentiment or "neutral" for purpose in purposes]
    return [ClassifiedText(*case, label) for case, label in zip(cases, predicted_labels, strict=True)]


def compute_macro_f1(cases):
    f1_scores = []
    for label in {case.expected_label for case in cases}:
        true_positive_count = sum(case.expected_label == case.predicted_label == label for case in cases)
        expected_count = sum(case.expected_label == label for case in cases)
        predicted_count = sum(case.predicted_label == label for case in cases)
        f1_scores.append(2 * true_positive_count / (expected_count + predicted_count))
    return sum(f1_scores) / len(f1_scores)
