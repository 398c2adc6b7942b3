"""A cache directory whose writes go to a temporary directory while it is full or read-only."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wirescreen.errors import TransientError
from wirescreen.files.atomic_write import write_atomically

# The system's temporary directory (None) may be on the same disk as the cache, so shared memory is tried after it.
_FALLBACK_PARENTS: tuple[str | None, ...] = (None, "/dev/shm")

# By cache directory and parent. They are deleted when the process exits.
_fallback_directories: dict[tuple[Path, str | None], tempfile.TemporaryDirectory[str]] = {}


class CacheDirectory:
    """Reads files from `path` and from its fallback directories, and writes to the first of them that is writable."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unsaved_paths: set[Path] = set()  # files that exist only in a fallback directory

    def find_files(self, pattern: str) -> dict[str, Path]:
        """Return the files that match `pattern`, by stem. Those in a fallback directory take precedence."""
        fallbacks = (_fallback_directories.get((self.path, parent)) for parent in _FALLBACK_PARENTS)
        directories = [self.path, *(Path(fallback.name) for fallback in fallbacks if fallback)]
        return {
            path.stem: path
            for directory in directories
            if os.access(directory, os.R_OK)
            for path in sorted(directory.glob(pattern))
        }

    def write_file(self, file_name: str, content: bytes) -> None:
        """Write a file atomically. Raises TransientError if no directory is writable."""

        def write_in_directory(directory: Path) -> None:
            write_atomically(directory / file_name, content)
            if directory != self.path:
                self._unsaved_paths.add(directory / file_name)

        self.run_with_fallback(write_in_directory)

    def run_with_fallback[T](self, write: Callable[[Path], T]) -> T:
        """Call `write` with `path`, and then with each fallback directory for as long as it raises OSError."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            return write(self.path)
        except OSError as error:
            reason = error.strerror
        for parent in _FALLBACK_PARENTS:
            with suppress(OSError):
                return write(self._get_fallback_directory(parent))
        raise TransientError(f"neither {self.path} ({reason}) nor a temporary directory is writable; see `cache_dir`")

    def save_fallback_files(self) -> None:
        """Copy the files that were written to a fallback directory to `path`. Raises OSError if that still fails."""
        for path in list(self._unsaved_paths):
            if path.exists():
                write_atomically(self.path / path.name, path.read_bytes())
            self._unsaved_paths.discard(path)

    def _get_fallback_directory(self, parent: str | None) -> Path:
        key = (self.path, parent)
        if key not in _fallback_directories:
            _fallback_directories.setdefault(key, tempfile.TemporaryDirectory(prefix="wirescreen-", dir=parent))
        return Path(_fallback_directories[key].name)
