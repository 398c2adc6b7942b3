"""A trained relation or classifier model, and its file format: compressed MessagePack with counts and no code."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from wirescreen.errors import ConfigError
from wirescreen.extract.semantics.naive_bayes import TrainingCounts
from wirescreen.files.resources import compute_content_hash, get_packaged_model_path

SEMANTIC_MODEL_FORMAT = 1  # increment whenever a feature or its hash changes
UNRELATED_LABEL_INDEX, RELATED_LABEL_INDEX = 0, 1  # in a relation model
_MAX_DECOMPRESSED_BYTES = 1 << 29
_COUNT_DECIMALS = 3

SemanticTask = Literal["relation", "purpose", "sentiment"]


class ModelLabel(Struct, frozen=True):
    """A class that a model can predict. The model abstains when its probability is below `threshold`."""

    name: str
    threshold: Annotated[float, Meta(gt=0, le=1)]
    code: str | None = None


class SemanticModel(Struct, frozen=True, kw_only=True):
    """The byte fields are the arrays of `TrainingCounts`, little-endian.

    A relation model has two labels: `unrelated`, and the name of the relation.
    """

    format: int
    task: SemanticTask
    labels: Annotated[tuple[ModelLabel, ...], Meta(min_length=2)]
    subjects: tuple[str, ...] = ()  # the entity types that a relation links
    objects: tuple[str, ...] = ()
    feature_keys: bytes = field(name="keys")
    feature_groups: bytes = field(name="groups")
    feature_counts: bytes = field(name="features")
    label_counts: bytes = field(name="documents")

    @classmethod
    def from_counts(
        cls,
        task: SemanticTask,
        labels: list[ModelLabel],
        counts: TrainingCounts,
        *,
        subjects: tuple[str, ...] = (),
        objects: tuple[str, ...] = (),
    ) -> SemanticModel:
        """Build a model from the `counts` that training produced."""
        return cls(
            format=SEMANTIC_MODEL_FORMAT,
            task=task,
            labels=tuple(labels),
            subjects=subjects,
            objects=objects,
            feature_keys=counts.feature_keys.astype("<u8").tobytes(),
            feature_groups=counts.feature_groups.tobytes(),
            feature_counts=counts.feature_counts.round(_COUNT_DECIMALS).astype("<f4").tobytes(),
            label_counts=counts.label_counts.round(_COUNT_DECIMALS).astype("<f4").tobytes(),
        )

    @property
    def name(self) -> str:
        """The relation's name, or the classifier's task. A model overrides the default model of the same name."""
        return self.labels[RELATED_LABEL_INDEX].name if self.task == "relation" else self.task

    @property
    def version(self) -> str:
        """The content hash."""
        return compute_content_hash(msgspec.msgpack.encode(self))

    def decode_counts(self) -> TrainingCounts:
        """Decode the byte fields. Raises `ValueError` if their sizes are inconsistent."""
        feature_keys = np.frombuffer(self.feature_keys, "<u8")
        feature_count, label_count = len(feature_keys), len(self.labels)
        return TrainingCounts(
            feature_keys,
            np.frombuffer(self.feature_groups, np.uint8).reshape(feature_count),
            np.frombuffer(self.feature_counts, "<f4").reshape(feature_count, label_count).astype(np.float64),
            np.frombuffer(self.label_counts, "<f4").reshape(label_count).astype(np.float64),
        )

    def to_bytes(self) -> bytes:
        """Return the content of the model file."""
        return zlib.compress(msgspec.msgpack.encode(self), zlib.Z_BEST_COMPRESSION)


class _SemanticModelHeader(Struct):
    format: int


def read_semantic_models(paths: Sequence[str | Path]) -> Iterator[SemanticModel]:
    """Yield the default models, then those in `paths`: model files, or directories of `.model` files."""
    for path in (get_packaged_model_path("meaning"), *(Path(path).expanduser() for path in paths)):
        model_paths = sorted(path.glob("*.model")) if path.is_dir() else [path]
        if not model_paths:
            raise ConfigError(f"{path}: the directory contains no `.model` file; create one with `wirescreen learn`")
        yield from map(read_semantic_model, model_paths)


def read_semantic_model(path: Path) -> SemanticModel:
    """Read and validate the model file at `path`. Raises `ConfigError` if it is unusable."""
    try:
        encoded_model = zlib.decompressobj().decompress(path.read_bytes(), _MAX_DECOMPRESSED_BYTES)
        header = msgspec.msgpack.decode(encoded_model, type=_SemanticModelHeader)
        if header.format != SEMANTIC_MODEL_FORMAT:
            raise ConfigError(
                f"{path}: unsupported model format {header.format}, expected {SEMANTIC_MODEL_FORMAT}; "
                "retrain it with `wirescreen learn`"
            )
        model = msgspec.msgpack.decode(encoded_model, type=SemanticModel)
        model.decode_counts()
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except zlib.error, msgspec.DecodeError, ValueError:
        raise ConfigError(f"{path}: the file is corrupt, or was not written by `wirescreen learn`") from None
    return model
