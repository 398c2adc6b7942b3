import os

import pytest

from wirescreen.config.settings import Settings
from wirescreen.matching.indexing import disk_cache
from wirescreen.matching.matcher import Matcher
from wirescreen.watchlists.list_manager import Shelf


def _load_editions(directory, listed_name="Quillmark Freight Ltd"):
    (directory / "custom.csv").write_text(f"name\n{listed_name}\n")
    return Shelf([str(directory / "custom.csv")], Settings().refresh, directory).editions


def _list_index_files(directory):
    return set(directory.glob("indexes/*.index"))


@pytest.fixture(autouse=True)
def reset_builder_version():
    yield
    disk_cache._compute_builder_version.cache_clear()


def test_open_with_cached_index_does_not_rebuild(tmp_path, monkeypatch):
    editions = _load_editions(tmp_path)
    Matcher.open(editions, tmp_path, None)
    monkeypatch.setattr(disk_cache, "build_index", lambda lists: pytest.fail("the cached index was not used"))
    assert Matcher.open(editions, tmp_path, None).verify_index()


def test_open_with_corrupt_index_rebuilds_it(find_matches, tmp_path):
    editions = _load_editions(tmp_path)
    Matcher.open(editions, tmp_path, None)
    (index_path,) = _list_index_files(tmp_path)
    expected_content = index_path.read_bytes()
    index_path.write_bytes(expected_content[:-9] + b"\xff" * 9)
    (match,) = find_matches(name="Quilmark Freight", matcher=Matcher.open(editions, tmp_path, None, in_subprocess=True))
    assert match.name == "Quillmark Freight Ltd"
    assert index_path.read_bytes() == expected_content


@pytest.mark.parametrize("version_function", ["get_source_fingerprint", "compute_reference_data_version"])
def test_open_after_code_or_gazetteer_change_builds_new_index(tmp_path, monkeypatch, version_function):
    editions = _load_editions(tmp_path)
    Matcher.open(editions, tmp_path, None)
    monkeypatch.setattr(disk_cache, version_function, lambda: "changed")
    disk_cache._compute_builder_version.cache_clear()
    Matcher.open(editions, tmp_path, None)
    assert len(_list_index_files(tmp_path)) == 2


def test_open_after_list_change_matches_only_new_names(find_matches, tmp_path):
    Matcher.open(_load_editions(tmp_path), tmp_path, None)
    matcher = Matcher.open(_load_editions(tmp_path, "Dravoshenko Metals Ltd"), tmp_path, None)
    assert [match.name for match in find_matches(name="Dravoshenko Metals", matcher=matcher)] == [
        "Dravoshenko Metals Ltd"
    ]
    assert find_matches(name="Quillmark Freight Ltd", matcher=matcher) == []


def test_open_with_full_cache_evicts_least_recently_used(tmp_path):
    (tmp_path / "indexes").mkdir()
    old_paths = [tmp_path / "indexes" / f"{i}.index" for i in range(disk_cache.MAX_CACHED_INDEXES)]
    for timestamp, path in enumerate(old_paths):
        path.touch()
        os.utime(path, (timestamp, timestamp))
    Matcher.open(_load_editions(tmp_path), tmp_path, None)
    assert _list_index_files(tmp_path) & set(old_paths) == set(old_paths[1:])
