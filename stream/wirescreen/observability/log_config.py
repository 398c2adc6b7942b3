"""Structured logs that contain no payment content."""

import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

import msgspec

from wirescreen.config.settings import Settings
from wirescreen.errors import WirescreenError
from wirescreen.terminal_escaping import escape_for_terminal

_STANDARD_ATTRIBUTES = {*logging.makeLogRecord({}).__dict__, "message", "asctime"}
# aiohttp's error reports quote the bytes of a malformed request.
_LIBRARY_LOG_LEVELS = {
    "faust": logging.WARNING,
    "mode": logging.WARNING,
    "aiohttp": logging.CRITICAL,
    "numba": logging.WARNING,
}


def configure_logging(settings: Settings) -> None:
    """Log to standard error: JSON lines, or plain text on a terminal."""
    use_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter() if use_json else _TextFormatter())
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    for name, level in _LIBRARY_LOG_LEVELS.items():
        logging.getLogger(name).setLevel(level)


def _get_log_fields(record: logging.LogRecord) -> dict[str, Any]:
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage(),
    }
    fields |= {name: value for name, value in record.__dict__.items() if name not in _STANDARD_ATTRIBUTES}
    if record.exc_info and (error := record.exc_info[1]):
        # Another library's exception may quote the value that it failed on, so only its type and stack are logged.
        fields["error"] = str(error) if isinstance(error, WirescreenError) else type(error).__name__
        frames = traceback.extract_tb(error.__traceback__)
        fields["stack"] = " > ".join(f"{frame.filename}:{frame.lineno}" for frame in frames)
    return fields


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return msgspec.json.encode(_get_log_fields(record), enc_hook=str).decode()


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _get_log_fields(record)
        time, level, _, message = (fields.pop(name) for name in ("time", "level", "logger", "message"))
        parts = [time, level.upper(), message, *(f"{name}={value}" for name, value in fields.items())]
        return escape_for_terminal(" ".join(parts))
