"""Resolves a `--list` value (a spec) to files, URLs and pinned editions."""

import logging
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from wirescreen.config.settings import RefreshSettings
from wirescreen.errors import ConfigError
from wirescreen.files.file_signatures import FileSignature, get_file_signature
from wirescreen.files.resources import compute_content_hash, get_gazetteer_path
from wirescreen.watchlists.edition_cache import VERSION_PREFIX_PATTERN
from wirescreen.watchlists.loaders import ofac_csv
from wirescreen.watchlists.loaders.label_mappings import get_publisher_urls
from wirescreen.watchlists.source_state import SourceKind

log = logging.getLogger(__name__)


_SAMPLE_LIST_PATH = "lists/sample.csv"
_URL_PATTERN = re.compile(r"https?://", re.IGNORECASE)
_FILE_SUFFIX_PATTERN = re.compile(r"(?:\.[a-z]{1,6})?(?:\.gz)?$", re.IGNORECASE)
# The files in a list directory that are not lists: documentation, checksums, editor backups and partial copies.
_IGNORED_FILE_PATTERN = re.compile(
    r"^[.~#]|^(?:readme|licen[cs]e)\b|(?:~|\.(?:md|pdf|xsd|ya?ml|log|db|ini|sha\d*|md5|sig|asc|bak|old|tmp|part))$",
    re.IGNORECASE,
)


class ListSource(NamedTuple):
    """A file path or a URL. Without `name`, the list is named after its publisher, or else after its file."""

    location: Path | str
    name: str | None = None

    @property
    def key(self) -> str:
        """The stem of the source's state file."""
        return compute_content_hash(os.fsencode(self.location))

    @property
    def kind(self) -> SourceKind:
        """The kind of source, which determines when the list becomes stale."""
        if isinstance(self.location, str):
            return "download"
        return "sample" if self.location == get_gazetteer_path(_SAMPLE_LIST_PATH) else "file"

    @property
    def redacted_location(self) -> str:
        """`location` without credentials or query."""
        return str(self.location) if isinstance(self.location, Path) else redact_url(self.location)

    @property
    def file_name(self) -> str:
        """The last path component of `location`."""
        if isinstance(self.location, Path):
            return self.location.name
        return unquote(self.redacted_location.rstrip("/").rpartition("/")[2])

    @property
    def stem(self) -> str:
        """`file_name` without its suffixes."""
        return _FILE_SUFFIX_PATTERN.sub("", self.file_name, count=1) or "list"


class PinnedEdition(NamedTuple):
    """A reference to a cached edition, such as `ofac-sdn@HASH`."""

    name: str
    version: str


def resolve_list_spec(spec: str, settings: RefreshSettings) -> list[ListSource | PinnedEdition]:
    """Return the sources that `spec` refers to. A directory may contain several."""
    if _URL_PATTERN.match(spec):
        return [ListSource(spec)]
    if spec.lower() == "sample":
        return [ListSource(get_gazetteer_path(_SAMPLE_LIST_PATH))]
    path = _make_absolute_path(spec)
    if url := _get_urls_by_name(settings).get(spec.lower()):
        if not path.exists():
            return [ListSource(url, spec.lower())]
        log.warning("list %s is read from %s instead of being downloaded; write ./%s if intended", spec, path, spec)
    if is_directory_spec(spec):
        return [ListSource(file_path) for file_path in _find_lists_in_directory(path)]
    if os.path.isfile(path):  # noqa: PTH113
        return [ListSource(path)]
    list_name, _, version = spec.rpartition("@")
    if VERSION_PREFIX_PATTERN.fullmatch(version):
        return [PinnedEdition(list_name, version)]
    redacted_spec = redact_url(spec) if "://" in spec else spec
    raise ConfigError(f"list {redacted_spec}: no such file or directory; {format_list_usage(settings)}")


def is_directory_spec(spec: str) -> bool:
    """Return whether `spec` is the path of a directory."""
    return bool(spec) and os.path.isdir(_make_absolute_path(spec))  # noqa: PTH112 (Path.is_dir raises for a long name)


def format_list_usage(settings: RefreshSettings) -> str:
    """Describe the values that `--list` accepts, for an error message."""
    list_names = ", ".join(_get_urls_by_name(settings))
    return f"give `--list` a file, a directory, a URL, `sample`, or one of {list_names}"


def find_list_files(path: Path) -> list[Path]:
    """Return `path` and, if it is OFAC's main CSV file, its companion files."""
    if ofac_csv.detect_file_role(path) == "main":
        return [path, *ofac_csv.find_companion_files(path).values()]
    return [path]


def read_list_signatures(path: Path) -> list[FileSignature | None]:
    """Return the signatures of the files of the list at `path`."""
    try:
        return [get_file_signature(file_path) for file_path in find_list_files(path)]
    except OSError:
        return []


def redact_url(url: str) -> str:
    """Remove the user name, password, query and fragment from `url`, since any of them may be a secret."""
    scheme, _, remainder = url.partition("://")
    if re.search("[?#].*@", remainder):  # the `@` may end a password or be part of the query
        return f"{scheme}://..."
    host_and_path = re.split("[?#]", remainder.rpartition("@")[2])[0]
    return f"{scheme}://{host_and_path}"


def _make_absolute_path(spec: str) -> Path:
    # Symbolic links are not resolved, because a link may later be pointed at another file.
    return Path(os.path.abspath(os.path.expanduser(spec)))  # noqa: PTH100, PTH111


def _get_urls_by_name(settings: RefreshSettings) -> dict[str, str]:
    return get_publisher_urls() | {list_name.lower(): url for list_name, url in settings.urls.items()}


def _find_lists_in_directory(directory: Path) -> list[Path]:
    try:
        paths = [
            path
            for path in sorted(directory.iterdir())
            if path.is_file() and not _IGNORED_FILE_PATTERN.search(path.name)
        ]
    except OSError as error:
        raise ConfigError(f"list {directory}: {error.strerror}") from None
    ofac_roles = {path: ofac_csv.detect_file_role(path) for path in paths}
    list_paths = [path for path in paths if ofac_roles[path] not in ofac_csv.COMPANION_ROLES]
    if not list_paths:
        reason = "OFAC's main file, such as sdn.csv, is missing" if paths else "the directory is empty"
        raise ConfigError(f"list {directory}: {reason}")
    if "main" in ofac_roles.values():
        return list_paths
    # Without a main file, files that resemble companions are loaded last, as lists of their own.
    return sorted(paths, key=lambda path: path not in list_paths)
