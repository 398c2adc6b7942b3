"""The stored state of one account in one currency. The field order of the structs is part of the stored format."""

from operator import attrgetter

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from wirescreen.rules.behaviour.window_search import PAYMENT_ROW_DTYPE, PaymentRowArray

MAX_HISTORY_PAYMENTS = 1000

_MAX_PAYMENTS_AFTER_TRIM = 750  # well below the maximum, since trimming is slow
_MAX_EPISODES = 100
_MAX_TOTAL_AMOUNT = 2**63 - 1
_FINGERPRINT_OFFSET = 8  # within a row

type KeyedHistory = tuple[bytes, bytes]  # an account key and an encoded `AccountHistory`


class Episode(Struct, array_like=True, gc=False):
    """A time interval, with both ends included, for which a rule has raised an alert."""

    rule_id: str
    start_ms: int
    end_ms: int
    # An episode of format 1 lacks the following fields.
    payment_count: int = 0
    total_amount: int = 0  # fixed-point
    alerted_payment_count: int = 0  # `payment_count` at the latest alert
    alert_id: str = ""  # of the latest alert

    def add_payments(self, amounts: list[int], *, counts_debits: bool) -> None:
        """Count the signed `amounts`, and add either the debits or the credits among them to `total_amount`."""
        self.payment_count += len(amounts)
        added_amount = sum(abs(amount) for amount in amounts if (amount < 0) == counts_debits)
        self.total_amount = min(self.total_amount + added_amount, _MAX_TOTAL_AMOUNT)


class AccountHistory(Struct, array_like=True, gc=False):
    """An account's payments, in order of arrival.

    It is stored as one `bytes` object, which takes a third of the memory of the equivalent Python objects.
    """

    expires_at_ms: int = 0
    packed_rows: bytes = b""  # one PAYMENT_ROW_DTYPE record for each payment
    detail_lines: bytes = b""  # one line for each payment: its `AccountActivity.details_json`
    episodes: list[Episode] = []

    def get_rows(self) -> PaymentRowArray:
        """Return a read-only array view of `packed_rows`."""
        return np.frombuffer(self.packed_rows, PAYMENT_ROW_DTYPE)

    def apply_delta(self, delta: AccountHistory) -> None:
        """Append the payments of `delta`, and replace the episodes with those of `delta`."""
        self.expires_at_ms = max(self.expires_at_ms, delta.expires_at_ms)
        self.packed_rows += delta.packed_rows
        self.detail_lines += delta.detail_lines
        self.episodes = delta.episodes

    def contains_fingerprint(self, fingerprint: bytes) -> bool:
        """Return whether a row has `fingerprint`. The same bytes in other fields, or across fields, do not count."""
        offset = self.packed_rows.find(fingerprint)
        while offset >= 0 and offset % PAYMENT_ROW_DTYPE.itemsize != _FINGERPRINT_OFFSET:
            offset = self.packed_rows.find(fingerprint, offset + 1)
        return offset >= 0

    def merge_episode(
        self, rule_id: str, rule_bit: int, row_indexes: NDArray[np.int64], *, counts_debits: bool
    ) -> Episode:
        """Merge the rows at `row_indexes`, which include the last row, with the overlapping episodes of `rule_id`."""
        rows = self.get_rows()
        timestamps_ms = rows["timestamp_ms"][row_indexes]
        start_ms, end_ms = int(timestamps_ms[0]), int(timestamps_ms[-1])
        merged = Episode(rule_id, start_ms, end_ms)
        uncounted_indexes: set[int] = {len(rows) - 1}
        scan_position = 0  # in `row_indexes`
        other_episodes = []
        for episode in sorted(self.episodes, key=attrgetter("start_ms")):
            if episode.rule_id != rule_id or end_ms < episode.start_ms or episode.end_ms < start_ms:
                other_episodes.append(episode)
                continue
            if not episode.payment_count:  # format 1: treat the retained payments as already reported
                earlier_rows = rows[:-1][rows["rule_mask"][:-1] & rule_bit != 0]
                earlier_ms = earlier_rows["timestamp_ms"]
                is_in_episode = (episode.start_ms <= earlier_ms) & (earlier_ms <= episode.end_ms)
                episode.add_payments(earlier_rows["amount"][is_in_episode].tolist(), counts_debits=counts_debits)
                episode.alerted_payment_count = max(episode.payment_count, len(row_indexes))
            if start_ms < episode.start_ms:
                uncounted_indexes.update(
                    row_indexes[scan_position : timestamps_ms.searchsorted(episode.start_ms)].tolist()
                )
            scan_position = int(timestamps_ms.searchsorted(episode.end_ms, "right"))
            merged.start_ms, merged.end_ms = min(merged.start_ms, episode.start_ms), max(merged.end_ms, episode.end_ms)
            merged.payment_count += episode.payment_count
            merged.total_amount += episode.total_amount
            merged.alerted_payment_count += episode.alerted_payment_count
            merged.alert_id = episode.alert_id or merged.alert_id
        uncounted_indexes.update(row_indexes[scan_position:].tolist())
        amounts = rows["amount"]
        merged.add_payments([amounts.item(index) for index in uncounted_indexes], counts_debits=counts_debits)
        self.episodes = [*other_episodes[1 - _MAX_EPISODES :], merged]
        return merged

    def clear_rule_bits(self, mask: int) -> None:
        """Clear the bits of `mask` in both masks of every row."""
        rows = self.get_rows().copy()
        rows["rule_mask"] &= ~mask
        rows["exemption_mask"] &= ~mask
        self.packed_rows = rows.tobytes()

    def trim_payments(self, cutoff_ms: int, reference_ms: int) -> None:
        """Drop payments and episodes before `cutoff_ms`. If too many payments remain, keep the nearest `reference_ms`.

        Payments are retained round-robin by rule mask, so that many small payments cannot evict three large ones.
        """
        rows = self.get_rows()
        indexes = np.flatnonzero(rows["timestamp_ms"] >= cutoff_ms)
        if len(indexes) > _MAX_PAYMENTS_AFTER_TRIM:
            distances_ms = abs(rows["timestamp_ms"][indexes] - reference_ms)
            all_masks = np.where(rows["exemption_mask"], ~rows["rule_mask"], rows["rule_mask"])  # exempt rows apart
            # Sort by rule mask, then by distance, then by latest arrival.
            indexes = indexes[np.lexsort((-indexes, distances_ms, all_masks[indexes]))]
            rule_masks = all_masks[indexes]
            ranks_within_mask = np.arange(len(indexes)) - np.searchsorted(rule_masks, rule_masks)
            indexes = np.sort(indexes[np.argsort(ranks_within_mask, kind="stable")[:_MAX_PAYMENTS_AFTER_TRIM]])
        lines = self.detail_lines.splitlines(keepends=True)
        self.packed_rows = rows[indexes].tobytes()
        self.detail_lines = b"".join([lines[index] for index in indexes.tolist()])
        self.episodes = [episode for episode in self.episodes if episode.end_ms >= cutoff_ms]


_encode_overallocated = msgspec.msgpack.Encoder().encode
decode_history = msgspec.msgpack.Decoder(AccountHistory).decode


def encode_msgpack(value: object) -> bytes:
    """Encode `value` into a buffer of exactly its length. The encoder's own output is overallocated by half."""
    return memoryview(_encode_overallocated(value)).tobytes()
