import pytest

from support.semantics_evaluation import (
    compute_precision_recall,
    load_relation_cases,
    predict_baseline_links,
    predict_links,
)
from wirescreen import Screener
from wirescreen.training.generator.labelled_text import parse_bracketed_text
from wirescreen.training.semantics.default_models import DEFAULT_RELATION_NAMES
from wirescreen.training.semantics.relation_trainer import build_relation_corpus


def extract_triples(analyzer, *annotated_texts):
    relations_per_text = analyzer.extract_relations(
        *build_relation_corpus([parse_bracketed_text(text) for text in annotated_texts])
    )
    return [
        [(relation.subject.text, relation.type, relation.object.text) for relation in relations]
        for relations in relations_per_text
    ]


@pytest.mark.parametrize("relation_name", DEFAULT_RELATION_NAMES)
def test_default_relation_model_on_test_set_reaches_paper_scores_and_beats_baseline(analyzer, relation_name):
    texts, links_by_relation = load_relation_cases()
    expected_links = links_by_relation[relation_name]
    precision, recall = compute_precision_recall(predict_links(analyzer, texts, relation_name), expected_links)
    baseline_precision, _ = compute_precision_recall(predict_baseline_links(texts, relation_name), expected_links)
    assert precision >= 0.84
    assert recall >= 0.94
    assert precision > baseline_precision


@pytest.mark.parametrize(
    ("annotated_text", "expected"),
    [
        ("[O ACME LTD]\n4 MILL LANE\n[L YORK]", [("ACME LTD", "located_in", "YORK")]),
        ("[O ACME LTD] STEEL CIF [L LAGOS]", []),
        ("[O ACME LTD] ON BEHALF\nOF [P ANN LEE]", [("ACME LTD", "on_behalf_of", "ANN LEE")]),
        ("INV 4 B/O [P ANN LEE]", [("", "on_behalf_of", "ANN LEE")]),
        ("[O ACME LTD] SALARY [P ANN LEE]", []),
    ],
)
def test_extract_relations_with_labelled_entities_returns_expected_triples(analyzer, annotated_text, expected):
    assert extract_triples(analyzer, annotated_text) == [expected]


def test_extract_relations_across_payments_returns_nothing(analyzer):
    assert extract_triples(analyzer, "PAY [O ACME LTD]", "[L YORK] 12") == [[], []]


def test_extract_relations_without_explicit_subject_uses_debtor():
    payment = {"debtor": {"name": "Harbour Trading Ltd"}, "text": "PAID ON BEHALF OF LARCH HOLDINGS LTD"}
    (relation,) = Screener(lists=["sample"]).screen(payment).relations
    expected = ("debtor.name", "on_behalf_of", "LARCH HOLDINGS LTD")
    assert (relation.subject.field, relation.type, relation.object.text) == expected
