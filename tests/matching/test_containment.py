"""A listed name beside other words in a name field."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

LISTED_PHRASES = [
    "Viktor Lobanov",
    "Lobamov Viktor Andreyevich",
    "V. A. Lobanov",
    "Tariq al-Harthi",
    "Zhou Weiming",
    "John Smith",
    "Norvane Intl Trading",
    "Norvane",
    "Tekhnoprom",
    "JSC Argument",
    "M/V Destiny",
    "Kraskino Scientific Institute of Pr",
]
OTHER_WORDS = [
    "CARGO",
    "DEPT",
    "USD",
    "ACCOUNT",
    "MESSRS",
    "c/o",
    "123456",
    "7",
    "Maria",
    "Qorvath",
    "GmbH",
    "Ltd",
    "Dubai",
    "and",
    "&",
    ",",
    "/",
    "(",
    ")",
    "A.",
    "the",
    "Jr",
    "Group",
]
words = st.lists(st.sampled_from(OTHER_WORDS), max_size=4)


@settings(max_examples=1500)
@given(words, st.sampled_from(LISTED_PHRASES), words)
def test_match_string_that_matches_as_text_scores_no_lower_as_name(find_matches, before, phrase, after):
    value = " ".join([*before, phrase, *after])
    name_scores = {match.entry_id: match.score for match in find_matches(name=value)}
    for match in find_matches(value):
        assert name_scores.get(match.entry_id, 0) >= match.score


@pytest.mark.parametrize(
    "template", ["{} USD ACCOUNT", "MESSRS {}", "Hollis Freight Ltd c/o {}", "123456 {}", "{} A/C 20417"]
)
def test_match_exact_name_beside_field_words_matches(find_matches, entries, template):
    for entry in entries:
        assert entry.id in [match.entry_id for match in find_matches(name=template.format(entry.name))]


@pytest.mark.parametrize("name", ["MAHAN AIR CARGO DEPT", "Dubai Mahan Air", "URGENT MAHAN AIR"])
def test_screen_distinctive_name_beside_ordinary_words_matches(ofac_screener, name):
    assert "MAHAN AIR" in [match.name for match in ofac_screener.screen({"creditor": {"name": name}}).matches]
