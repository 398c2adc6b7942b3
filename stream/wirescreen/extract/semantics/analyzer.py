"""Applies the relation, purpose and sentiment models to a batch."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from wirescreen.events import Entity, Purpose, Relation
from wirescreen.extract.semantics.mentions import PAYER_TYPE, MentionCollector
from wirescreen.extract.semantics.model_file import SemanticModel, read_semantic_models
from wirescreen.extract.semantics.relation_extractor import RelationExtractor
from wirescreen.extract.semantics.text_classifier import TextClassifier
from wirescreen.files.resources import compute_content_hash, get_gazetteer_path
from wirescreen.text.field_batch import FieldBatch

NO_PURPOSE_LABEL = "none"  # the label of training texts that state no purpose


class SemanticAnalyzer:
    """Extracts the relations between a payment's entities, and classifies its purpose and sentiment."""

    def __init__(self, models: Iterable[SemanticModel]) -> None:
        """Of two `models` with the same task and name, the later one is used."""
        active_models = {(model.task, model.name): model for model in models}
        self._purpose_classifier = TextClassifier(active_models["purpose", "purpose"])
        self._sentiment_classifier = TextClassifier(active_models["sentiment", "sentiment"])
        self._relation_extractors = [
            RelationExtractor(model) for model in active_models.values() if model.task == "relation"
        ]
        self._mention_collector = MentionCollector()
        word_list_paths = [
            *sorted(get_gazetteer_path("identifiers").glob("*.toml")),
            *map(get_gazetteer_path, ("meaning/words.toml", "months.txt", "formats/values.yaml")),
        ]
        self.version = compute_content_hash(
            *(model.version.encode() for model in active_models.values()),
            *(path.read_bytes() for path in word_list_paths),
        )

    @classmethod
    def load(cls, paths: Sequence[str | Path] = ()) -> SemanticAnalyzer:
        """Load the default models, then those in `paths`: model files, or directories of `.model` files."""
        return cls(read_semantic_models(paths))

    def extract_relations(self, batch: FieldBatch, entities: Sequence[Sequence[Entity]]) -> list[list[Relation]]:
        """Return the relations of each payment. `entities` has one sequence per payment."""
        relations: list[list[Relation]] = [[] for _ in entities]
        mentions = self._mention_collector.collect_mentions(batch, entities)
        debtors: dict[int, Entity | None] = {}  # by payment index
        for extractor in self._relation_extractors:
            for subject_index, object_index, confidence in extractor.extract_links(mentions):
                payment_index = batch.payment_indexes[mentions.field_indexes[object_index]]
                object_entity = mentions.entities[object_index]
                if subject_index == object_index:
                    if payment_index not in debtors:
                        debtors[payment_index] = _find_debtor_entity(entities[payment_index])
                    subject = _get_payer_entity(debtors[payment_index], object_entity)
                else:
                    subject = mentions.entities[subject_index]
                relations[payment_index].append(Relation(extractor.name, subject, object_entity, round(confidence, 3)))
        return relations

    def classify_purposes(self, batch: FieldBatch) -> list[Purpose]:
        """Return the purpose and sentiment of each payment's `text`."""
        purposes = [Purpose() for _ in batch.records]
        for field_index, label, confidence in self._purpose_classifier.classify_batch(batch):
            if label.name != NO_PURPOSE_LABEL:
                purposes[batch.payment_indexes[field_index]] = Purpose(label.name, label.code, confidence)
        for field_index, label, confidence in self._sentiment_classifier.classify_batch(batch):
            purpose = purposes[batch.payment_indexes[field_index]]
            purpose.sentiment, purpose.sentiment_confidence = label.name, confidence
        return purposes


def _find_debtor_entity(entities: Sequence[Entity]) -> Entity | None:
    return next(
        (entity for entity in entities if entity.field == "debtor.name" and entity.type in ("PER", "ORG")), None
    )


def _get_payer_entity(debtor: Entity | None, object_entity: Entity) -> Entity:
    """Return `debtor`, or an empty `PAYER` entity if there is none or `object_entity` is in a name field."""
    if debtor and not object_entity.field.endswith(".name"):
        return debtor
    return Entity(PAYER_TYPE, "", object_entity.field, start=0, end=0, confidence=1.0)
