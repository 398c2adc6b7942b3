"""Tests that the work of the rules on one payment is linear in its size."""

from tests.rules.factories import build_match, evaluate_payment, load_rules
from wirescreen.events import Entity, Relation
from wirescreen.rules import findings, predicates

ITEM_COUNT = 400


def test_undeclared_relation_with_many_parties_tokenises_each_name_once(tmp_path, monkeypatch):
    tokenised_texts = []
    split_folded_words = predicates.split_folded_words
    monkeypatch.setattr(
        predicates, "split_folded_words", lambda texts: tokenised_texts.extend(texts) or split_folded_words(texts)
    )
    condition = "{relation: {type: on_behalf_of, undeclared: true}}"
    rules = load_rules(tmp_path, f"rules: [{{id: hidden, action: review, when: {condition}}}]")
    entities = [Entity("ORG", f"Acme {index}", "text", 0, 4, 1.0) for index in range(ITEM_COUNT)]
    payment = {"text": "Acme", "intermediaries": [{"name": f"Bank {index}"} for index in range(ITEM_COUNT)]}
    relations = [Relation("on_behalf_of", entity, entity, 1.0) for entity in entities]
    assert evaluate_payment(rules, payment, relations=relations).decision == "review"
    assert len(tokenised_texts) <= 2 * ITEM_COUNT


def test_finding_with_many_matches_describes_only_cited_ones(tmp_path, monkeypatch):
    described_groups = []
    monkeypatch.setattr(findings, "_describe_matches", lambda matches: described_groups.append(matches) or "match")
    matches = [build_match(field=f"note{index}") for index in range(ITEM_COUNT)]
    (finding,) = evaluate_payment(load_rules(tmp_path, "rules: []"), {"text": "rent"}, matches=matches).findings
    assert finding.reason.endswith(f"and {ITEM_COUNT - len(described_groups)} more")
    assert len(described_groups) < ITEM_COUNT / 10
