from wirescreen.matching.indexing import entry_reader
from wirescreen.matching.matcher import Matcher


def test_entry_reader_with_many_entries_limits_cache_size(find_matches, entries, monkeypatch):
    monkeypatch.setattr(entry_reader, "_CACHE_SIZE", 2)
    matcher = Matcher.from_entries({"test": entries})
    for entry in entries:
        assert [match.entry_id for match in find_matches(name=entry.name, matcher=matcher)] == [entry.id]
    assert matcher._entry_reader.get_name.cache_info().currsize == 2
    assert matcher._entry_reader.get_entry.cache_info().currsize == 2
