"""Trains the default semantic models, and saves any semantic model with its model card."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wirescreen.errors import ConfigError
from wirescreen.extract.semantics.model_file import SemanticModel
from wirescreen.files.atomic_write import write_atomically
from wirescreen.training.generator.labelled_text import LabelledText
from wirescreen.training.generator.text_generator import generate_texts
from wirescreen.training.semantics.classifier_trainer import (
    TRAINING_DATA_DIRECTORY,
    load_default_examples,
    train_classifier,
)
from wirescreen.training.semantics.relation_trainer import (
    build_relation_corpus,
    parse_bracketed_lines,
    read_seeds,
    train_relation,
)

DEFAULT_RELATION_NAMES = ("located_in", "on_behalf_of")
PROJECT_TEXT_CREDIT = "The project's model-written, model-labelled text and its generated wire text (MIT licence)"
_GENERATED_TEXT_COUNT = 2000


def load_unlabelled_texts() -> list[LabelledText]:
    """Return wire texts that have entity labels but no relation labels."""
    lines = (TRAINING_DATA_DIRECTORY / "unlabelled.txt").read_text("utf-8").splitlines()
    generated_texts = [text for text in generate_texts(_GENERATED_TEXT_COUNT, seed=0) if text.entities]
    return parse_bracketed_lines(lines) + generated_texts


def train_default_models() -> Iterator[tuple[SemanticModel, dict[str, Any]]]:
    """Yield each default model with the training metadata for its card."""
    texts = load_unlabelled_texts()
    corpus = build_relation_corpus(texts)
    for relation_name in DEFAULT_RELATION_NAMES:
        seeds = read_seeds(TRAINING_DATA_DIRECTORY / f"{relation_name}.csv")
        model = train_relation(relation_name, seeds, corpus)
        yield model, {"sources": [PROJECT_TEXT_CREDIT], "seeds": len(seeds), "unlabelled_texts": len(texts)}
    for task in ("purpose", "sentiment"):
        examples = load_default_examples(task)
        model = train_classifier(task, examples, includes_default_examples=True)
        yield model, {"sources": [PROJECT_TEXT_CREDIT], "examples": len(examples)}


def save_semantic_model(model: SemanticModel, output_directory: Path, training_metadata: dict[str, Any]) -> Path:
    """Write `NAME.model` and its card, `NAME.json`, to `output_directory`. Return the path of the model."""
    card: dict[str, Any] = {"name": model.name, "task": model.task, "version": model.version, "format": model.format}
    if model.task == "relation":
        card |= {"subjects": model.subjects, "objects": model.objects}
    else:
        card["thresholds"] = {label.name: label.threshold for label in model.labels}
    model_path = output_directory / f"{model.name}.model"
    try:
        write_atomically(model_path, model.to_bytes())
        model_path.with_suffix(".json").write_text(json.dumps(card | training_metadata, indent=2) + "\n")
    except OSError as error:
        raise ConfigError(f"cannot write to {output_directory}: {error.strerror}") from None
    return model_path
