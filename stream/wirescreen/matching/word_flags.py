"""The packed integer that classifies a word, and its accessors.

From the lowest bit: 5 bits of commonness (`MAX_RARITY_BITS` minus the rarity), 16 flags, and the id of the word's
equivalence group. An unknown word has the value 0: maximum rarity, no flag and no group.
"""

import numpy as np

from wirescreen.kernels.hash_table import HashTable, get_value
from wirescreen.kernels.jit import jitable

MAX_RARITY_BITS = 18  # a rarity of n bits means that one name in 2**n contains the word

ORDINARY_WORD = 1 << 5
PERSONAL_NAME = 1 << 6
PLACE_NAME = 1 << 7
IBERIAN_SURNAME = 1 << 8  # Spanish or Portuguese
PARTICLE = 1 << 9
TITLE = 1 << 10
LEGAL_FORM_WORD = 1 << 11  # a legal form, or one of the words of its long spelling
COMPOUND_PREFIX = 1 << 12  # ABD in ABD AL-RAHMAN
COMPOUND_SUFFIX = 1 << 13  # DIN in NUR AL-DIN
GENERIC_WORD = 1 << 14  # does not distinguish companies, as GROUP
VESSEL_CUE = 1 << 15
NUMERAL = 1 << 16
ARABIC_NAME_MARKER = 1 << 17
ATTACHABLE_WORD = 1 << 18  # often concatenated with a name, as INV or AL
PARTY_SEPARATOR = 1 << 19
GENERATION_SUFFIX = 1 << 20  # JR, III

KNOWN_WORD_MASK = ORDINARY_WORD | PERSONAL_NAME | PLACE_NAME
INSIGNIFICANT_MASK = PARTICLE | TITLE | LEGAL_FORM_WORD  # may occur in or beside a name without changing it

_COMMONNESS_MASK = 0b11111
_GROUP_SHIFT = 21


@jitable
def get_word_flags(flag_table: HashTable, key: np.uint64) -> int:
    """Return the packed flags of the word with hash `key`, or 0 if `flag_table` does not contain it."""
    return max(0, get_value(flag_table, key))


@jitable
def get_rarity(flags: int) -> int:
    """Return the word's rarity in bits, in names in general."""
    return MAX_RARITY_BITS - (flags & _COMMONNESS_MASK)


@jitable
def get_equivalence_group(flags: int) -> int:
    """Return the id of the word's group in `equivalents.txt`, or 0 if it has none."""
    return flags >> _GROUP_SHIFT


@jitable
def merge_word_flags(flags: int, other_flags: int) -> int:
    """Return the union of two packed values, with the lower of their rarities."""
    return (flags | other_flags) & ~_COMMONNESS_MASK | max(flags & _COMMONNESS_MASK, other_flags & _COMMONNESS_MASK)


def pack_word_flags(flags: int, rarity: int = MAX_RARITY_BITS, equivalence_group: int = 0) -> int:
    """Pack flag bits, a rarity in bits and a group id into one integer."""
    return equivalence_group << _GROUP_SHIFT | flags | (MAX_RARITY_BITS - rarity)
