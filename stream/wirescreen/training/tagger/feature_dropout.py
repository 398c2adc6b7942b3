"""Drops the lexicon features of random words during training.

The training text takes its names and jargon from the same lists as the lexicon, and real text does not. Without
dropout, the model would see no unlisted name and would overfit to list membership.
"""

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.tagger import attributes
from wirescreen.extract.tagger.features import compute_attribute_matrix, compute_token_row_indexes
from wirescreen.extract.tagger.word_classes import WordClass
from wirescreen.text.field_batch import FieldBatch
from wirescreen.text.model_lexicon import ModelLexicon
from wirescreen.text.tokenizer import TOKEN_WORD

# The lists for these classes are practically complete.
_EXEMPT_WORD_CLASSES = (
    WordClass.COUNTRY,
    WordClass.LOCATION_CODE,
    WordClass.LEGAL_FORM,
    WordClass.SHORT_LEGAL_FORM,
    WordClass.TITLE,
    WordClass.FUNCTION_WORD,
    WordClass.LINK_CUE,
    WordClass.INITIAL,
    WordClass.PARTICLE,
)

# Multipliers of the dropout rate.
_NON_ENTITY_FACTOR = 0.5
_PLACE_FACTOR = 0.3  # the gazetteers contain most towns
_FREQUENT_WORD_FACTOR = 0.5
_FACTOR_BY_LABEL = np.array([_NON_ENTITY_FACTOR, 1, 1, 1, 1, _PLACE_FACTOR, _PLACE_FACTOR])  # O, then PER, ORG, LOC

_MIN_FREQUENT_ZIPF = 4
_FULL_DROPOUT_PROBABILITY = 0.6  # that an infrequent word loses its dictionary features too


def sample_dropout_levels(
    batch: FieldBatch,
    labels: NDArray[np.uint8],
    annotations: NDArray[np.uint8],
    lexicon: ModelLexicon,
    dropout_rate: float,
    seed: int,
) -> NDArray[np.uint8]:
    """Return each token's dropout level: 0 for none, gazetteer features only, or all lexicon features.

    `dropout_rate` applies to the words of personal and organisation names. Other words have a lower rate.
    """
    random = np.random.default_rng(seed)
    token_attributes = compute_attribute_matrix(batch.tokens, batch.kinds, annotations, lexicon)[
        compute_token_row_indexes(batch.tokens)
    ]
    zipf = np.maximum(
        token_attributes[:, attributes.ENGLISH_FREQUENCY], token_attributes[:, attributes.FOREIGN_FREQUENCY] - 1
    )
    is_frequent = zipf >= _MIN_FREQUENT_ZIPF
    is_outside_phrase = token_attributes[:, attributes.PHRASE_MATCH] == 0
    probabilities = dropout_rate * _FACTOR_BY_LABEL[labels]
    probabilities *= np.where(is_frequent & is_outside_phrase, _FREQUENT_WORD_FACTOR, 1)
    is_dropped = (random.random(len(labels)) < probabilities) & (batch.tokens.rows["kind"] == TOKEN_WORD)
    is_dropped &= ~np.isin(token_attributes[:, attributes.EFFECTIVE_CLASS], _EXEMPT_WORD_CLASSES)
    drops_all_features = ~is_frequent & (random.random(len(labels)) < _FULL_DROPOUT_PROBABILITY)
    dropout_levels = np.where(drops_all_features, attributes.DropoutLevel.ALL, attributes.DropoutLevel.GAZETTEERS)
    return np.asarray(is_dropped * dropout_levels, np.uint8)
