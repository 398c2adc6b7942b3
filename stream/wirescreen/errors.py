"""The exception types. A message names the field and the remedy, and never includes payment content."""


class WirescreenError(Exception):
    """Base class of the errors that are reported to the user as a one-line message."""


class ConfigError(WirescreenError):
    """A setting, list, model or rule file is invalid: refuse to start, or keep the active version."""


class TransientError(WirescreenError):
    """An external service is unavailable: retry without committing offsets."""


class Rejected(WirescreenError):
    """One record cannot be screened: write it to the dead-letter topic and continue.

    `cause` is one of a small, fixed set of values, so it can be a metric label.
    """

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return f"{self.cause}: {self.message}"
