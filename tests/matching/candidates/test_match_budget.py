import random

import pytest

from wirescreen.errors import Rejected
from wirescreen.events import Payment, Record, Source
from wirescreen.matching import matcher as matcher_module
from wirescreen.matching.candidates import candidate_finder, match_budget
from wirescreen.text.field_batch import FieldBatch


def _match_texts(matcher, texts, *, is_one_message=False):
    records = [
        Record(Payment(text=text), Source(index=i, count=len(texts)) if is_one_message else Source(index=0, count=1))
        for i, text in enumerate(texts)
    ]
    return matcher.match(FieldBatch(records), [[]] * len(texts), [[]] * len(texts))


def _create_varied_text(name_count):
    rng = random.Random(1)
    return " ".join(f"Viktor Lobanov {rng.randrange(10**4)}" for _ in range(name_count))


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(match_budget, "MAX_WORK", 200 * match_budget.SCORING_WORK)


def test_matcher_repetitive_text_scores_each_context_once(matcher, monkeypatch):
    comparisons, create_comparison = [], matcher_module.NameComparison
    monkeypatch.setattr(
        matcher_module,
        "NameComparison",
        lambda *args, **kwargs: comparisons.append(1) or create_comparison(*args, **kwargs),
    )
    filler = "VIKTOR LOBANOV " * 1500
    [matches] = _match_texts(matcher, [f"{filler}; TEKHNOPROM SIBIR; {filler}"])
    assert {match.entry_id for match in matches} == {"lobanov", "tekhnoprom"}
    assert len(comparisons) < 100


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize(
    "text", [_create_varied_text(200), " ".join(f"NORVAEAD {i}" for i in range(300))], ids=["names", "identifiers"]
)
def test_matcher_payment_past_the_work_limit_is_rejected(matcher, text):
    with pytest.raises(Rejected, match="too-large"):
        _match_texts(matcher, [text])
    assert _match_texts(matcher, ["Viktor Lobanov"])[0]


@pytest.mark.usefixtures("small_budget")
def test_matcher_work_limit_applies_to_a_message_and_not_to_a_batch(matcher):
    texts = [_create_varied_text(40)] * 10
    assert all(_match_texts(matcher, texts))
    with pytest.raises(Rejected, match="too-large"):
        _match_texts(matcher, texts, is_one_message=True)


def test_matcher_field_past_the_hit_limit_is_rejected(matcher, monkeypatch):
    monkeypatch.setattr(candidate_finder, "MAX_FIELD_HITS", 1)
    with pytest.raises(Rejected, match="too-large"):
        _match_texts(matcher, ["a " * 50_000])


@pytest.mark.usefixtures("small_budget")
def test_matcher_repeated_identifier_is_scored_within_the_work_limit(matcher):
    [matches] = _match_texts(matcher, ["NORVAEAD " * 5000])
    assert [match.entry_id for match in matches] == ["norvane"]
