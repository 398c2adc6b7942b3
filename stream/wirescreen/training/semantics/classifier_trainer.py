"""Trains a purpose or sentiment classifier from labelled texts."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wirescreen.errors import ConfigError
from wirescreen.extract.semantics.model_file import ModelLabel, SemanticModel, SemanticTask
from wirescreen.extract.semantics.naive_bayes import DocumentFeatures, count_features
from wirescreen.extract.semantics.semantic_words import load_semantic_word_lists
from wirescreen.extract.semantics.text_classifier import compute_document_features
from wirescreen.files.csv_reader import normalize_heading, read_rows
from wirescreen.text.phrase_matcher import build_phrase_table, find_phrases
from wirescreen.text.tokenizer import tokenize
from wirescreen.training.generator.text_generator import generate_texts

TRAINING_DATA_DIRECTORY = Path(__file__).parents[1] / "data" / "meaning"
DEFAULT_THRESHOLD = 0.6
_ABUSIVE_LABEL = "abusive"
_NEUTRAL_LABEL = "neutral"
# `abusive` raises an alert, and the weights below make the model overconfident.
_MIN_THRESHOLDS_WITH_DEFAULT_EXAMPLES = {_ABUSIVE_LABEL: 0.9999}

# A default phrase represents many payments. With a weight of 1, it would count no more than the smoothing does.
PHRASE_WEIGHT = 1000.0
_DECISIVE_PHRASE_WEIGHT = 4 * PHRASE_WEIGHT
# One insult is sufficient to flag a text, whereas a threat needs several of its n-grams.
_INSULT_WEIGHT = 1000 * PHRASE_WEIGHT
_THREAT_WEIGHT = PHRASE_WEIGHT / 20
# Neutral text dominates the counts of every label, so ordinary words around an insult favour no label.
_NEUTRAL_TEXT_COUNT = 6000
_NEUTRAL_TEXT_WEIGHT = 1000 * PHRASE_WEIGHT
_NEUTRAL_SHARE_IN_OTHER_LABELS = 0.1

_MIN_LABELS = 2
_MAX_LABELS = 200


class ClassifierExample(NamedTuple):
    """A labelled text. `weight` is the number of payments that it represents."""

    text: str
    label: str
    weight: float = 1.0
    code: str | None = None
    is_idiom: bool = False  # its individual words do not indicate the label, as in `rainy day`


def read_classifier_examples(path: Path, task: SemanticTask, weight: float = 1.0) -> list[ClassifierExample]:
    """Read a CSV file with the columns `text`, `label` (or the name of `task`) and, optionally, `code`."""
    examples = []
    for line_number, row in read_rows(path, ("text", "label", task, "code")):
        label_column = "label" if "label" in row else task
        if "text" not in row or label_column not in row:
            missing_column = "label" if "text" in row else "text"
            raise ConfigError(f"{path}: no `{missing_column}` column; expected `text` and `label`")
        if not row["text"] or not (label := normalize_heading(row[label_column])):
            raise ConfigError(f"{path}: line {line_number}: `text` and `label` must not be empty")
        examples.append(ClassifierExample(row["text"], label, weight, row.get("code", "").upper() or None))
    if not examples:
        raise ConfigError(f"{path}: no rows after the header")
    return examples


def load_default_examples(task: SemanticTask) -> list[ClassifierExample]:
    """Return the training examples of the default model for `task`."""
    phrases_by_purpose = _load_phrases("purposes")
    phrase_weights = dict.fromkeys(phrases_by_purpose.pop("decisive"), _DECISIVE_PHRASE_WEIGHT)
    if task == "purpose":
        return [
            ClassifierExample(phrase, label, phrase_weights.get(phrase, PHRASE_WEIGHT), is_idiom=True)
            for label, phrases in phrases_by_purpose.items()
            for phrase in phrases
        ]
    return _build_sentiment_examples(purpose_phrases=set(chain(*phrases_by_purpose.values())))


def _build_sentiment_examples(purpose_phrases: set[str]) -> list[ClassifierExample]:
    phrases_by_label = _load_phrases("sentiments")
    insults = phrases_by_label.pop("insults")
    threats = phrases_by_label[_ABUSIVE_LABEL]
    labelled_phrases = {*insults, *chain(*phrases_by_label.values())}
    # A single word of a threat is neutral.
    threat_words = {word for threat in threats for word in threat.split()}
    phrases_by_label[_NEUTRAL_LABEL] += sorted((threat_words | purpose_phrases) - labelled_phrases)
    neutral_texts = _generate_neutral_texts([*phrases_by_label["positive"], *phrases_by_label["negative"]])

    examples = [ClassifierExample(insult, _ABUSIVE_LABEL, _INSULT_WEIGHT, is_idiom=True) for insult in insults]
    examples += [ClassifierExample(threat, _ABUSIVE_LABEL, _THREAT_WEIGHT) for threat in threats]
    for label, phrases in phrases_by_label.items():
        if label != _ABUSIVE_LABEL:
            examples += [ClassifierExample(phrase, label, PHRASE_WEIGHT) for phrase in phrases]
    examples += [ClassifierExample(text, _NEUTRAL_LABEL, _NEUTRAL_TEXT_WEIGHT) for text in neutral_texts]
    # Thanks and threats occur among ordinary words, and `RENT JUNE` must not outweigh them.
    return examples + [
        ClassifierExample(example.text, label, example.weight * _NEUTRAL_SHARE_IN_OTHER_LABELS)
        for example in examples
        if example.label == _NEUTRAL_LABEL
        for label in phrases_by_label
        if label != _NEUTRAL_LABEL
    ]


def _generate_neutral_texts(excluded_phrases: list[str]) -> list[str]:
    """Generate wire texts, and drop those that contain any of `excluded_phrases`."""
    texts = [labelled_text.text for labelled_text in generate_texts(_NEUTRAL_TEXT_COUNT, seed=0)]
    tokens = tokenize(texts)
    phrase_matches = find_phrases(build_phrase_table(excluded_phrases), tokens)
    excluded_indexes = {tokens.rows["text_index"].item(start_index) for start_index, _, _ in phrase_matches}
    return [text for text_index, text in enumerate(texts) if text_index not in excluded_indexes]


def _load_phrases(file_stem: str) -> dict[str, list[str]]:
    """Return the comma-separated phrases of each label, with every `a|b` alternative expanded."""
    phrase_lists = tomllib.loads((TRAINING_DATA_DIRECTORY / f"{file_stem}.toml").read_text("utf-8"))
    return {
        label: [
            " ".join(phrase_words)
            for phrase in phrase_list.split(",")
            for phrase_words in product(*(word.split("|") for word in phrase.split()))
        ]
        for label, phrase_list in phrase_lists.items()
    }


def train_classifier(
    task: SemanticTask,
    examples: Sequence[ClassifierExample],
    threshold: float = DEFAULT_THRESHOLD,
    *,
    includes_default_examples: bool = False,
) -> SemanticModel:
    """Train a naive Bayes classifier. `includes_default_examples` raises the threshold of `abusive`."""
    label_names = sorted({example.label for example in examples})
    if not _MIN_LABELS <= len(label_names) <= _MAX_LABELS:
        raise ConfigError(
            f"a classifier needs from {_MIN_LABELS} to {_MAX_LABELS} distinct labels; the rows have {len(label_names)}"
        )
    label_weights = np.zeros((len(examples), len(label_names)))
    for example_index, example in enumerate(examples):
        label_weights[example_index, label_names.index(example.label)] = example.weight
    documents = _extract_features(task, examples)
    if not len(documents.keys):
        raise ConfigError("the `text` column contains no words to train on")
    codes_by_label = _collect_label_codes(task, examples)
    min_thresholds = _MIN_THRESHOLDS_WITH_DEFAULT_EXAMPLES if includes_default_examples else {}
    labels = [
        ModelLabel(name, max(threshold, min_thresholds.get(name, 0.0)), codes_by_label.get(name))
        for name in label_names
    ]
    return SemanticModel.from_counts(task, labels, count_features(documents, label_weights))


def _extract_features(task: SemanticTask, examples: Sequence[ClassifierExample]) -> DocumentFeatures:
    """Return the feature keys of each example. A multi-word idiom keeps its n-grams but not its single words."""
    feature_keys, document_offsets = compute_document_features(task, [example.text for example in examples])
    is_multi_word_idiom = np.array([example.is_idiom and " " in example.text for example in examples])
    idiom_words = [word for idiom in compress(examples, is_multi_word_idiom) for word in idiom.text.split()]
    idiom_word_keys, _ = compute_document_features(task, idiom_words)
    belongs_to_idiom = np.repeat(is_multi_word_idiom, np.diff(document_offsets))
    is_retained = ~(belongs_to_idiom & np.isin(feature_keys, idiom_word_keys))
    retained_offsets = np.concatenate([[0], np.cumsum(is_retained)])[document_offsets]
    return DocumentFeatures(feature_keys[is_retained], retained_offsets)


def _collect_label_codes(task: SemanticTask, examples: Iterable[ClassifierExample]) -> Mapping[str, str]:
    standard_codes: dict[str, str] = load_semantic_word_lists()["codes"] if task == "purpose" else {}
    return standard_codes | {example.label: example.code for example in examples if example.code}
