"""Kinds of spelling variation, each against a list of one entry."""

import pytest

from wirescreen.matching.matcher import Matcher
from wirescreen.watchlists.entries import Entry


def _create_matcher(listed_name, entry_type):
    return Matcher.from_entries({"custom": [Entry("1", listed_name, entry_type)]})


def _summarise_matches(matches):
    return [(match.entry_id, match.text) for match in matches]


@pytest.mark.parametrize(
    ("name", "listed_name", "entry_type", "span", "penalty_name"),
    [
        ("Jelena Matjuchina", "MATYUKHINA, Yelena", "person", "Jelena Matjuchina", "TRANSLITERATED_WORD"),
        ("Wiktor Gordjaew", "GORDYAEV, Viktor", "person", "Wiktor Gordjaew", "TRANSLITERATED_WORD"),
        ("Oleg Kruschelnizki", "KRUZHELNITSKIY, Oleg", "person", "Oleg Kruschelnizki", "VARIANT_WORD"),
        ("Serguei Strijov", "STRIZHOV, Sergey", "person", "Serguei Strijov", "EQUIVALENT_WORD"),
        ("Konstantine Bourlakov", "BURLAKOV, Konstantin", "person", "Konstantine Bourlakov", "EQUIVALENT_WORD"),
        (
            "Володимир Миколайович Мазур",
            "MAZUR, Vladimir Nikolayevich",
            "person",
            "Володимир Миколайович Мазур",
            "EQUIVALENT_WORD",
        ),
        ("Abdul Rahman Yasin", "Abdurrahman Yaseen", "person", "Abdul Rahman Yasin", "TRANSLITERATED_WORD"),
        ("Z. A. Al-Fakhrawi", "AL-FAKHRAWI, Zayn al-Abidin", "person", "Z. A. Al-Fakhrawi", "INITIAL_FOR_WORD"),
        (
            "A. K. Abdul Warith Zadrani",
            "ABDUL WARITH ZADRANI, Abdul Karim",
            "person",
            "A. K. Abdul Warith Zadrani",
            "INITIAL_FOR_WORD",
        ),
        (
            "Viktor and Polina Dravoshenko",
            "DRAVOSHENKO, Viktor Andreyevich",
            "person",
            "Viktor and Polina Dravoshenko",
            "MISSING_MIDDLE_NAME",
        ),
        (
            "Mueller GmbH und Co KG",
            "Müller GmbH & Co. KG",
            "organisation",
            "Mueller GmbH und Co KG",
            "TRANSLITERATED_WORD",
        ),
        (
            "JOINT STOCK COMPANY SPECIAL ECONOMI",
            "JOINT STOCK COMPANY SPECIAL ECONOMIC ZONE KRASKINO",
            "organisation",
            "JOINT STOCK COMPANY SPECIAL ECONOMI",
            "TRUNCATED_NAME",
        ),
        ("Nestle SA", "Nestlé S.A.", "unknown", "Nestle", "COMMON_NAME"),
        ("Thaddeus Wojnarowski", "T. Wojnarowski", "unknown", "Thaddeus Wojnarowski", "INITIAL_FOR_WORD"),
        ("Bill Thackeray", "William Henry Thackeray III", "unknown", "Bill Thackeray", "EQUIVALENT_WORD"),
    ],
)
def test_match_spelling_of_same_party_returns_span(
    find_matches, score_against_name, name, listed_name, entry_type, span, penalty_name
):
    assert _summarise_matches(find_matches(name=name, matcher=_create_matcher(listed_name, entry_type))) == [
        ("1", span)
    ]
    assert penalty_name in [penalty.id.name for penalty in score_against_name(name, listed_name, entry_type).penalties]


@pytest.mark.parametrize(
    ("name", "listed_name", "entry_type"),
    [
        ("Bank of China", "BANK SINA", "organisation"),
        ("LKQ Corp", "LKCK", "organisation"),
        ("Mark Thackeray", "Mary Thackeray", "unknown"),
        ("Badr Hamdan", "HAMDAN, Dr. Mamoun", "person"),
        ("Viktor Petrovich Dravoshenko", "DRAVOSHENKO, Viktor Andreyevich", "person"),
    ],
)
def test_match_similar_name_of_different_party_returns_nothing(find_matches, name, listed_name, entry_type):
    assert find_matches(name=name, matcher=_create_matcher(listed_name, entry_type)) == []


def test_match_goods_with_origin_in_text_requires_whole_name(find_matches):
    matcher = _create_matcher("CUBAN CIGARS TRADE", "organisation")
    assert find_matches("cuban cigars", matcher=matcher) == []
    matches = find_matches("for Cuban Cigars Trade", matcher=matcher)
    assert _summarise_matches(matches) == [("1", "Cuban Cigars Trade")]


def test_match_long_word_with_other_vowels_in_text_returns_match(find_matches):
    matches = find_matches("donation to Sepahkoran", matcher=_create_matcher("SIPAHKURAN", "organisation"))
    assert _summarise_matches(matches) == [("1", "Sepahkoran")]
