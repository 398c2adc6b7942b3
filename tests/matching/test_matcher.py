from itertools import product
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.matching_evaluation import predict_same_party
from wirescreen.events import TokenPair
from wirescreen.matching.candidates.term_lookup import MAX_CACHED_WORDS
from wirescreen.matching.indexing.index_builder import build_index
from wirescreen.matching.matcher import Matcher
from wirescreen.training.matching.near_misses import read_near_misses
from wirescreen.watchlists.entries import Entry

VARIANTS = [
    ("lobanov", "Viktor Andreyevich Lobanov"),
    ("lobanov", "Viktor Lobamov"),
    ("lobanov", "Lobanov Viktor"),
    ("lobanov", "V. A. Lobanov"),
    ("lobanov", "Dr. Viktor Lobanov"),
    ("lobanov", "VIKTORLOBANOV"),
    ("lobanov", "Viktor Loba nov"),
    ("lobanov", "Viktor L O B A N O V"),
    ("lobanov", "V1KT0R L0BANOV"),
    ("lobanov", "Viktor Lоbаnоv"),  # Cyrillic vowels
    ("lobanov", "Vik\u200btor Lob\u00adanov"),
    ("lobanov", "Виктор Андреевич Лобанов"),
    ("shcherbakov", "Iouri Chtcherbakov"),
    ("shcherbakov", "Juri Jewgenjewitsch Schtscherbakow"),
    ("harthi", "Tarek Ziad El Harthy"),
    ("harthi", "طارق زياد الحارثي"),
    ("quintanilla", "Rafael Quintanilla"),
    ("quintanilla", "Rafael Antonio Quintanilla Bermejo"),
    ("quintanilla", "El Gavilan Quintanilla Bermejo"),
    ("zhou", "周伟明"),
    ("norvane", "Norvane Intl Trdg Ltd"),
    ("norvane", "NORVANE INTERNATIONAL TRADING"),
    ("tekhnoprom", "Technoprom Sibir LLC"),
    ("tekhnoprom", "ООО «Технопром Сибирь»"),
    ("kraskino", "KRASKINO SCIENTIFIC INSTITUTE OF PR"),
    ("argument", "Argument Joint Stock Company"),
]


@pytest.mark.parametrize(("entry_id", "name"), VARIANTS)
def test_match_name_variant_matches_in_name_field_and_text(find_matches, entry_id, name):
    assert [match.entry_id for match in find_matches(name=name)] == [entry_id]
    assert [match.entry_id for match in find_matches(f"INVOICE 2291 {name} / DEPOSIT")] == [entry_id]


@pytest.mark.parametrize(
    ("entry_id", "text", "span"),
    [
        ("norvane", "ORDERED BY NORVANE INTERNATIO\nNAL TRADING", "NORVANE INTERNATIO\nNAL TRADING"),
        ("tekhnoprom", "/BNF/TEKHNOPROMSIBIR/INV2291", "TEKHNOPROMSIBIR"),
        ("lobanov", "INV2291VIKTOR LOBANOV", "VIKTOR LOBANOV"),
        ("destiny", "FREIGHT M/T DESTINY VOY 14", "DESTINY"),
    ],
)
def test_match_name_inside_text_returns_its_span(find_matches, entry_id, text, span):
    assert [(match.entry_id, match.text) for match in find_matches(text)] == [(entry_id, span)]


def test_match_name_in_address_returns_address_field(find_matches):
    (match,) = find_matches(address="c/o Tekhnoprom Sibir, 4 Alder Close")
    assert (match.field, match.text) == ("creditor.address", "Tekhnoprom Sibir")


@pytest.mark.parametrize("separator", [" and ", " / ", " "])
def test_match_two_people_in_one_field_returns_both(find_matches, separator):
    matches = find_matches(name=separator.join(["Viktor Lobanov", "Rafael Quintanilla Bermejo"]))
    assert {match.entry_id for match in matches} == {"lobanov", "quintanilla"}


@pytest.mark.parametrize(
    "name",
    [
        "Boris Andreyevich Lobanov",
        "Viktor Petrovich Lobanov",
        "Emilio Quintanilla Bermejo",
        "Zhou Weiping",
        "J. Smith",
        "John E. Smith",
        "Lobanov",
        "Abu Dujana",
        "El Gavilan",
        "Tekhnoprom Ural LLC",
        "International Trading Limited",
        "Destiny Holloway",
    ],
)
def test_match_different_party_returns_nothing(find_matches, name):
    assert find_matches(name=name) == []


@pytest.mark.parametrize("text", ["sorry about the argument", "destiny 2 season pass", "gift for abu dujana"])
def test_match_ordinary_word_or_weak_alias_in_text_returns_nothing(find_matches, text):
    assert find_matches(text) == []


def test_match_closer_or_rarer_name_scores_higher(find_matches):
    names = ["Viktor Andreyevich Lobanov", "Viktor Andreyevich Lobamov", "Viktor Lobamov"]
    exact, misspelled, partial = (find_matches(name=name)[0].score for name in names)
    assert exact > misspelled > partial
    assert exact > find_matches(name="John Henry Smith")[0].score


def test_match_misspelled_name_reports_reasons_and_alignment(find_matches):
    (match,) = find_matches(name="Viktor Lobamov")
    assert match.reasons[0] == "resembles the listed name 'LOBANOV, Viktor Andreyevich'"
    messages = [reason.rpartition(" (-0.")[0] for reason in match.reasons[1:]]
    assert {"'Lobamov' for 'LOBANOV': typing error", "the middle name 'Andreyevich' is missing"} <= set(messages)
    assert match.alignment == (
        TokenPair("Viktor", "Viktor", "exact"),
        TokenPair("Lobamov", "LOBANOV", "typing error"),
        TokenPair("", "Andreyevich", "missing"),
    )


def test_match_party_on_two_lists_has_one_party_id(find_matches, entries):
    matcher = Matcher.from_entries({"a": entries, "b": [Entry("7", "Viktor Andreyevich Lobanov", "person")]})
    matches = find_matches(name="Viktor Lobanov", matcher=matcher)
    assert [(match.list, match.party) for match in matches] == [("a", "a:lobanov"), ("b", "a:lobanov")]


def test_search_near_miss_pairs_meets_minimum_accuracy():
    pairs = read_near_misses()
    for label in (True, False):
        is_correct = [predict_same_party(pair) == label for pair in pairs if pair.is_same_party == label]
        assert sum(is_correct) / len(is_correct) >= 0.93


@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from(["Виктор Андреевич Лобанов", "Tekhnoprom Sibir"]))
def test_match_arbitrary_context_offsets_index_original_text(find_matches, prefix, suffix, name):
    text = f"{prefix} / {name} / {suffix}"
    matches = find_matches(text)
    assert all(match.text == text[match.start : match.end] for match in matches)
    assert any(match.start <= len(prefix) + 3 and name in match.text for match in matches)


def test_match_long_text_of_name_words_finds_final_name(find_matches):
    text = "John Henry Viktor Rafael Tariq International Trading " * 190 + "/ Tekhnoprom Sibir"
    assert "tekhnoprom" in [match.entry_id for match in find_matches(text)]


@pytest.mark.parametrize(
    ("name", "is_match"),
    [
        ("Falcon Air Dubai", True),
        ("FALCON AIR HAMBURG BRANCH", True),
        ("Falcon Air Cargo", True),
        ("Falcon Dubai", False),
        ("Destiny London", False),
    ],
)
def test_match_company_with_suffix_matches_only_whole_distinctive_name(find_matches, name, is_match):
    entries = [Entry("1", "FALCON AIR", "organisation"), Entry("2", "DESTINY", "organisation")]
    filler_entries = [Entry(f"o{number}", f"QUOR{number}X", "organisation") for number in range(3000)]
    assert bool(find_matches(name=name, matcher=Matcher.from_entries({"test": entries + filler_entries}))) == is_match


def test_match_after_term_cache_overflow_returns_same_matches(find_matches, entries):
    matcher = Matcher.from_entries({"test": entries})
    expected = find_matches(name="Viktor Lobamov", matcher=matcher)
    find_matches(" ".join(map("".join, product(ascii_lowercase[:18], repeat=4))), matcher=matcher)  # 105,000 words
    assert matcher._candidate_finder._term_cache.counters[0]["word_count"] < MAX_CACHED_WORDS
    assert find_matches(name="Viktor Lobamov", matcher=matcher) == expected != []


@pytest.mark.parametrize(("threshold", "expected"), [(None, 0.8), (0.9, 0.9)])
def test_threshold_default_or_given_is_effective_value(threshold, expected):
    assert Matcher.from_entries({}, threshold).threshold == expected


@pytest.mark.parametrize("threshold", [None, 1.0])
def test_verify_index_with_valid_index_returns_true(entries, threshold):
    assert Matcher.from_entries({"test": entries}, threshold).verify_index()


@pytest.mark.parametrize("lists", [{}, {"test": []}, {"test": [Entry("1", "???", "unknown")]}])
def test_verify_index_without_names_returns_true(lists):
    assert Matcher.from_entries(lists).verify_index()


@pytest.mark.parametrize("name", ["X", "7", "The", "LLC", "周伟明", "A. B.", " ".join(f"word{i}" for i in range(60))])
def test_verify_index_with_one_unusual_name_returns_true(name):
    assert Matcher.from_entries({"test": [Entry("1", name, "unknown")]}).verify_index()


def test_verify_index_with_stale_hashes_returns_false(entries):
    index = build_index({"test": entries})
    index.dictionary.exact_table[:, 0] += 1
    assert not Matcher(index).verify_index()
