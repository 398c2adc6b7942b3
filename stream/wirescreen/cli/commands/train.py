"""`wirescreen train`: train a named-entity tagger."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wirescreen.cli import options
from wirescreen.terminal_escaping import print_escaped

if TYPE_CHECKING:
    from wirescreen.training.tagger.datasets import TaggerDataset

app = typer.Typer()

_MAX_REPORTED_LABELS = 10


@app.command("train")
def train_tagger(
    labelled_paths: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help="Labelled texts, as JSON Lines or CoNLL.")
    ] = None,
    output_directory: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="The output directory for the model.")
    ] = Path("tagger"),
    gazetteers: options.GazetteersOption = None,
    generated_count: options.GeneratedCountOption = 80_000,
    corpora_directory: Annotated[
        Path | None, typer.Option("--corpora", metavar="DIR", help="A directory of public corpora to train on as well.")
    ] = None,
    extractor: Annotated[
        str | None,
        typer.Option(
            "--extractor", help="An external extractor whose labels become features: `spacy` or `spacy:PIPELINE`."
        ),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", min=0, help="The random seed for the generated texts.")] = 0,
) -> None:
    """Train a tagger of persons, organisations and locations, for use with --model."""
    from wirescreen.training.tagger.crf_trainer import Hyperparameters
    from wirescreen.training.tagger.pipeline import TaggerTrainer, prepare_output_directory, save_tagger_model

    datasets = read_labelled_datasets(labelled_paths or [])
    prepare_output_directory(output_directory)
    with show_training_progress() as on_progress:
        training_pipeline = TaggerTrainer(
            generated_count,
            Hyperparameters(seed=seed),
            on_progress,
            gazetteer_options=gazetteers or (),
            corpora_directory=corpora_directory,
            extractor_names=[extractor] if extractor else (),
        )
        model = training_pipeline.train_model(datasets)
    version = save_tagger_model(model, output_directory)
    text_count = sum(source.count for source in model.card.texts)
    print_escaped(
        f"Wrote model {version} to {output_directory}: {len(model.feature_ids):,} features from {text_count:,} texts."
    )
    print_escaped(f"Use it with --model {output_directory}")


def read_labelled_datasets(paths: Sequence[Path]) -> list[TaggerDataset]:
    """Read one dataset from each of `paths`, and warn about unsupported labels on standard error."""
    from wirescreen.training.tagger.corpus_readers import read_labelled_file
    from wirescreen.training.tagger.datasets import TaggerDataset, build_file_provenance

    datasets = []
    for path in paths:
        examples, unsupported_label_counts = read_labelled_file(path)
        if unsupported_label_counts:
            most_common = unsupported_label_counts.most_common(_MAX_REPORTED_LABELS)
            labels = ", ".join(f"{label!r} ({count})" for label, count in most_common)
            print_escaped(
                f"{path}: labels other than PER, ORG and LOC are treated as plain text: {labels}", to_stderr=True
            )
        datasets.append(TaggerDataset(build_file_provenance(path, len(examples)), examples))
    return datasets


@contextmanager
def show_training_progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a callback that updates a progress bar on a terminal, and otherwise prints one line per step."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress_bar:
        task_id = progress_bar.add_task("")

        def update_progress(step_name: str, completed_count: int, total_count: int) -> None:
            if step_name != progress_bar.tasks[0].description and not console.is_terminal:
                console.print(f"{step_name}...")
            progress_bar.update(
                task_id, description=step_name, completed=completed_count, total=total_count, refresh=True
            )

        yield update_progress
