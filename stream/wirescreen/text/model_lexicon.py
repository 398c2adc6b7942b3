"""The attributes that a tagger model stores for each word and phrase, in arrays that kernels can read.

An entry's key is the hash of its folded letters and digits, so `McDonald's`, `MC DONALDS` and `mcdonalds` are one
entry, and so is a word that a line break has split.
"""

import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from wirescreen.errors import ConfigError
from wirescreen.files.resources import get_packaged_model_path
from wirescreen.kernels.hash_table import HASH_MULTIPLIER
from wirescreen.kernels.jit import int64, kernel

# The columns of `ModelLexicon.traits`. Models store these strings, so they must not change.
LEXICON_COLUMN_NAMES = (
    "restored",  # the case that truecasing gives the word
    "countries",  # an index into `ModelLexicon.countries`
    "phrase",  # 1 if a gazetteer lists it as several words
    "class",  # one word class, derived from all the following columns
    "plain_class",  # the same, from the dictionary columns only
    "wordnet",
    "pos",
    "english",
    "foreign",
    "capitalised",
    "cluster",
    "sense",
    "given",  # this column and the following ones come from gazetteers
    "surname",
    "place",
    "organisation",
    "name_start",  # the number of organisation names that start with the word
    "name_part",  # the number that contain it at a later position
    "roles",  # one bit for each vocabulary list that contains it
    "cut_from",  # the class of a longer word of which it is a prefix
)
CASE_COLUMN, COUNTRIES_COLUMN, PHRASE_COLUMN, WORD_CLASS_COLUMN, DICTIONARY_CLASS_COLUMN = range(5)
FIRST_GAZETTEER_COLUMN = LEXICON_COLUMN_NAMES.index("given")

LEXICON_FILE_NAME = "lexicon.npz"
_FINGERPRINT_COLUMN, _TRAIT_ROW_COLUMN = range(2)
_FINGERPRINT_BITS = 32
_BUCKET_SHIFT = 14


class ModelLexicon(NamedTuple):
    """Many entries share a row of `traits`. Row 0 is all zeros, and represents an unknown word."""

    entries: NDArray[np.uint32]  # (fingerprint, row index in `traits`), sorted
    buckets: NDArray[np.int32]  # the index of the first entry for each value of a fingerprint's high bits
    traits: NDArray[np.int16]
    ngram_scores: NDArray[np.int8]  # the character n-gram model: a score for each hashed n-gram and word type
    countries: list[str]  # for a place name: the most likely country or "--", then all countries with such a place

    @classmethod
    def from_entries(
        cls,
        entries: NDArray[np.uint32],
        traits: NDArray[np.int16],
        ngram_scores: NDArray[np.int8],
        countries: list[str],
    ) -> Self:
        """Build the bucket index of the sorted `entries`."""
        bucket_count = 1 << (_FINGERPRINT_BITS - _BUCKET_SHIFT)
        bucket_sizes = np.bincount(entries[:, _FINGERPRINT_COLUMN] >> _BUCKET_SHIFT, minlength=bucket_count)
        buckets = np.append(0, bucket_sizes.cumsum()).astype(np.int32)
        return cls(entries, buckets, traits, ngram_scores, countries)

    def save(self, model_directory: Path) -> None:
        """Write the lexicon file into `model_directory`."""
        np.savez_compressed(
            model_directory / LEXICON_FILE_NAME,
            names=np.array(LEXICON_COLUMN_NAMES),
            entries=np.ascontiguousarray(self.entries.T),  # columns compress better than rows
            traits=np.ascontiguousarray(self.traits.T),
            spelling=self.ngram_scores,
            countries=np.frombuffer("\n".join(self.countries).encode(), np.uint8),
        )


def get_model_directory(model: str | Path | None) -> Path:
    """Return the directory that the `model` setting names, or that of the packaged tagger."""
    return Path(model).expanduser() if model else get_packaged_model_path("tagger")


def load_lexicon(model: str | Path | None) -> ModelLexicon:
    """Return the lexicon of `model`. All callers share one copy."""
    path = get_model_directory(model) / LEXICON_FILE_NAME
    try:
        return _read_lexicon(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise ConfigError(
            f"model {path.parent}: cannot read {path.name} ({error.strerror}); "
            "`model` must be a directory written by `wirescreen train`"
        ) from None
    except ValueError, KeyError, EOFError, BadZipFile, zlib.error:
        raise ConfigError(f"model {path.parent}: {path.name} is corrupt; copy or train the model again") from None


@lru_cache(maxsize=1)
def _read_lexicon(path: Path, modified_ns: int) -> ModelLexicon:
    """Read the file at `path`. `modified_ns` is only part of the cache key."""
    with path.open("rb") as file, np.load(file) as arrays:
        if tuple(arrays["names"]) != LEXICON_COLUMN_NAMES:
            raise ConfigError(f"model {path.parent} is incompatible with this version's features; train it again")
        return ModelLexicon.from_entries(
            entries=np.ascontiguousarray(arrays["entries"].T),
            traits=np.ascontiguousarray(arrays["traits"].T),
            ngram_scores=arrays["spelling"],
            countries=arrays["countries"].tobytes().decode().split("\n"),
        )


@kernel
def compute_key_fingerprint(key: np.uint64) -> np.uint32:
    """Return the 32-bit hash of a token's `key` that the lexicon stores."""
    return np.uint32((np.uint64(key) * HASH_MULTIPLIER) >> np.uint64(_FINGERPRINT_BITS))


@kernel
def find_trait_row(entries: NDArray[np.uint32], buckets: NDArray[np.int32], key: np.uint64) -> int:
    """Return the row index in `traits` for `key`, or 0 if the word is unknown."""
    fingerprint = compute_key_fingerprint(key)
    bucket_index = int64(fingerprint) >> _BUCKET_SHIFT
    trait_row = 0
    for entry_index in range(buckets[bucket_index], buckets[bucket_index + 1]):
        if entries[entry_index, _FINGERPRINT_COLUMN] == fingerprint:
            trait_row = int64(entries[entry_index, _TRAIT_ROW_COLUMN])
    return trait_row
