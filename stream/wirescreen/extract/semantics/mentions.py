"""Collects mentions: the entities in free-text fields, each with its surrounding words and cues."""

from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.events import Entity
from wirescreen.extract.identifiers.finder import IDENTIFIER_TYPES
from wirescreen.extract.semantics.semantic_words import load_semantic_word_lists
from wirescreen.kernels.hash_table import HashTable, build_table, get_value
from wirescreen.kernels.jit import int64, jitable, kernel
from wirescreen.text.field_batch import FIELD_NAME, FIELD_TEXT, FIELD_UNMAPPED, FieldBatch
from wirescreen.text.phrase_matcher import build_phrase_table, find_longest_phrase
from wirescreen.text.tokenizer import GAP_NEWLINE, TOKEN_PUNCTUATION, TOKEN_WORD, TokenArray, tokenize

PAYER_TYPE = "PAYER"  # the implicit subject: the sender of the payment, when the text does not name one
MENTION_TYPES = ("PER", "ORG", "LOC", *IDENTIFIER_TYPES, PAYER_TYPE)

# A mention's gap is the text between the previous mention and it. Words and verbs are token keys. 0 means none.
_MENTION_DTYPE = np.dtype(
    [
        ("field_index", "i8"),
        ("start", "i8"),
        ("end", "i8"),
        ("type_index", "i8"),  # in MENTION_TYPES
        ("first_line", "i8"),
        ("last_line", "i8"),
        ("gap_word_count", "i8"),
        ("gap_cue_mask", "i8"),  # one bit per cue class
        ("cue_before", "i8"),  # a cue class
        ("cue_after", "i8"),
        ("word_before", "i8"),
        ("word_after", "i8"),
        ("verb_before", "i8"),
        ("verb_after", "i8"),
    ]
)
type MentionArray = NDArray[np.void]  # _MENTION_DTYPE records

_TYPE_INDEXES = {name: index for index, name in enumerate(MENTION_TYPES)}
_LOCATION_TYPE_INDEX = _TYPE_INDEXES["LOC"]
_FLAT_SPAN_WIDTH = 4  # field index, start, end, type index
_POSITION_SORT_KEY = itemgetter(0, 1)
_FILLER_CLASS = 0
_NON_WORD_KEY = 1
# A cue of three or more tokens still applies after two other words, as in `on behalf of my friend Ann`.
_LONG_CUE_LENGTH = 3
_LONG_CUE_MAX_SKIPPED_WORDS = 2
_IS_FREE_TEXT_KIND = bytes(
    kind in (FIELD_TEXT, FIELD_NAME, FIELD_UNMAPPED) for kind in range(256)
)  # a table for bytes.translate


class BatchMentions(NamedTuple):
    """The mentions of a batch, ordered by field and offset."""

    entities: list[Entity]
    field_indexes: list[int]
    rows: MentionArray
    type_mask: int  # the types that occur, as `compute_type_mask` encodes them


def compute_type_mask(entity_types: Iterable[str]) -> int:
    """Return a mask with one bit set for each of `entity_types`."""
    return sum(1 << _TYPE_INDEXES[name] for name in set(entity_types))


class MentionCollector:
    """Computes the context of each entity once, for all relation models."""

    def __init__(self) -> None:
        word_lists = load_semantic_word_lists()
        class_names = [name for name in word_lists["cues"] if name != "filler"]
        classes_by_phrase = {
            phrase: _FILLER_CLASS if name == "filler" else class_names.index(name) + 1
            for name, phrases in word_lists["cues"].items()
            for phrase in phrases.split(",")
        }
        self._cue_table = build_phrase_table(list(classes_by_phrase))
        self._cue_classes = np.array(list(classes_by_phrase.values()))
        self._verb_table = build_table(tokenize([word_lists["verbs"]]).rows["key"])

    def collect_mentions(self, batch: FieldBatch, entities: Sequence[Iterable[Entity]]) -> BatchMentions:
        """`entities` has one iterable per payment. An entity that fills its field has no context, and is omitted."""
        payment_indexes, paths, texts = batch.payment_indexes, batch.paths, batch.texts
        free_text_fields: dict[tuple[int, str], int] = {}
        for field_index in compress(count(), batch.kinds.tobytes().translate(_IS_FREE_TEXT_KIND)):
            free_text_fields.setdefault((payment_indexes[field_index], paths[field_index]), field_index)
        located_entities = [
            (field_index, entity.start, entity)
            for payment_index, payment_entities in enumerate(entities)
            for entity in payment_entities
            if (field_index := free_text_fields.get((payment_index, entity.field), -1)) >= 0
            and len(entity.text) < len(texts[field_index])
        ]
        located_entities.sort(key=_POSITION_SORT_KEY)
        flat_spans: list[int] = []
        sorted_entities, type_mask = [], 0
        for field_index, start, entity in located_entities:
            type_index = _TYPE_INDEXES[entity.type]
            flat_spans += field_index, start, entity.end, type_index
            type_mask |= 1 << type_index
            sorted_entities.append(entity)
        rows = np.zeros(len(sorted_entities), _MENTION_DTYPE)
        if sorted_entities:
            _fill_mentions(
                np.array(flat_spans, np.int64),
                batch.tokens.rows,
                batch.tokens.token_offsets,
                self._cue_table,
                self._cue_classes,
                self._verb_table,
                rows,
            )
        return BatchMentions(sorted_entities, flat_spans[::_FLAT_SPAN_WIDTH], rows, type_mask)


@kernel
def _fill_mentions(
    flat_spans: NDArray[np.int64],
    tokens: TokenArray,
    token_offsets: NDArray[np.int32],
    cue_table: HashTable,
    cue_classes: NDArray[np.int64],
    verb_table: HashTable,
    mentions: MentionArray,
) -> None:
    """Fill the zero-initialized `mentions` with `flat_spans` and their context."""
    for index in range(len(mentions)):
        mention, offset = mentions[index], index * _FLAT_SPAN_WIDTH
        mention["field_index"], mention["start"] = flat_spans[offset], flat_spans[offset + 1]
        mention["end"], mention["type_index"] = flat_spans[offset + 2], flat_spans[offset + 3]
    token_index = line_number = 0
    for index in range(len(mentions)):
        mention = mentions[index]
        field_index = mention["field_index"]
        field_end = int64(token_offsets[field_index + 1])
        token_index = gap_start = max(token_index, int64(token_offsets[field_index]))
        while token_index < field_end and tokens[token_index]["end"] <= mention["start"]:
            line_number += tokens[token_index]["gap"] == GAP_NEWLINE
            token_index += 1
        _fill_left_context(tokens, gap_start, token_index, cue_table, cue_classes, verb_table, mention)

        mention["first_line"] = line_number + (token_index < field_end and tokens[token_index]["gap"] == GAP_NEWLINE)
        while token_index < field_end and tokens[token_index]["start"] < mention["end"]:
            line_number += tokens[token_index]["gap"] == GAP_NEWLINE
            token_index += 1
        mention["last_line"] = line_number

        has_next = index + 1 < len(mentions) and mentions[index + 1]["field_index"] == field_index
        context_end = token_index
        while context_end < field_end and not (has_next and tokens[context_end]["end"] > mentions[index + 1]["start"]):
            context_end += 1
        _fill_right_context(tokens, token_index, context_end, cue_table, cue_classes, verb_table, mention)

        if index and mention["type_index"] == _LOCATION_TYPE_INDEX and not mention["gap_word_count"]:
            previous = mentions[index - 1]
            if previous["field_index"] == field_index and previous["type_index"] == _LOCATION_TYPE_INDEX:
                mention["cue_before"] = previous["cue_before"]  # in `to Lagos, Nigeria` the cue applies to both


@jitable
def _fill_left_context(
    tokens: TokenArray,
    start_index: int,
    end_index: int,
    cue_table: HashTable,
    cue_classes: NDArray[np.int64],
    verb_table: HashTable,
    mention: np.void,
) -> None:
    phrase_end, skippable_word_count = start_index, 0
    for i in range(start_index, end_index):
        if tokens[i]["kind"] != TOKEN_PUNCTUATION:
            mention["word_before"] = _get_word_key(tokens[i])
        if get_value(verb_table, tokens[i]["key"]) >= 0:
            mention["verb_before"] = tokens[i]["key"]
        if i < phrase_end:
            continue
        phrase_index, phrase_end = find_longest_phrase(cue_table, tokens, i, end_index)
        is_word = tokens[i]["kind"] == TOKEN_WORD
        if phrase_index >= 0:
            cue_class = cue_classes[phrase_index]
            if cue_class == _FILLER_CLASS:
                continue
            mention["cue_before"] = cue_class
            mention["gap_cue_mask"] |= 1 << cue_class
            skippable_word_count = _LONG_CUE_MAX_SKIPPED_WORDS if phrase_end - i >= _LONG_CUE_LENGTH else 0
        elif is_word:
            if skippable_word_count <= 0:
                mention["cue_before"] = 0
            skippable_word_count -= 1
        mention["gap_word_count"] += is_word


@jitable
def _fill_right_context(
    tokens: TokenArray,
    start_index: int,
    end_index: int,
    cue_table: HashTable,
    cue_classes: NDArray[np.int64],
    verb_table: HashTable,
    mention: np.void,
) -> None:
    for i in range(start_index, end_index):
        if tokens[i]["kind"] != TOKEN_PUNCTUATION and not mention["word_after"]:
            phrase_index, _ = find_longest_phrase(cue_table, tokens, i, end_index)
            mention["word_after"] = _get_word_key(tokens[i])
            mention["cue_after"] = cue_classes[phrase_index] if phrase_index >= 0 else 0
        if not mention["verb_after"] and get_value(verb_table, tokens[i]["key"]) >= 0:
            mention["verb_after"] = tokens[i]["key"]


@jitable
def _get_word_key(token: np.void) -> np.int64:
    """All numbers and alphanumeric codes share one key."""
    return np.int64(token["key"]) if token["kind"] == TOKEN_WORD else np.int64(_NON_WORD_KEY)
