"""Trains a relation model from a few seeds and unlabelled text, by expectation maximisation (Ruke et al., 2014)."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wirescreen.errors import ConfigError
from wirescreen.events import Entity, Payment, Record, Source
from wirescreen.extract.identifiers.finder import BatchIdentifiers, IdentifierFinder
from wirescreen.extract.semantics.mentions import PAYER_TYPE, BatchMentions, MentionCollector, compute_type_mask
from wirescreen.extract.semantics.model_file import ModelLabel, SemanticModel
from wirescreen.extract.semantics.naive_bayes import DocumentFeatures, FeatureKeyArray, FloatArray, count_features
from wirescreen.extract.semantics.pair_features import MAX_PAIR_DISTANCE, PAIR_FEATURE_NAMES, compute_pair_features
from wirescreen.extract.semantics.relation_extractor import RelationExtractor
from wirescreen.files.csv_reader import read_rows
from wirescreen.text.field_batch import FieldBatch
from wirescreen.training.generator.labelled_text import LabelledText, parse_bracketed_text

_EM_ITERATIONS = 10
_FINAL_THRESHOLD = 0.5
_E_STEP_THRESHOLD = 1e-6
_SEED_WEIGHT = 5.0
# Limits the total weight of the unlabelled pairs relative to the seed pairs, so that more text cannot override them.
_MAX_UNLABELLED_WEIGHT_RATIO = 5.0
_NAMED_ENTITY_TYPES = ("PER", "ORG", "LOC")
_SEED_COLUMNS = ("text", "subject", "object")

type MentionPair = tuple[int, int]  # the mention indexes of the subject and the object
type TagFunction = Callable[[FieldBatch, BatchIdentifiers], list[list[Entity]]]


class SeedLink(NamedTuple):
    """The character ranges of a subject and an object. A `subject_span` of None means the payer."""

    subject_span: range | None
    object_span: range


class RelationSeed(NamedTuple):
    """A text and all instances of the relation in it. Its other entity pairs are negative examples."""

    labelled_text: LabelledText
    seed_links: list[SeedLink]
    source_location: str  # the file and line, for error messages


class RelationCorpus(NamedTuple):
    """A batch with one payment per text, and the entities of each payment."""

    batch: FieldBatch
    entities: list[list[Entity]]


def read_seeds(path: Path) -> list[RelationSeed]:
    """Read a CSV file with the columns `text`, `subject` and `object`. Rows with the same text form one seed."""
    seeds_by_text: dict[str, RelationSeed] = {}
    for line_number, row in read_rows(path, _SEED_COLUMNS):
        if missing_columns := [column for column in _SEED_COLUMNS if column not in row]:
            raise ConfigError(f"{path}: no `{missing_columns[0]}` column; expected `text`, `subject` and `object`")
        source_location = f"{path}: line {line_number}"
        if not row["text"] or (row["subject"] and not row["object"]):
            raise ConfigError(f"{source_location}: `text` is required, and `subject` requires `object`")
        seed = seeds_by_text.setdefault(
            row["text"], RelationSeed(parse_bracketed_text(row["text"]), [], source_location)
        )
        if row["object"]:
            text = seed.labelled_text.text
            subject_span = _find_column_span(text, row, "subject", source_location) if row["subject"] else None
            seed.seed_links.append(SeedLink(subject_span, _find_column_span(text, row, "object", source_location)))
    if not any(seed.seed_links for seed in seeds_by_text.values()):
        raise ConfigError(f"{path}: no row has an `object`; provide about ten examples of the relation")
    return list(seeds_by_text.values())


def _find_column_span(text: str, row: dict[str, str], column: str, source_location: str) -> range:
    """Find `row[column]` in `text`, ignoring case and spacing. A whole-word match takes precedence."""
    pattern = r"\s+".join(map(re.escape, row[column].split()))
    match = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE) or re.search(pattern, text, re.IGNORECASE)
    if not match:
        raise ConfigError(f"{source_location}: the {column} is not a substring of `text`")
    return range(*match.span())


def parse_bracketed_lines(lines: Iterable[str]) -> list[LabelledText]:
    """Parse one text per non-empty line. Entities may be bracketed, and `\\n` denotes a line break."""
    return [parse_bracketed_text(line.strip().replace("\\n", "\n")) for line in lines if line.strip()]


def build_relation_corpus(texts: Sequence[LabelledText], tag_entities: TagFunction | None = None) -> RelationCorpus:
    """Build a corpus. A text that has entity labels keeps them; `tag_entities` finds the entities of the others."""
    batch = FieldBatch([Record(Payment(text=labelled_text.text), Source(index=0, count=1)) for labelled_text in texts])
    identifiers = IdentifierFinder().find_identifiers(batch)
    entities_by_text = tag_entities(batch, identifiers) if tag_entities else identifiers.entities
    for entities, (text, spans) in zip(entities_by_text, texts, strict=True):
        if spans:
            entities[:] = [entity for entity in entities if entity.type not in _NAMED_ENTITY_TYPES]
            for start, end, entity_type in spans:
                _insert_entity(entities, entity_type, text, range(start, end))
    return RelationCorpus(batch, entities_by_text)


def _insert_entity(entities: list[Entity], entity_type: str, text: str, span: range) -> None:
    """Append an entity for `span` of `text` to `entities`, and remove those that overlap it."""
    entities[:] = [entity for entity in entities if not _overlaps_span(entity, span)]
    entities.append(Entity(entity_type, text[span.start : span.stop], "text", span.start, span.stop, 1.0))


def _overlaps_span(entity: Entity, span: range) -> bool:
    return entity.start < span.stop and entity.end > span.start


def train_relation(
    relation_name: str,
    seeds: Sequence[RelationSeed],
    unlabelled_corpus: RelationCorpus,
    tag_entities: TagFunction | None = None,
    *,
    iteration_count: int = _EM_ITERATIONS,
    feature_count: int = len(PAIR_FEATURE_NAMES),
) -> SemanticModel:
    """Train on the first `feature_count` features. As in the paper, the first step is an M-step on the seeds alone."""
    seed_corpus = build_relation_corpus([seed.labelled_text for seed in seeds], tag_entities)
    subject_types, object_types = _resolve_argument_types(seeds, seed_corpus)
    mention_reader = MentionCollector()
    seed_mentions = mention_reader.collect_mentions(*seed_corpus)
    unlabelled_mentions = mention_reader.collect_mentions(*unlabelled_corpus)
    seed_pairs = _extract_pair_features(seed_mentions, subject_types, object_types)
    unlabelled_pairs = _extract_pair_features(unlabelled_mentions, subject_types, object_types)
    seed_labels = _label_seed_pairs(seeds, seed_corpus, seed_mentions, seed_pairs)
    feature_keys = np.array([*seed_pairs.values(), *unlabelled_pairs.values()])[:, :feature_count]
    feature_indexes = np.tile(np.arange(feature_count, dtype=np.uint8), len(feature_keys))

    def run_m_step(label_weights: FloatArray, threshold: float) -> SemanticModel:
        pair_count = len(label_weights)
        documents = DocumentFeatures(feature_keys[:pair_count].ravel(), np.arange(pair_count + 1) * feature_count)
        labels = [ModelLabel("unrelated", threshold), ModelLabel(relation_name, threshold)]
        counts = count_features(documents, label_weights, feature_indexes)
        return SemanticModel.from_counts("relation", labels, counts, subjects=subject_types, objects=object_types)

    seed_weights = np.stack([1 - seed_labels, seed_labels], axis=1) * _SEED_WEIGHT
    label_weights = seed_weights
    eligibility_mask = _compute_eligibility_mask(feature_keys, seed_labels)
    for _ in range(iteration_count if unlabelled_pairs else 0):
        linker = RelationExtractor(run_m_step(label_weights, _E_STEP_THRESHOLD))
        probability_by_pair = {
            (subject_index, object_index): probability
            for subject_index, object_index, probability in linker.extract_links(unlabelled_mentions)
        }
        probabilities = eligibility_mask * [probability_by_pair.get(pair, 0.0) for pair in unlabelled_pairs]
        pair_weight = min(1.0, _MAX_UNLABELLED_WEIGHT_RATIO * seed_weights.sum() / len(probabilities))
        unlabelled_weights = np.stack([1 - probabilities, probabilities], axis=1) * pair_weight
        label_weights = np.concatenate([seed_weights, unlabelled_weights])
    return run_m_step(label_weights, _FINAL_THRESHOLD)


def _extract_pair_features(
    mentions: BatchMentions, subject_types: Iterable[str], object_types: Collection[str]
) -> dict[MentionPair, FeatureKeyArray]:
    """Return the feature keys of every candidate pair."""
    key_buffer = np.empty(len(PAIR_FEATURE_NAMES), np.uint64)
    subject_type_mask = compute_type_mask(subject_types)
    return {
        (subject_index, object_index): key_buffer.copy()
        for object_index, entity in enumerate(mentions.entities)
        if entity.type in object_types
        for subject_index in range(object_index - MAX_PAIR_DISTANCE, object_index + MAX_PAIR_DISTANCE + 1)
        if compute_pair_features(mentions.rows, subject_index, object_index, subject_type_mask, key_buffer)
    }


def _compute_eligibility_mask(feature_keys: FeatureKeyArray, seed_labels: FloatArray) -> FloatArray:
    """Return 1 for each unlabelled pair whose `lead` feature occurs in a positive seed pair, and 0 for the others.

    Only eligible pairs can be labelled as related. Without this constraint, a rare relation would acquire every cue
    that is absent from the seeds.
    """
    seed_pair_count = len(seed_labels)
    lead_index = PAIR_FEATURE_NAMES.index("lead")
    if feature_keys.shape[1] <= lead_index:
        return np.ones(len(feature_keys) - seed_pair_count)
    positive_lead_keys = feature_keys[:seed_pair_count][seed_labels > 0, lead_index]
    return np.isin(feature_keys[seed_pair_count:, lead_index], positive_lead_keys).astype(np.float64)


def _resolve_argument_types(
    seeds: Sequence[RelationSeed], corpus: RelationCorpus
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Insert each seed's subjects and objects into `corpus` as entities. Return the subject types and object types."""
    subject_types = _insert_argument_entities(seeds, corpus, lambda link: link.subject_span)
    if any(link.subject_span is None for seed in seeds for link in seed.seed_links):
        subject_types.add(PAYER_TYPE)
    object_types = _insert_argument_entities(seeds, corpus, lambda link: link.object_span)
    return tuple(sorted(subject_types)), tuple(sorted(object_types))


def _insert_argument_entities(
    seeds: Sequence[RelationSeed], corpus: RelationCorpus, get_span: Callable[[SeedLink], range | None]
) -> set[str]:
    """Insert an entity for the span that `get_span` selects from each link, and return the entities' types.

    A span gets the type of the entity that it overlaps. If the tagger missed it, it gets the most frequent type.
    """
    arguments = [
        (seed, entities, span, next((entity.type for entity in entities if _overlaps_span(entity, span)), None))
        for seed, entities in zip(seeds, corpus.entities, strict=True)
        for span in map(get_span, seed.seed_links)
        if span is not None
    ]
    entity_types = [entity_type for *_, entity_type in arguments if entity_type]
    if arguments and not entity_types:
        first_seed = arguments[0][0]
        raise ConfigError(
            f"{first_seed.source_location}: no entity was detected at the subject or object; "
            "label it in `text`, as in `[P Ann Lee]`, `[O ..]` or `[L ..]`"
        )
    for seed, entities, span, entity_type in arguments:
        resolved_type = entity_type or max(entity_types, key=entity_types.count)
        _insert_entity(entities, resolved_type, seed.labelled_text.text, span)
    return set(entity_types)


def _label_seed_pairs(
    seeds: Sequence[RelationSeed], corpus: RelationCorpus, mentions: BatchMentions, pairs: Iterable[MentionPair]
) -> FloatArray:
    """Return 1 for each of `pairs` that is a link of its seed, and 0 for the others."""
    spans = [range(entity.start, entity.end) for entity in mentions.entities]
    candidates = []
    for subject_index, object_index in pairs:
        seed_index = corpus.batch.payment_indexes[mentions.field_indexes[object_index]]
        subject_span = spans[subject_index] if subject_index != object_index else None
        candidates.append((seed_index, SeedLink(subject_span, spans[object_index])))
    candidate_set = set(candidates)
    for seed_index, seed in enumerate(seeds):
        if any((seed_index, link) not in candidate_set for link in seed.seed_links):
            raise ConfigError(
                f"{seed.source_location}: the subject and object overlap, or have more than five entities between them"
            )
    return np.array([link in seeds[seed_index].seed_links for seed_index, link in candidates], np.float64)
