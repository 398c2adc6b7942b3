"""Detects changes to files without reading them."""

from pathlib import Path
from typing import NamedTuple


class FileSignature(NamedTuple):
    """Changes when a file is written or, as Kubernetes does with a ConfigMap, replaced by another."""

    inode: int
    modified_ns: int
    metadata_changed_ns: int  # unlike `modified_ns`, a copy cannot preserve it
    size: int


def get_file_signature(path: Path) -> FileSignature | None:
    """Return the signature of `path`, or None if it is missing or inaccessible."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileSignature(status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
