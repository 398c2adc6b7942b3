import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirescreen.events import Entity, Party, Relation
from wirescreen.matching.matcher import Matcher
from wirescreen.watchlists.entries import Entry, EntryIdentifier, EntryName


def test_birth_date_agreeing_with_weak_alias_creates_match(find_matches):
    assert find_matches(name="Abu Dujana") == []
    (match,) = find_matches(name="Abu Dujana", birth_date="30.06.1975")
    assert match.evidence == ("name", "birth_date")


def test_birth_date_agreeing_with_initials_creates_match(find_matches):
    assert find_matches(name="J. H. Smith") == []
    (match,) = find_matches(name="J. H. Smith", birth_date="1980-05-17", country="GB")
    assert (match.entry_id, match.text, match.evidence) == ("smith", "J. H. Smith", ("name", "birth_date", "country"))


def test_conflict_with_exact_name_lowers_score_but_keeps_match(find_matches):
    conflicts = {"birth_date": "1991-09-09", "country": "FR"}
    (baseline,), (lowered,) = find_matches(name="John Henry Smith"), find_matches(name="John Henry Smith", **conflicts)
    assert lowered.score < baseline.score
    assert [match.entry_id for match in find_matches(name="Viktor Lobamov")] == ["lobanov"]
    assert find_matches(name="Viktor Lobamov", **conflicts) == []


@pytest.mark.parametrize(
    "name",
    ["Margaret Ellison and Viktor Lobamov", "Margaret Ellison Viktor Andreyevich Lobamov", "Viktor & Margaret Lobanov"],
)
def test_birth_date_conflict_with_two_holders_is_ignored(find_matches, name):
    (match,) = find_matches(name=name, birth_date="1991-09-09")
    assert match.entry_id == "lobanov"
    assert [match] == find_matches(name=name)


def test_identifier_of_other_party_does_not_support_name(find_matches):
    matches = find_matches(name="Iouri Chtcherbakov", debtor=Party(identifiers=["passport: X7712345"]))
    assert {match.field: match.evidence for match in matches} == {
        "creditor.name": ("name",),
        "debtor.identifiers.0": ("identifier",),
    }


def test_related_location_agreeing_or_conflicting_changes_score(find_matches):
    def get_score(country):
        company = Entity("ORG", "Norvane Intl Trdg", "text", 0, 17, 0.5)
        location = Entity("LOC", "there", "text", 18, 23, 0.9, country=country)
        return find_matches("Norvane Intl Trdg there", relations=[Relation("located_in", company, location, 0.9)])[
            0
        ].score

    assert get_score("AE") > get_score(None) > get_score("NZ")


@given(
    st.permutations(["Viktor", "Andreyevich", "Lobanov", "Wiktor", "V.", "Lobanoff", "Maria", "and"]),
    st.integers(2, 4),
    st.sampled_from([{"birth_date": "1968-01-02"}, {"birth_date": "1968"}, {"country": "RU"}, {"address": "Moscow"}]),
)
def test_agreeing_attribute_never_lowers_score(find_matches, words, word_count, agreeing):
    name = " ".join(words[:word_count])
    before, after = (
        {match.entry_id: match.score for match in find_matches(name=name, **attributes)}
        for attributes in ({}, agreeing)
    )
    assert after.get("lobanov", 0) >= before.get("lobanov", 0)


def test_birth_date_with_identifier_raises_name_by_both_weights(find_matches):
    aliases = (EntryName("Abu Dujana", weak=True),)
    identifiers = (EntryIdentifier("passport", "X7712345"),)
    entry = Entry("1", "AL-HARTHI, Tariq", "person", aliases, birth_dates=("1975-06-30",), identifiers=identifiers)
    matcher = Matcher.from_entries({"test": [entry]}, threshold=0.99)
    assert find_matches("ref X7712345", name="Abu Dujana", matcher=matcher) == []
    (match,) = find_matches("ref X7712345", name="Abu Dujana", birth_date="1975-06-30", matcher=matcher)
    assert (match.score, match.evidence) == (1.0, ("name", "birth_date", "identifier"))
