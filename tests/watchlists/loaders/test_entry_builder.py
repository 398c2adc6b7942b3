import pytest

from wirescreen.watchlists.entries import EntryIdentifier
from wirescreen.watchlists.loaders.entry_builder import EntryBuilder


@pytest.mark.parametrize(
    ("original_text", "number"),
    [
        ("Booklet A5250088", "A5250088"),
        ("Atlantis diplomatic passport no. D0898", "D0898"),
        ("Travel document (Reiseausweis) A 0139", "A 0139"),
        ("R0012098, South Atlantis", "R0012098"),
        ("AB 719004 (Atlantis) issued 02 Jan 2010", "AB 719004"),
    ],
)
def test_add_identifiers_number_with_surrounding_text_strips_text(original_text, number):
    builder = EntryBuilder("1")
    builder.add_name("Zarkovia")
    builder.add_identifiers("passport", original_text)
    assert builder.build_entry().identifiers == (EntryIdentifier("passport", number),)
