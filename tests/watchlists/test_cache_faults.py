"""Lists stay current while the cache directory is full, corrupt or cleared."""

import errno
import os
import shutil
import tempfile

import pytest

from tests.watchlists.helpers import write_list
from wirescreen.errors import ConfigError
from wirescreen.watchlists import cache_directory
from wirescreen.watchlists.edition_cache import EditionCache


@pytest.fixture
def full_directories(monkeypatch):
    """The directories in which a write fails with ENOSPC."""
    directories = []
    replace_file = os.replace

    def replace_unless_full(source, destination):
        if any(destination.is_relative_to(directory) for directory in directories):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        replace_file(source, destination)

    monkeypatch.setattr(os, "replace", replace_unless_full)
    return directories


def test_refresh_with_full_disk_stays_current_and_persists_later(open_lists, list_path, tmp_path, full_directories):
    manager = open_lists(list_path)
    full_directories.append(tmp_path / "cache")
    write_list(list_path, 21)
    manager.refresh()
    for (status,) in (manager.get_statuses(), open_lists(list_path).get_statuses()):
        assert (status.count, "No space left" in status.cache_error) == (21, True)
    full_directories.clear()
    manager.refresh()
    (status,) = manager.get_statuses()
    (state,) = EditionCache(tmp_path / "cache").read_source_states().values()
    assert (status.cache_error, state.active_edition.version) == (None, status.version)
    assert (tmp_path / "cache" / "lists" / f"{status.version}.edition").exists()


def test_refresh_with_full_temporary_directory_uses_next_fallback(
    open_lists, list_path, tmp_path, full_directories, monkeypatch
):
    manager = open_lists(list_path)
    for name in ("temporary", "memory"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr(cache_directory, "_FALLBACK_PARENTS", (None, str(tmp_path / "memory")))
    full_directories += [tmp_path / "cache", tmp_path / "temporary"]
    write_list(list_path, 21)
    manager.refresh()
    assert manager.editions[0].entry_count == 21
    full_directories.append(tmp_path / "memory")
    write_list(list_path, 22)
    manager.refresh()
    (status,) = manager.get_statuses()
    assert (status.count, bool(status.outage), bool(status.cache_error)) == (21, True, True)


def test_accept_with_full_disk_raises(open_lists, list_path, tmp_path, full_directories):
    open_lists(list_path)
    (status,) = open_lists(write_list(list_path, 5)).get_statuses()
    full_directories.append(tmp_path / "cache")
    with pytest.raises(ConfigError, match="not writable"):
        EditionCache(tmp_path / "cache").accept_edition(status.held, 0)


@pytest.mark.parametrize("content", [b"", b"\0\0\0", b"{}", b'{"format":1,"sou', b'{"format":1,"source":7}'])
def test_open_with_corrupt_state_file_repairs_it_and_keeps_guard(open_lists, list_path, tmp_path, content):
    open_lists(list_path)
    (state_path,) = tmp_path.glob("cache/lists/*.json")
    state_path.write_bytes(content)
    (status,) = open_lists(write_list(list_path, 5)).get_statuses()
    assert (status.count, "shrunk" in status.refused, "corrupt" in status.cache_error) == (20, True, True)
    assert open_lists(list_path).get_statuses()[0].cache_error is None


def test_refresh_with_emptied_state_file_and_backup_stays_current(open_lists, list_path, tmp_path):
    manager = open_lists(list_path)
    for path in [*tmp_path.glob("cache/lists/*.json"), *tmp_path.glob("cache/lists/*.backup")]:
        path.write_bytes(b"")
    write_list(list_path, 21)
    manager.refresh()
    (status,) = manager.get_statuses()
    assert (status.count, len(status.history), "corrupt" in status.cache_error) == (21, 2, True)


def test_refresh_with_newer_state_format_stays_current_without_overwriting(open_lists, list_path, tmp_path):
    manager = open_lists(list_path)
    (state_path,) = tmp_path.glob("cache/lists/*.json")
    state_path.write_text('{"format":99}')
    write_list(list_path, 21)
    manager.refresh()
    (status,) = manager.get_statuses()
    assert (status.count, "format 99" in status.cache_error, state_path.read_text()) == (21, True, '{"format":99}')
    with pytest.raises(ConfigError, match="format 99"):
        open_lists(list_path)


def test_refresh_after_cache_is_cleared_merges_refused_edition(open_lists, list_path, tmp_path):
    manager = open_lists(list_path)
    shutil.rmtree(tmp_path / "cache")
    list_path.write_text("id,name\n77,Quillmark\n")
    manager.refresh()
    assert len(manager.editions[0].read_entries()) == 21
