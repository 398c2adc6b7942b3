"""`wirescreen evaluate`: measure a tagger on labelled texts."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from wirescreen.cli import options
from wirescreen.cli.commands.train import read_labelled_datasets, show_training_progress
from wirescreen.errors import ConfigError
from wirescreen.terminal_escaping import print_escaped

if TYPE_CHECKING:
    from wirescreen.training.tagger.evaluation import EvaluationReport, MistaggedExample

app = typer.Typer()


class _ErrorDescription(NamedTuple):
    """A wrongly tagged text and its wrong spans, with card numbers masked. The field names are JSON keys."""

    text: str
    missed: list[str]
    spurious: list[str]


@app.command("evaluate")
def evaluate_tagger(
    labelled_paths: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="Labelled texts, as JSON Lines or CoNLL.")
    ],
    model: options.ModelOption = None,
    config_path: options.ConfigOption = None,
    list_errors: Annotated[bool, typer.Option("--errors", help="List the texts that are tagged incorrectly.")] = False,
    fold_count: Annotated[
        int | None,
        typer.Option("--folds", min=2, help="Cross-validate with this many folds, training one model per fold."),
    ] = None,
    generated_count: options.GeneratedCountOption = 10_000,
    gazetteers: options.GazetteersOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure a tagger's precision, recall and F1 on labelled texts."""
    from wirescreen.config.settings_loader import load_settings
    from wirescreen.extract.tagger.tagger import EntityTagger
    from wirescreen.training.tagger.crf_trainer import Hyperparameters
    from wirescreen.training.tagger.evaluation import evaluate_predictions, find_mistagged_examples
    from wirescreen.training.tagger.example_batch import predict_spans
    from wirescreen.training.tagger.pipeline import TaggerTrainer

    if fold_count and model:
        raise ConfigError("--folds and --model are mutually exclusive: cross-validation trains its own models")
    if gazetteers and not fold_count:
        raise ConfigError("--gazetteer requires --folds: a trained model already contains its gazetteers")
    datasets = read_labelled_datasets(labelled_paths)
    examples = [example for dataset in datasets for example in dataset.examples]
    if fold_count:
        with show_training_progress() as on_progress:
            training_pipeline = TaggerTrainer(
                generated_count, Hyperparameters(), on_progress, gazetteer_options=gazetteers or ()
            )
            predicted_spans = training_pipeline.cross_validate(examples, fold_count)
    else:
        settings = load_settings(config_path, model=model)
        tagger = EntityTagger.load(settings.model, settings.extractors)
        training_hashes = {source.sha256 for source in tagger.card.texts}
        for dataset in datasets:
            if dataset.provenance.sha256 in training_hashes:
                warning = "the model was trained on it; use --folds for an unbiased estimate"
                print_escaped(f"{dataset.provenance.name}: {warning}", to_stderr=True)
        predicted_spans = predict_spans(tagger, examples)
    errors = (
        [_describe_error(mistake) for mistake in find_mistagged_examples(examples, predicted_spans)]
        if list_errors
        else None
    )
    print_evaluation = _print_json if as_json else _print_table
    print_evaluation(evaluate_predictions(examples, predicted_spans), errors)


def _describe_error(mistake: MistaggedExample) -> _ErrorDescription:
    from wirescreen.extract.card_masking import mask_text

    text = mask_text(mistake.example.text)
    return _ErrorDescription(
        text=text,
        missed=[f"{entity_type} {text[start:end]}" for start, end, entity_type in mistake.missed],
        spurious=[f"{entity_type} {text[start:end]}" for start, end, entity_type in mistake.spurious],
    )


def _print_json(evaluation_report: EvaluationReport, errors: list[_ErrorDescription] | None) -> None:
    document = evaluation_report._asdict()
    document["scores"] = {
        entity_type: {"precision": score.precision, "recall": score.recall, "f1": score.f1, **score._asdict()}
        for entity_type, score in evaluation_report.scores.items()
    }
    if errors is not None:
        document["errors"] = [error._asdict() for error in errors]
    print(json.dumps(document))


def _print_table(evaluation_report: EvaluationReport, errors: list[_ErrorDescription] | None) -> None:
    for error in errors or ():
        for heading, lines in (("text", [error.text]), ("missed", error.missed), ("spurious", error.spurious)):
            for line in lines:
                print(f"{heading:9} {line!r}")
        print()
    print("type  precision  recall      F1  labelled   found  correct")
    for entity_type, score in evaluation_report.scores.items():
        ratios = f"{score.precision:10.3f} {score.recall:7.3f} {score.f1:7.3f}"
        print(f"{entity_type:4} {ratios} {score.labelled:9} {score.found:7} {score.correct:8}")
    false_positive_count, empty_text_count = evaluation_report.empty_texts_tagged, evaluation_report.empty_texts
    print(f"{false_positive_count} of {empty_text_count} texts with no labelled entity have a predicted entity.")
