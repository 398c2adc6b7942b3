"""An external entity extractor, whose labels are an input of the CRF. It runs in-process, so no text is sent out."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from wirescreen.errors import ConfigError
from wirescreen.extract.tagger.inference import BIO_LABELS
from wirescreen.text.tokenizer import Tokens

type EntitySpan = tuple[int, int, str]  # start, end, entity type
type ExternalExtractor = Callable[[Sequence[str]], Iterable[Sequence[EntitySpan]]]

_DEFAULT_SPACY_PIPELINE = "en_core_web_sm"
_TYPES_BY_SPACY_LABEL = {"PERSON": "PER", "PER": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC"}


def load_external_extractor(extractor_names: Sequence[str]) -> ExternalExtractor | None:
    """Load the extractor given by the `extractors` setting: `spacy` or `spacy:PIPELINE`."""
    if not extractor_names:
        return None
    library_name, _, pipeline_name = extractor_names[0].partition(":")
    if library_name != "spacy" or len(extractor_names) > 1:
        raise ConfigError(
            f"extractors: expected one value, `spacy` or `spacy:PIPELINE`, got `{', '.join(extractor_names)}`"
        )
    return _load_spacy_extractor(pipeline_name or _DEFAULT_SPACY_PIPELINE)


def _load_spacy_extractor(pipeline_name: str) -> ExternalExtractor:
    try:
        import spacy

        pipeline = spacy.load(pipeline_name, exclude=["tagger", "parser", "attribute_ruler", "lemmatizer"])
    except ImportError:
        raise ConfigError("extractors: spaCy is not installed; run `pip install 'wirescreen[spacy]'`") from None
    except OSError:
        raise ConfigError(
            f"extractors: the spaCy pipeline `{pipeline_name}` is not installed; "
            f"run `python -m spacy download {pipeline_name}`"
        ) from None

    def extract_spans(texts: Sequence[str]) -> Iterable[Sequence[EntitySpan]]:
        with pipeline.memory_zone():  # otherwise spaCy's vocabulary retains every word that it has processed
            return [
                [
                    (entity.start_char, entity.end_char, _TYPES_BY_SPACY_LABEL[entity.label_])
                    for entity in document.ents
                    if entity.label_ in _TYPES_BY_SPACY_LABEL
                ]
                for document in pipeline.pipe(texts)
            ]

    return extract_spans


def compute_bio_labels(
    tokens: Tokens, text_indexes: Iterable[int], spans_per_text: Iterable[Sequence[EntitySpan]]
) -> NDArray[np.uint8]:
    """Return each token's index in `BIO_LABELS`. A token belongs to the span that contains its midpoint."""
    labels = np.zeros(len(tokens.rows), np.uint8)
    midpoints = ((tokens.rows["start"] + tokens.rows["end"] - 1) // 2).tolist()
    token_offsets = tokens.token_offsets.tolist()
    for text_index, spans in zip(text_indexes, spans_per_text, strict=True):
        text_start, text_end = token_offsets[text_index], token_offsets[text_index + 1]
        for start, end, entity_type in spans:
            start_index = bisect_left(midpoints, start, text_start, text_end)
            end_index = bisect_left(midpoints, end, text_start, text_end)
            if start_index < end_index:
                labels[start_index:end_index] = BIO_LABELS.index(f"I-{entity_type}")
                labels[start_index] = BIO_LABELS.index(f"B-{entity_type}")
    return labels
