import random
from itertools import pairwise

import pytest
from nltk.classify import NaiveBayesClassifier
from nltk.probability import FreqDist, LaplaceProbDist

from support.semantics_evaluation import build_payment_batch, classify_test_texts, compute_macro_f1
from wirescreen.events import Party, Payment, Purpose
from wirescreen.extract.semantics.text_classifier import TextClassifier
from wirescreen.training.semantics.classifier_trainer import ClassifierExample, train_classifier


def classify_text(analyzer, text):
    return analyzer.classify_purposes(build_payment_batch([Payment(text=text)]))[0]


def list_ngrams(three_word_text):
    words = three_word_text.split()
    return [*words, *pairwise(words), tuple(words)]


def test_classify_batch_on_training_texts_matches_nltk():
    rng = random.Random(2)
    words_by_label = {"up": ["ace", "fine", "okay"], "down": ["okay", "dull", "grim", "fine"]}
    labels = rng.choices(list(words_by_label), k=40)
    cases = [(" ".join(rng.choices(words_by_label[label], k=3)), label) for label in labels]
    vocabulary = {ngram for text, _ in cases for ngram in list_ngrams(text)}
    likelihoods = {}
    for label in words_by_label:
        ngram_counts = FreqDist(
            ngram for text, text_label in cases if text_label == label for ngram in list_ngrams(text)
        )
        likelihoods |= {(label, index): LaplaceProbDist(ngram_counts, len(vocabulary)) for index in range(6)}
    reference = NaiveBayesClassifier(LaplaceProbDist(FreqDist(labels)), likelihoods)
    classifier = TextClassifier(
        train_classifier("sentiment", [ClassifierExample(*case) for case in cases], threshold=0.01)
    )
    predictions = classifier.classify_batch(build_payment_batch(Payment(text=text) for text, _ in cases))
    for (text, _), (_, label, probability) in zip(cases, predictions, strict=True):
        expected = reference.prob_classify(dict(enumerate(list_ngrams(text))))
        assert label.name == expected.max()
        assert probability == pytest.approx(expected.prob(label.name), abs=0.001)


@pytest.mark.parametrize("task", ["purpose", "sentiment"])
def test_default_classifier_on_held_out_texts_reaches_macro_f1(analyzer, task):
    assert compute_macro_f1(classify_test_texts(analyzer, task)) >= 0.85


@pytest.mark.parametrize(
    ("text", "label", "code"),
    [
        ("REF ROBERT REASON SHOP RENTAL", "rent", "RENT"),
        ("Ladenmiete Mai", "rent", "RENT"),
        ("ЗАРПЛАТА ЗА МАЙ", "salary", "SALA"),
        ("ONLINE CASINO DEPOSIT", "gambling", "GAMB"),
        ("INV 2291", None, None),
        ("SALARY RENT", None, None),
    ],
)
def test_classify_purposes_with_text_returns_label_or_abstains(analyzer, text, label, code):
    purpose = classify_text(analyzer, text)
    assert (purpose.label, purpose.code, purpose.confidence is None) == (label, code, label is None)


@pytest.mark.parametrize("text", ["I will kill you", "rent for june you bitch", "go kill yourself", "te voy a matar"])
def test_sentiment_of_threat_or_insult_is_abusive(analyzer, text):
    assert classify_text(analyzer, text).sentiment == "abusive"


@pytest.mark.parametrize(
    "text", ["weed killer", "SCUNTHORPE", "Miete u. die Nebenkosten", "we will pay you in full", "DIE CASTING ORDER 7"]
)
def test_sentiment_of_ordinary_text_is_not_abusive(analyzer, text):
    assert classify_text(analyzer, text).sentiment != "abusive"


def test_classify_purposes_with_several_payments_uses_only_each_text_field(analyzer):
    payments = [
        Payment(debtor=Party(name="Casino Rent")),
        Payment(text="salary"),
        Payment(text="..."),
        Payment(text="rent"),
    ]
    purposes = analyzer.classify_purposes(build_payment_batch(payments))
    assert [purpose.label for purpose in purposes] == [None, "salary", None, "rent"]
    assert purposes[0] == purposes[2] == Purpose()
    assert analyzer.classify_purposes(build_payment_batch([])) == []
