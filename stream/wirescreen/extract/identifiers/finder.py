"""Finds the identifiers in a batch: token patterns yield candidates, and a parser validates and normalizes each."""

from collections.abc import Collection
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.events import Entity
from wirescreen.extract.identifiers import banking, contacts, quantities, wallets
from wirescreen.extract.identifiers.cards import find_cards
from wirescreen.extract.identifiers.parsed_identifier import IdentifierParser, ParsedIdentifier
from wirescreen.extract.identifiers.pattern_compiler import PatternRule, compile_grammar
from wirescreen.extract.identifiers.pattern_matcher import FLAT_SPAN_WIDTH, find_candidates, label_span_tokens
from wirescreen.extract.identifiers.text_masking import mask_texts
from wirescreen.text.field_batch import FIELD_CODE, FieldBatch

IDENTIFIER_TYPES = (
    "EMAIL", "URL", "IBAN", "CARD", "WALLET", "LEI", "IMO", "BIC", "IP", "PHONE", "DATE", "AMOUNT", "REFERENCE",
    "STREET", "POSTCODE",
)  # fmt: skip

_OVERRIDE_CONFIDENCE = 0.95  # from this confidence, an identifier replaces an earlier, less confident one it overlaps
_CARD_RULE = PatternRule("CARD", "card", confidence=0.97)
_CARD_RULE_INDEX = -1  # the last rule, but it sorts before all others
_CANDIDATE_SORT_KEY = itemgetter(0, 1, 3)  # field index, start, rule index


class BatchIdentifiers(NamedTuple):
    """The identifiers of a batch."""

    entities: list[list[Entity]]  # per payment, ordered by field and then by offset
    token_labels: NDArray[np.uint8]  # per token: 1 + the index of its identifier's type in IDENTIFIER_TYPES, or 0
    card_payment_indexes: Collection[int]  # the payments that contain card data
    masked_texts: dict[str, str]  # the masked form of each field text that contains card data


def _parse_card(text: str, start: int, end: int) -> ParsedIdentifier:
    return start, end, "".join(filter(str.isdigit, text[start:end])), None


def _parse_without_validation(text: str, start: int, end: int) -> ParsedIdentifier:
    return start, end, " ".join(text[start:end].upper().split()), None


# The keys are the `reader` values of patterns.toml.
_PARSERS: dict[str | None, IdentifierParser] = {
    None: _parse_without_validation,
    "amount": quantities.parse_amount,
    "bare_host": contacts.parse_bare_host,
    "bic": banking.parse_bic,
    "card": _parse_card,
    "cued_wallet": wallets.parse_cued_wallet,
    "date": quantities.parse_date,
    "email": contacts.parse_email,
    "iban": banking.parse_iban,
    "imo": banking.parse_imo,
    "ip": contacts.parse_ip_address,
    "lei": banking.parse_lei,
    "lettered_postcode": contacts.parse_lettered_postcode,
    "phone": contacts.parse_phone,
    "reference": banking.parse_reference,
    "url": contacts.parse_url,
    "wallet": wallets.parse_wallet,
}


class IdentifierFinder:
    """Finds identifiers. Of two that overlap, the first is kept, unless only the second has a high confidence."""

    def __init__(self) -> None:
        self._grammar, rules = compile_grammar()
        self._rules = [
            (
                rule.entity_type,
                _PARSERS[rule.parser_name],
                rule.confidence,
                IDENTIFIER_TYPES.index(rule.entity_type) + 1,
            )
            for rule in (*rules, _CARD_RULE)
        ]

    def find_identifiers(self, batch: FieldBatch) -> BatchIdentifiers:
        """Return the identifiers in every field of `batch`."""
        candidates = find_candidates(batch, self._grammar, len(self._rules))
        if card_spans_by_field := find_cards(batch.tokens):
            for field_index, card_spans in card_spans_by_field.items():
                if batch.kinds[field_index] != FIELD_CODE:
                    candidates += [[field_index, start, end, _CARD_RULE_INDEX] for start, end in card_spans]
            candidates.sort(key=_CANDIDATE_SORT_KEY)
        entities, flat_spans = self._parse_candidates(batch, candidates)
        token_labels = np.zeros(len(batch.tokens.rows), np.uint8)
        if flat_spans:
            label_span_tokens(
                batch.tokens.rows, batch.tokens.token_offsets, np.array(flat_spans, np.int32), token_labels
            )
        card_payment_indexes = set()
        if masked_texts := mask_texts(batch.tokens, card_spans_by_field):
            card_payment_indexes = set(compress(batch.payment_indexes, map(masked_texts.get, batch.texts)))
        return BatchIdentifiers(entities, token_labels, card_payment_indexes, masked_texts)

    def _parse_candidates(self, batch: FieldBatch, candidates: list[list[int]]) -> tuple[list[list[Entity]], list[int]]:
        """Return the entities per payment, and a flat list of each entity's field index, start, end and token label."""
        entities: list[list[Entity]] = [[] for _ in batch.records]
        flat_spans: list[int] = []
        texts, paths, payment_indexes, rules = batch.texts, batch.paths, batch.payment_indexes, self._rules
        previous_field_index, previous_end, previous_confidence = -1, 0, 0.0
        for field_index, start, end, rule_index in candidates:
            entity_type, parse_candidate, confidence, token_label = rules[rule_index]
            if field_index != previous_field_index:
                previous_field_index, previous_end = field_index, 0
            elif start < previous_end and not previous_confidence < _OVERRIDE_CONFIDENCE <= confidence:
                continue
            text = texts[field_index]
            if not (identifier := parse_candidate(text, start, end)):
                continue
            start, end, value, country = identifier
            payment_entities = entities[payment_indexes[field_index]]
            if start < previous_end and not _evict_overlaps(
                payment_entities, flat_spans, field_index, start, confidence
            ):
                continue
            payment_entities.append(
                Entity(entity_type, text[start:end], paths[field_index], start, end, confidence, value, country)
            )
            flat_spans += field_index, start, end, token_label
            previous_end, previous_confidence = end, confidence
        return entities, flat_spans


def _evict_overlaps(
    entities: list[Entity], flat_spans: list[int], field_index: int, start: int, confidence: float
) -> bool:
    """Remove the field's entities that end after `start`, if all are below `confidence`. Return whether they were."""
    overlap_count = 0
    for entity in reversed(entities):
        if flat_spans[-FLAT_SPAN_WIDTH * (overlap_count + 1)] != field_index or entity.end <= start:
            break
        overlap_count += 1
    if any(entity.confidence >= confidence for entity in entities[-overlap_count:]):
        return False
    del entities[-overlap_count:], flat_spans[-FLAT_SPAN_WIDTH * overlap_count :]
    return True
