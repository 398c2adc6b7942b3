"""Kernels that search an account's payments for the sliding windows that match a pattern."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.kernels.hash_table import HashTable, get_value, put_value
from wirescreen.kernels.jit import kernel

# One payment of one account. The layout is part of the stored format.
PAYMENT_ROW_DTYPE = np.dtype(
    [
        ("timestamp_ms", "<i8"),
        ("fingerprint", "<u8"),  # equal for duplicates of a payment
        ("amount", "<i8"),  # fixed-point; negative for a debit
        ("counterparty_key", "<u8"),
        ("rule_mask", "<i8"),  # the bits of the rules that count the payment
        ("exemption_mask", "<i8"),  # those of them that exempt its stated purpose, if other rows corroborate it
    ]
)
PAYMENT_ROW_STRUCT = struct.Struct("<q8sq8sqq")  # the same layout, with the two hashes as bytes

type PaymentRowArray = NDArray[np.void]  # PAYMENT_ROW_DTYPE records

METRIC_PAYMENT_COUNT, METRIC_COUNTERPARTY_COUNT, METRIC_PASS_THROUGH = range(3)
PER_MILLE = 1000

_SHELLSORT_GAPS = (301, 57, 10, 1)
_REPEAT_INTERVAL_MS = 24 * 3_600_000  # a salary or a bill is not paid twice in this time
_PAYMENT_RUN_MS = 5 * 60_000
_MIN_PAYMENT_RUN_SIZE = 3


class WindowQuery(NamedTuple):
    """The arguments of `find_matching_rows` after `rule_bit`, unpacked as numba dispatches faster on scalars."""

    min_amount: int  # fixed-point, inclusive
    amount_limit: int  # fixed-point, exclusive
    window_ms: int
    metric: int
    min_count: int
    min_total: int  # fixed-point
    min_share_per_mille: int


@kernel
def find_matching_rows(
    rows: PaymentRowArray,
    rule_bit: int,
    min_amount: int,
    amount_limit: int,
    window_ms: int,
    metric: int,
    min_count: int,
    min_total: int,
    min_share_per_mille: int,
) -> NDArray[np.int64]:
    """Return the row indexes, in time order, of the union of the matching windows that contain the last row.

    Each window ends at the time of a payment, and starts `window_ms` earlier.
    """
    new_row_ms = rows[-1]["timestamp_ms"]
    radius_ms = window_ms + _REPEAT_INTERVAL_MS  # includes the rows that decide the exemptions in any window
    candidates = _select_candidate_rows(rows, rule_bit, min_amount, amount_limit, new_row_ms, radius_ms)
    candidates = _select_counted_rows(rows, candidates, rule_bit, window_ms)
    payment_counts = _create_count_table(len(candidates) if metric == METRIC_COUNTERPARTY_COUNT else 0)
    debit_total = credit_total = counterparty_count = 0
    last_debit_ms = new_row_ms - 1
    # These positions index `candidates`. The window includes both `window_start` and `window_end`.
    window_start = first_credit = 0
    match_start = match_end = -1
    for window_end in range(len(candidates)):
        row = rows[candidates[window_end]]
        end_ms = row["timestamp_ms"]
        debit_total += max(0, -row["amount"])
        credit_total += max(0, row["amount"])
        if row["amount"] < 0:
            last_debit_ms = end_ms
        if metric == METRIC_COUNTERPARTY_COUNT:
            counterparty_count += _update_payment_count(payment_counts, row["counterparty_key"], 1)
        if end_ms < new_row_ms:
            continue
        if window_end + 1 < len(candidates) and rows[candidates[window_end + 1]]["timestamp_ms"] == end_ms:
            continue  # a window includes all the payments at its end time

        start_ms = end_ms - window_ms
        if metric == METRIC_PASS_THROUGH:  # the window must start with a credit and end with a debit
            while first_credit < window_end and (
                rows[candidates[first_credit]]["timestamp_ms"] < start_ms
                or rows[candidates[first_credit]]["amount"] < 0
            ):
                first_credit += 1
            start_ms = rows[candidates[first_credit]]["timestamp_ms"]
        if start_ms > new_row_ms:
            break
        while rows[candidates[window_start]]["timestamp_ms"] < start_ms:
            evicted_row = rows[candidates[window_start]]
            debit_total -= max(0, -evicted_row["amount"])
            credit_total -= max(0, evicted_row["amount"])
            window_start += 1
            if metric == METRIC_COUNTERPARTY_COUNT:
                counterparty_count += _update_payment_count(payment_counts, evicted_row["counterparty_key"], -1)

        payment_count = window_end + 1 - window_start
        if metric == METRIC_PASS_THROUGH:
            smaller_total, larger_total = float(min(debit_total, credit_total)), float(max(debit_total, credit_total))
            is_match = (
                smaller_total * PER_MILLE >= larger_total * min_share_per_mille
                and credit_total >= min_total
                and payment_count >= min_count
                and last_debit_ms == end_ms
            )
        else:
            count = counterparty_count if metric == METRIC_COUNTERPARTY_COUNT else payment_count
            is_match = count >= min_count and debit_total + credit_total >= min_total
        if is_match:
            if match_start < 0:
                match_start = window_start
            match_end = window_end
    return candidates[max(match_start, 0) : match_end + 1]


@kernel
def _select_candidate_rows(
    rows: PaymentRowArray, rule_bit: int, min_amount: int, amount_limit: int, reference_ms: int, radius_ms: int
) -> NDArray[np.int64]:
    """Return the indexes, in time order, of the rule's rows within `radius_ms` of `reference_ms`."""
    candidates = np.empty(len(rows), np.int64)
    candidate_count = 0
    for row_index in range(len(rows)):
        row = rows[row_index]
        if (
            row["rule_mask"] & rule_bit
            and abs(row["timestamp_ms"] - reference_ms) <= radius_ms
            and min_amount <= abs(row["amount"]) < amount_limit
        ):
            candidates[candidate_count] = row_index
            candidate_count += 1
    # Shellsort: the rows are mostly sorted already, and NumPy's sorts take seconds to compile.
    for gap in _SHELLSORT_GAPS:
        for source_position in range(gap, candidate_count):
            inserted_index = candidates[source_position]
            inserted_ms = rows[inserted_index]["timestamp_ms"]
            position = source_position
            while position >= gap and rows[candidates[position - gap]]["timestamp_ms"] > inserted_ms:
                candidates[position] = candidates[position - gap]
                position -= gap
            candidates[position] = inserted_index
    return candidates[:candidate_count]


@kernel
def _select_counted_rows(
    rows: PaymentRowArray, candidates: NDArray[np.int64], rule_bit: int, window_ms: int
) -> NDArray[np.int64]:
    """Return the `candidates` within `window_ms` of the last row that are not exempt; none if that row is exempt."""
    is_exempt = _find_exempt_rows(rows, candidates, rule_bit)
    counted_count = 0
    for position in range(len(candidates)):
        row_index = candidates[position]
        if is_exempt[position]:
            if row_index == len(rows) - 1:
                return candidates[:0]
        elif abs(rows[row_index]["timestamp_ms"] - rows[-1]["timestamp_ms"]) <= window_ms:
            candidates[counted_count] = row_index
            counted_count += 1
    return candidates[:counted_count]


@kernel
def _find_exempt_rows(rows: PaymentRowArray, candidates: NDArray[np.int64], rule_bit: int) -> NDArray[np.bool_]:
    """Return, for each of `candidates`, whether it states an exempt purpose that the other such rows corroborate.

    The counterparty must not repeat within `_REPEAT_INTERVAL_MS`, and a debit must also be part of a payment run.
    """
    is_exempt = np.zeros(len(candidates), np.bool_)
    positions = np.empty(len(candidates), np.int64)  # of the rows that state an exempt purpose
    position_count = 0
    for position in range(len(candidates)):
        if rows[candidates[position]]["exemption_mask"] & rule_bit:
            positions[position_count] = position
            position_count += 1
    if not position_count:
        return is_exempt

    last_positions = _create_count_table(position_count)  # by counterparty
    for position in positions[:position_count]:
        row = rows[candidates[position]]
        previous = get_value(last_positions, row["counterparty_key"])
        if previous >= 0 and row["timestamp_ms"] - rows[candidates[previous]]["timestamp_ms"] < _REPEAT_INTERVAL_MS:
            is_exempt[previous] = False
        else:
            is_exempt[position] = True
        put_value(last_positions, row["counterparty_key"], position)

    debit_count = 0  # `positions` is reused for the debits that are still exempt
    for position in range(len(candidates)):
        row = rows[candidates[position]]
        if is_exempt[position] and row["amount"] < 0:
            is_exempt[position] = False
            positions[debit_count] = position
            debit_count += 1
            run_start = debit_count - _MIN_PAYMENT_RUN_SIZE
            if (
                run_start >= 0
                and row["timestamp_ms"] - rows[candidates[positions[run_start]]]["timestamp_ms"] <= _PAYMENT_RUN_MS
            ):
                for run_position in positions[run_start:debit_count]:
                    is_exempt[run_position] = True
    return is_exempt


@kernel
def _create_count_table(capacity: int) -> HashTable:
    """Return an empty hash table for `capacity` keys, at a load factor of at most one half."""
    slot_count = 2
    while slot_count < 2 * capacity:
        slot_count *= 2
    return np.zeros((slot_count, 2), np.uint64)


@kernel
def _update_payment_count(payment_counts: HashTable, counterparty_key: np.uint64, increment: int) -> int:
    """Add `increment` to the count of `counterparty_key`, and return the change in the number of non-zero counts."""
    old_count = max(0, get_value(payment_counts, counterparty_key))
    put_value(payment_counts, counterparty_key, old_count + increment)
    return int(old_count + increment > 0) - int(old_count > 0)
