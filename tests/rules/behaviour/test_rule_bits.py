"""A rule's history does not depend on the other rules."""

import random
from itertools import count

import pytest

from tests.rules.behaviour.state_partition import InMemoryStatePartition
from tests.rules.factories import build_transfer, load_rules
from wirescreen.rules.behaviour.rule_bits import MAX_RULE_COUNT, assign_rule_bits, extend_rule_bits

COLLIDING_ID = next(
    rule_id
    for rule_id in (f"rule-{index}" for index in count())
    if assign_rule_bits([rule_id])[rule_id] == assign_rule_bits(["kept"])["kept"]
)


def load_counting_rules(directory, rule_ids):
    lines = [
        f"- {{id: {rule_id}, pattern: velocity, within: 1d, count: 3, amounts: {{USD: {{}}}}}}" for rule_id in rule_ids
    ]
    return load_rules(directory, "\n".join(["behaviour:", *lines]))


def summarize_alerts(state):
    return [(alert.findings[0].rule, alert.payment_ids) for alert in state.alerts]


@pytest.mark.parametrize("is_restored", [True, False])
@pytest.mark.parametrize(
    ("old_ids", "new_ids"), [(["kept"], [COLLIDING_ID, "kept"]), ([COLLIDING_ID, "kept"], ["kept"])]
)
def test_history_colliding_rule_added_or_removed_stays_with_its_rule(tmp_path, old_ids, new_ids, is_restored):
    state = InMemoryStatePartition(load_counting_rules(tmp_path, old_ids))
    state.send_batch([build_transfer("a", 0)])
    in_flight_outputs = state.build_outputs([build_transfer("b", 1)])
    state.rules = load_counting_rules(tmp_path, new_ids)
    if is_restored:
        state.restore_from_log()
    state.apply_outputs(in_flight_outputs)
    state.send_batch([build_transfer("c", 2)])
    assert summarize_alerts(state) == [("kept", ["a", "b", "c"])]


@pytest.mark.parametrize("is_restored", [True, False])
def test_history_reused_bit_gives_new_rule_no_payments(tmp_path, is_restored):
    old_ids, new_ids = ([f"{prefix}-{index}" for index in range(MAX_RULE_COUNT - 1)] for prefix in ("old", "new"))
    state = InMemoryStatePartition(load_counting_rules(tmp_path, [*old_ids, "kept"]))
    state.send_batch(
        [build_transfer(f"{debtor}{hour}", hour, debtor=str(debtor + 1)) for debtor in range(99) for hour in (0, 1)]
    )
    state.rules = load_counting_rules(tmp_path, [*new_ids, "kept"])
    state.send_batch([build_transfer("other", 0, debtor="999")])
    if is_restored:
        state.restore_from_log()
    state.send_batch([build_transfer("c", 2, debtor="1")])
    assert summarize_alerts(state) == [("kept", ["00", "01", "c"])]


def test_extend_rule_bits_random_rule_changes_never_move_or_share_a_bit():
    rng, rule_bits = random.Random(1), {}
    for _ in range(200):
        rule_ids = [f"rule-{index}" for index in rng.sample(range(100), rng.randint(1, MAX_RULE_COUNT))]
        extended_bits = extend_rule_bits(rule_bits, rule_ids, rule_ids)
        assert all(extended_bits[rule_id] == rule_bits.get(rule_id, extended_bits[rule_id]) for rule_id in rule_ids)
        assert len(set(extended_bits.values())) == len(extended_bits) >= len(rule_bits)
        rule_bits = extended_bits
