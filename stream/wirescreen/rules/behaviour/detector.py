"""Detects behaviour episodes. Files and topics use the same detector, so they give the same alerts."""

from collections.abc import Iterable

from wirescreen.events import Alert, Versions
from wirescreen.rules.behaviour.account_state import (
    MAX_HISTORY_PAYMENTS,
    AccountHistory,
    KeyedHistory,
    decode_history,
    encode_msgpack,
)
from wirescreen.rules.behaviour.activity import AccountActivity
from wirescreen.rules.behaviour.compiled_rules import ALLOWED_LATENESS_MS, BehaviourRuleSet
from wirescreen.rules.behaviour.episode_alerts import build_episode_alert
from wirescreen.rules.behaviour.rule_bits import RuleBits, extend_rule_bits, translate_mask
from wirescreen.rules.behaviour.watermark import MIN_WATERMARK_MS
from wirescreen.rules.behaviour.window_search import PAYMENT_ROW_STRUCT, find_matching_rows

_MIN_HISTORY_BYTES_FOR_DELTA = 512  # a smaller history is saved as a snapshot
_EVICTION_COST_BYTES = 8  # charged to the sweep budget for each expired account
_TRIM_SLACK_MS = ALLOWED_LATENESS_MS // 4
_EPISODE_GROWTH_FACTOR = 2  # an episode alerts again when its payment count has grown by this factor


class BehaviourDetector:
    """Holds the history of each account, and tracks the changes since the last call of `drain_changes`."""

    def __init__(self) -> None:
        self.encoded_histories: dict[bytes, bytes] = {}  # by account key
        self.rule_bits: RuleBits = {}  # for the masks in `encoded_histories`; includes rules that were removed
        self.watermark = MIN_WATERMARK_MS  # the event time of the slowest input partition, in milliseconds
        self._pending_snapshot_keys: set[bytes] = set()
        self._pending_deltas: list[KeyedHistory] = []
        self._unswept_keys: list[bytes] = []
        self._sweep_budget_bytes = 0

    def add_activities(
        self,
        activities: Iterable[AccountActivity],
        rule_set: BehaviourRuleSet,
        versions: Versions,
        activity_rule_bits: RuleBits | None = None,
    ) -> list[Alert]:
        """Add `activities` to the histories, skipping duplicates, and return the alerts of new and grown episodes.

        The masks of `activities` refer to `activity_rule_bits`, by default those of `rule_set`.
        """
        source_bits = activity_rule_bits or rule_set.rule_bits
        stored_bits = self.rule_bits or rule_set.rule_bits  # state of format 1 refers to the active rules
        self.set_rule_bits(extend_rule_bits(stored_bits, source_bits, rule_set.rule_bits))
        requires_translation = not source_bits.items() <= self.rule_bits.items()
        alerts: list[Alert] = []
        for activity in activities:
            account_key, packed_row = activity.account_key, activity.packed_row
            if requires_translation:
                packed_row = _translate_row(packed_row, source_bits, self.rule_bits)
            delta = AccountHistory(activity.expires_at_ms, packed_row, activity.details_json + b"\n")
            if (encoded_history := self.encoded_histories.get(account_key)) is None:
                self.encoded_histories[account_key] = encode_msgpack(delta)  # no pattern matches a single payment
                self._pending_snapshot_keys.add(account_key)
                continue
            history = decode_history(encoded_history)
            timestamp_ms, fingerprint, _, _, rule_mask, _ = PAYMENT_ROW_STRUCT.unpack(packed_row)
            if history.contains_fingerprint(fingerprint):
                continue
            was_trimmed = self._trim_if_needed(history, timestamp_ms, rule_set.retention_ms)
            delta.episodes = history.episodes
            history.apply_delta(delta)
            alerts += self._detect_episodes(history, activity, rule_mask, rule_set, versions)
            self.encoded_histories[account_key] = encode_msgpack(history)
            if was_trimmed or len(encoded_history) < _MIN_HISTORY_BYTES_FOR_DELTA:
                self._pending_snapshot_keys.add(account_key)
            else:
                delta.episodes = history.episodes
                self._pending_deltas.append((account_key, encode_msgpack(delta)))
        return alerts

    def set_rule_bits(self, rule_bits: RuleBits) -> None:
        """Replace `rule_bits`, and delete the history of each rule that loses its bit."""
        if released_mask := sum(bit for _, bit in self.rule_bits.items() - rule_bits.items()):
            for account_key, encoded_history in self.encoded_histories.items():
                history = decode_history(encoded_history)
                history.clear_rule_bits(released_mask)
                self.encoded_histories[account_key] = encode_msgpack(history)
            self._pending_snapshot_keys.update(account_key for account_key, _ in self._pending_deltas)
        self.rule_bits = rule_bits

    def drain_changes(self) -> tuple[list[KeyedHistory], dict[bytes, bytes]]:
        """Return and clear the pending deltas and snapshots. An account with a snapshot has no deltas."""
        snapshots = {account_key: self.encoded_histories[account_key] for account_key in self._pending_snapshot_keys}
        deltas = [keyed_delta for keyed_delta in self._pending_deltas if keyed_delta[0] not in snapshots]
        self._pending_deltas, self._pending_snapshot_keys = [], set()
        return deltas, snapshots

    def sweep_accounts(self, budget_bytes: int) -> tuple[dict[bytes, bytes], list[bytes], bool]:
        """Continue the cycle over all accounts for about `budget_bytes` of histories, and evict the expired ones.

        Call it after `drain_changes`. Returns snapshots of the retained accounts, the keys of the evicted ones, and
        whether the cycle has ended.
        """
        # The oldest accounts are swept first, so that they expire even if restores keep restarting the cycle.
        unswept_keys = self._unswept_keys = self._unswept_keys or list(reversed(self.encoded_histories))
        self._sweep_budget_bytes = min(self._sweep_budget_bytes, 0) + budget_bytes  # only a deficit carries over
        snapshots = {}
        evicted_keys = []
        while unswept_keys and self._sweep_budget_bytes > 0:
            account_key = unswept_keys.pop()
            history = decode_history(self.encoded_histories[account_key])
            if history.expires_at_ms < self.watermark:
                del self.encoded_histories[account_key]
                evicted_keys.append(account_key)
                self._sweep_budget_bytes -= _EVICTION_COST_BYTES
            else:
                # Reallocating the buffer reduces the heap fragmentation that growing histories cause.
                snapshots[account_key] = self.encoded_histories[account_key] = snapshot = encode_msgpack(history)
                self._sweep_budget_bytes -= len(snapshot)
        return snapshots, evicted_keys, not unswept_keys

    def _trim_if_needed(self, history: AccountHistory, timestamp_ms: int, retention_ms: int) -> bool:
        """Trim `history` if it is full or its first payment has expired, and return whether it was trimmed."""
        cutoff_ms = min(self.watermark, timestamp_ms) - retention_ms
        is_full = len(history.packed_rows) >= MAX_HISTORY_PAYMENTS * PAYMENT_ROW_STRUCT.size
        first_timestamp_ms = PAYMENT_ROW_STRUCT.unpack_from(history.packed_rows)[0]
        if is_full or first_timestamp_ms < cutoff_ms - _TRIM_SLACK_MS:
            history.trim_payments(cutoff_ms, timestamp_ms)
            return True
        return False

    def _detect_episodes(
        self,
        history: AccountHistory,
        activity: AccountActivity,
        rule_mask: int,
        rule_set: BehaviourRuleSet,
        versions: Versions,
    ) -> list[Alert]:
        alerts = []
        rows = history.get_rows()
        for compiled in rule_set.get_rules_for_currency(activity.currency):
            rule_id = compiled.rule.id
            rule_bit = self.rule_bits.get(rule_id, 0)
            if not rule_bit & rule_mask or len(rows) < compiled.query.min_count:
                continue
            row_indexes = find_matching_rows(rows, rule_bit, *compiled.query)
            if len(row_indexes):
                episode = history.merge_episode(rule_id, rule_bit, row_indexes, counts_debits=compiled.counts_debits)
                if episode.payment_count >= _EPISODE_GROWTH_FACTOR * episode.alerted_payment_count:
                    alert = build_episode_alert(history, row_indexes, episode, activity, compiled, versions)
                    episode.alerted_payment_count, episode.alert_id = episode.payment_count, alert.id
                    alerts.append(alert)
        return alerts


def _translate_row(packed_row: bytes, source_bits: RuleBits, target_bits: RuleBits) -> bytes:
    *fields, rule_mask, exemption_mask = PAYMENT_ROW_STRUCT.unpack(packed_row)
    masks = [translate_mask(mask, source_bits, target_bits) for mask in (rule_mask, exemption_mask)]
    return PAYMENT_ROW_STRUCT.pack(*fields, *masks)
