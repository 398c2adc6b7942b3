from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from wirescreen.watchlists.edition_merge import merge_entries
from wirescreen.watchlists.entries import Entry, EntryIdentifier, EntryName


@st.composite
def draw_entry(draw):
    name, *aliases = draw(st.lists(st.sampled_from("ABCDE"), min_size=1, max_size=3, unique=True))
    return Entry(
        id=draw(st.sampled_from(["1", "2", "3", "1-2"])),
        name=name,
        type=draw(st.sampled_from(["unknown", "person", "vessel"])),
        aliases=tuple(EntryName(alias, draw(st.booleans())) for alias in aliases),
        identifiers=tuple(
            EntryIdentifier("bic", value) for value in draw(st.lists(st.sampled_from("XY"), unique=True))
        ),
    )


EDITIONS = st.lists(draw_entry(), unique_by=lambda entry: entry.id)


def contains_entry(container, entry):
    names = {*container.all_names, *(EntryName(name.text, weak=True) for name in container.all_names)}
    return names >= set(entry.all_names) and set(container.identifiers) >= set(entry.identifiers)


@given(EDITIONS, EDITIONS)
def test_merge_entries_for_any_editions_keeps_every_value_and_active_id(active_entries, new_entries):
    merged_entries = merge_entries(active_entries, new_entries)
    merged_by_id = {entry.id: entry for entry in merged_entries}
    assert len(merged_by_id) == len(merged_entries)
    assert all(contains_entry(merged_by_id[entry.id], entry) for entry in active_entries)
    assert all(any(contains_entry(merged, entry) for merged in merged_entries) for entry in new_entries)


@given(EDITIONS, EDITIONS)
def test_merge_entries_repeated_changes_nothing(active_entries, new_entries):
    merged_entries = merge_entries(active_entries, new_entries)
    assert merge_entries(merged_entries, new_entries) == merged_entries


@given(EDITIONS)
def test_merge_entries_with_renumbered_subset_returns_active_entries(entries):
    renumbered_entries = [replace(entry, id=str(index)) for index, entry in enumerate(reversed(entries[1:]))]
    assert merge_entries(entries, renumbered_entries) == entries


def test_merge_entries_with_reused_id_keeps_parties_separate():
    merged_entries = merge_entries([Entry("1", "Zarkovia")], [Entry("1", "Quillmark")])
    assert merged_entries == [Entry("1", "Zarkovia"), Entry("1-2", "Quillmark")]
