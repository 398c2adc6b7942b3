"""The interface of the identifier parsers."""

from collections.abc import Callable

# (start, end, normalized value, country). A plain tuple, because several are created for every payment.
type ParsedIdentifier = tuple[int, int, str | None, str | None]

# Takes a text and the span that a token pattern matched, which it may widen. Returns None for an invalid candidate.
type IdentifierParser = Callable[[str, int, int], ParsedIdentifier | None]
