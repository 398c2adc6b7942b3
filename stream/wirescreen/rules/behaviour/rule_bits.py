"""Maps rule ids to the bits of a payment's rule masks. Each stored record includes the map that its masks refer to."""

import zlib
from collections.abc import Collection, Iterable

MAX_RULE_COUNT = 63  # one bit each in a signed 64-bit mask

type RuleBits = dict[str, int]  # by rule id: a power of two


def assign_rule_bits(rule_ids: Iterable[str]) -> RuleBits:
    """Return a bit for each of `rule_ids`. State of format 1 stores no map, and depends on exactly this assignment."""
    rule_bits: RuleBits = {}
    for rule_id in rule_ids:
        rule_bits[rule_id] = _find_free_bit(rule_id, rule_bits)
    return rule_bits


def extend_rule_bits(rule_bits: RuleBits, rule_ids: Collection[str], active_ids: Collection[str]) -> RuleBits:
    """Return `rule_bits` with a bit for each of `rule_ids`. No rule's bit changes.

    Only if no bit is free, the oldest other rule is removed, preferably one that is not in `active_ids`.
    """
    extended_bits = dict(rule_bits)
    for rule_id in rule_ids:
        if rule_id not in extended_bits:
            if len(extended_bits) == MAX_RULE_COUNT:
                removable_ids = [other_id for other_id in extended_bits if other_id not in rule_ids]
                del extended_bits[min(removable_ids, key=lambda other_id: other_id in active_ids)]
            extended_bits[rule_id] = _find_free_bit(rule_id, extended_bits)
    return extended_bits


def translate_mask(mask: int, source_bits: RuleBits, target_bits: RuleBits) -> int:
    """Return the mask that selects in `target_bits` the rules that `mask` selects in `source_bits`."""
    return sum(target_bits[rule_id] for rule_id, bit in source_bits.items() if mask & bit)


def _find_free_bit(rule_id: str, rule_bits: RuleBits) -> int:
    id_hash = zlib.crc32(rule_id.encode())
    candidate_bits = (1 << (id_hash + probe) % MAX_RULE_COUNT for probe in range(MAX_RULE_COUNT))
    return next(bit for bit in candidate_bits if bit not in rule_bits.values())
