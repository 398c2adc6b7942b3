"""Case- and accent-insensitive forms of strings, for comparisons outside the kernels."""

from anyascii import anyascii

# The German and Nordic ASCII spellings, for `str.translate`.
DIGRAPH_SPELLINGS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "å": "aa", "ø": "oe"}
)


def fold_to_ascii(text: str) -> str:
    """Return `text` transliterated to lower-case ASCII."""
    return anyascii(text).lower()
