"""The list cache directory: one file for each edition, named by its hash, and one state file for each source.

Several processes may share the directory. Files are replaced atomically, and state files are updated under a lock.
A state that cannot be written is kept in memory, and a corrupt state file is restored from its backup.
"""

import fcntl
import logging
import math
import re
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from wirescreen.errors import ConfigError
from wirescreen.files.atomic_write import write_atomically
from wirescreen.watchlists.cache_directory import CacheDirectory
from wirescreen.watchlists.editions import Edition, EncodedEdition, check_format_version
from wirescreen.watchlists.source_state import SourceState

log = logging.getLogger(__name__)

VERSION_PREFIX_PATTERN = re.compile("[0-9a-f]{6,16}")
_MAX_TEMPORARY_DIRECTORY_AGE_SECONDS = 24 * 3600
_CORRUPTION_REPORT_SECONDS = 3600  # a state file is repaired at once, which a metrics scrape would otherwise miss
_LOCK_FILE_NAME = "lock"
_BACKUP_SUFFIX = ".backup"


class EditionCache:
    """Stores editions and source states. It keeps working, and reports an error, while `cache_dir` is not writable."""

    def __init__(self, cache_dir: Path) -> None:
        self.cache_dir = cache_dir.expanduser()
        self.directory = CacheDirectory(self.cache_dir / "lists")
        self._thread_lock = threading.Lock()
        # The keys of the following are source keys.
        self._unsaved_states: dict[str, SourceState] = {}
        self._write_errors: dict[str, str] = {}
        self._corrupt_keys: set[str] = set()
        self._corruption_times: dict[str, float] = {}  # on the monotonic clock

    def open_edition(self, version: str) -> Edition:
        """Open the cached edition whose hash is, or starts with, `version`."""
        paths = self.directory.find_files(version + "*.edition") if VERSION_PREFIX_PATTERN.fullmatch(version) else {}
        if len(paths) != 1:
            raise ConfigError(
                f"no edition {version} is cached in {self.cache_dir}; `wirescreen lists show` prints the versions"
            )
        return Edition.from_file(*paths.values())

    def find_valid_edition(self, version: str) -> Edition | None:
        """Open the cached edition `version`, or return None if it is missing or corrupt."""
        with suppress(ConfigError):
            return self.open_edition(version)
        return None

    def store_edition(self, encoded_edition: EncodedEdition) -> Edition:
        """Write an edition's file, and open it."""
        self.directory.write_file(f"{encoded_edition.version}.edition", encoded_edition.content)
        return self.open_edition(encoded_edition.version)

    def get_error(self, source_key: str) -> str | None:
        """Return why a source's state is not persisted, or that its file was recently found corrupt."""
        if write_error := self._write_errors.get(source_key):
            return write_error
        if time.monotonic() < self._corruption_times.get(source_key, -math.inf) + _CORRUPTION_REPORT_SECONDS:
            return f"the state file {self._get_state_path(source_key)} was empty or corrupt"
        return None

    def read_source_state(self, source_key: str) -> SourceState | None:
        """Read the state of one source, or return None if it has none. Raises ConfigError for an unknown format."""
        if unsaved_state := self._unsaved_states.get(source_key):
            return replace(unsaved_state)
        path = self._get_state_path(source_key)
        try:
            return _read_state_file(path)
        except FileNotFoundError, NotADirectoryError, PermissionError:
            return None
        except OSError, ValueError:
            if source_key not in self._corrupt_keys:
                log.error("%s is empty or corrupt, and will be rewritten", path)
            self._corrupt_keys.add(source_key)
            self._corruption_times[source_key] = time.monotonic()
        with suppress(OSError, ValueError):
            return _read_state_file(path.with_suffix(_BACKUP_SUFFIX))
        return None

    def read_source_states(self) -> dict[str, SourceState]:
        """Read the states of all sources, by source key."""
        source_keys = [*self.directory.find_files("*.json"), *self._unsaved_states]
        return {source_key: state for source_key in source_keys if (state := self.read_source_state(source_key))}

    @contextmanager
    def update_source_state(self, source_key: str, default: SourceState) -> Iterator[SourceState]:
        """Yield a source's state under the lock, and then save it, in memory if its file cannot be written."""
        with self._thread_lock, ExitStack() as exit_stack:
            error: str | None = None
            state, old_content = default, None
            try:
                exit_stack.enter_context(self._acquire_file_lock())
            except OSError as lock_error:
                error = self._describe_write_error(lock_error)
            with suppress(ConfigError):  # `_write_state` reports an unknown format
                if stored_state := self.read_source_state(source_key):
                    state, old_content = stored_state, msgspec.json.encode(stored_state)
            yield state
            if msgspec.json.encode(state) != old_content or self._needs_repair(source_key):
                self._record_write_outcome(source_key, state, error or self._write_state(source_key, state))

    def repair_source_state(self, source_key: str, default: SourceState) -> None:
        """Write a source's state again if its file is corrupt, or if the last write failed."""
        if self._needs_repair(source_key):
            with self.update_source_state(source_key, default):
                pass

    def accept_edition(self, version: str, now: float) -> Edition:
        """Activate the pending edition `version`, for every process that shares the cache directory."""
        edition = self.open_edition(version)
        is_accepted = False
        for source_key, last_read_state in self.read_source_states().items():
            with self.update_source_state(source_key, last_read_state) as state:
                pending_edition = state.pending_edition
                if not pending_edition or pending_edition.version != edition.version:
                    continue
                state.activate_edition(pending_edition, now)
            if write_error := self._write_errors.get(source_key):
                raise ConfigError(f"cannot accept edition {version}: {write_error}")
            is_accepted = True
        if not is_accepted:
            raise ConfigError(f"edition {edition.version} is not pending acceptance; see `wirescreen lists show`")
        return edition

    def prune_editions(self, max_edition_count: int) -> None:
        """Delete the oldest editions beyond `max_edition_count`, except those that a state refers to."""
        with suppress(OSError, ConfigError), self._acquire_file_lock():  # a failure must not stop an update
            self._delete_orphaned_directories()
            paths = list(self.directory.path.glob("*.edition"))
            if len(paths) <= max_edition_count:
                return
            referenced_versions = {
                metadata.version
                for state in self.read_source_states().values()
                for metadata in state.referenced_editions
            }
            paths.sort(key=lambda path: path.stat().st_mtime)
            for path in paths[:-max_edition_count]:
                if path.stem not in referenced_versions:
                    path.unlink()

    def _get_state_path(self, source_key: str) -> Path:
        return self.directory.path / f"{source_key}.json"

    def _needs_repair(self, source_key: str) -> bool:
        return source_key in self._unsaved_states or source_key in self._corrupt_keys

    def _write_state(self, source_key: str, state: SourceState) -> str | None:
        """Write the unsaved editions and then `state`, which refers to them. Return the error, if there is one."""
        path = self._get_state_path(source_key)
        try:
            with suppress(OSError, ValueError):
                _read_state_file(path)  # raises ConfigError for another release's file, which must not be overwritten
            self.directory.save_fallback_files()
            for output_path in (path.with_suffix(_BACKUP_SUFFIX), path):
                write_atomically(output_path, msgspec.json.encode(state))
        except OSError as error:
            return self._describe_write_error(error)
        except ConfigError as error:
            return str(error)
        return None

    def _record_write_outcome(self, source_key: str, state: SourceState, error: str | None) -> None:
        if error is None:
            self._unsaved_states.pop(source_key, None)
            self._write_errors.pop(source_key, None)
            self._corrupt_keys.discard(source_key)
            return
        if error not in self._write_errors.values():
            log.warning("%s; lists stay current, but their editions are not persisted", error)
        self._unsaved_states[source_key] = state
        self._write_errors[source_key] = error

    def _describe_write_error(self, error: OSError) -> str:
        return f"`cache_dir` {self.cache_dir} is not writable: {error.strerror}"

    def _delete_orphaned_directories(self) -> None:
        """Delete the temporary directories of processes that were killed."""
        for directory in self.directory.path.glob("tmp*"):
            with suppress(OSError):
                if time.time() - directory.stat().st_mtime > _MAX_TEMPORARY_DIRECTORY_AGE_SECONDS:
                    shutil.rmtree(directory)

    @contextmanager
    def _acquire_file_lock(self) -> Iterator[None]:
        self.directory.path.mkdir(parents=True, exist_ok=True)
        with (self.directory.path / _LOCK_FILE_NAME).open("a") as lock_file:
            fcntl.flock(lock_file, fcntl.LOCK_EX)
            yield


def _read_state_file(path: Path) -> SourceState:
    """Raises ValueError if the file is corrupt, and ConfigError if its format is unknown."""
    content = msgspec.json.decode(path.read_bytes(), type=dict)
    if not isinstance(content.get("format"), int):
        raise ValueError("the state file has no format version")
    check_format_version(content["format"], path)
    return msgspec.convert(content, SourceState)
