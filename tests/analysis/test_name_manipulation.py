import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirescreen.analysis.name_manipulation import MANIPULATION_KINDS, generate_manipulated_names
from wirescreen.watchlists.entries import Entry

PERSON = Entry("1", "LOBANOV, Viktor Andreyevich", "person")
COMPANY = Entry("2", "Norvane International Trading and Shipping Ltd")


def generate_names(*entries, sample_size=10, seed=0):
    return list(generate_manipulated_names({"own": entries}, sample_size, seed))


@pytest.mark.parametrize(
    ("entry", "kind", "expected_text"),
    [
        (PERSON, "unchanged", "VIKTOR ANDREYEVICH LOBANOV"),
        (PERSON, "dropped_middle", "VIKTOR LOBANOV"),
        (PERSON, "initials", "V. A. LOBANOV"),
        (PERSON, "cyrillic", "ВИКТОР АНДРЕЕВИЧ ЛОБАНОВ"),
        (COMPANY, "legal_form_changed", "NORVANE INTERNATIONAL TRADING AND SHIPPING LIMITED"),
        (COMPANY, "legal_form_dropped", "NORVANE INTERNATIONAL TRADING AND SHIPPING"),
        (COMPANY, "abbreviation", "NORVANE INTL TRDG AND SHIPPING LTD"),
        (COMPANY, "truncated_35", "NORVANE INTERNATIONAL TRADING AND S"),
    ],
)
def test_generate_for_deterministic_kind_gives_expected_text(entry, kind, expected_text):
    assert [name.text for name in generate_names(entry) if name.kind == kind] == [expected_text]


def test_generate_with_seed_is_reproducible_and_covers_every_kind():
    names = generate_names(PERSON, COMPANY, sample_size=1)
    assert tuple(name.kind for name in names) == MANIPULATION_KINDS
    assert (
        names
        == generate_names(PERSON, COMPANY, sample_size=1)
        != generate_names(PERSON, COMPANY, sample_size=1, seed=1)
    )


@given(st.text(min_size=1), st.sampled_from(["person", "organisation", "unknown"]), st.integers())
def test_generate_for_any_name_gives_only_changed_texts(listed_name, entry_type, seed):
    texts = [name.text for name in generate_names(Entry("1", listed_name, entry_type), seed=seed)]
    assert all(texts)
    assert texts[0] not in texts[1:]
