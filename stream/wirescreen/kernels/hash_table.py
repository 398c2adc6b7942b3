"""An open-addressing hash table from 64-bit keys to integers, in one array that can be saved or memory-mapped."""

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.jit import int64, jitable, kernel

type HashTable = NDArray[np.uint64]  # each slot is (key, value + 1)

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: the product's high bits are well mixed

_KEY_COLUMN, _VALUE_COLUMN = range(2)
_EMPTY = 0


def create_table(capacity: int) -> HashTable:
    """Return an empty table for at most `capacity` keys, with a load factor below 2/3. It does not grow."""
    slot_count = 1 << (capacity * 3 // 2 + 1).bit_length()
    return np.zeros((slot_count, 2), np.uint64)


def build_table(keys: NDArray[np.uint64], values: NDArray[np.int64] | None = None) -> HashTable:
    """Return a table from each key to its value or, without `values`, its index. The last duplicate key wins."""
    table = create_table(len(keys))
    values = np.arange(len(keys)) if values is None else np.array(values, np.int64)
    _put_values(table, np.array(keys, np.uint64), values)
    return table


@jitable
def _find_slot(table: HashTable, key: np.uint64) -> int:
    """Return the slot index of `key`, or the first empty slot, by linear probing. `table` must not be full."""
    index_mask = len(table) - 1
    slot_index = int64((key * HASH_MULTIPLIER) >> np.uint64(32)) & index_mask
    while table[slot_index, _VALUE_COLUMN] != _EMPTY and table[slot_index, _KEY_COLUMN] != key:
        slot_index = (slot_index + 1) & index_mask
    return slot_index


@kernel
def get_value(table: HashTable, key: np.uint64) -> int:
    """Return the value of `key`, or -1 if it is absent."""
    return int64(table[_find_slot(table, np.uint64(key)), _VALUE_COLUMN]) - 1


@kernel
def put_value(table: HashTable, key: np.uint64, value: int) -> None:
    """Set `key` to `value`, which must not be negative."""
    slot_index = _find_slot(table, np.uint64(key))
    table[slot_index, _KEY_COLUMN] = key
    table[slot_index, _VALUE_COLUMN] = value + 1


@kernel
def _put_values(table: HashTable, keys: NDArray[np.uint64], values: NDArray[np.int64]) -> None:
    for i in range(len(keys)):
        put_value(table, keys[i], values[i])
