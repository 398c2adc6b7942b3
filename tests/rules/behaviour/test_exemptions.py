"""A purpose in `except_purposes` exempts a payment only if its amount, timing and counterparty corroborate it."""

import random

import pytest

from tests.rules.factories import build_transfer, detect_episodes

MID_MONTH_HOURS = 13 * 24


def detect_rule_ids(rules, payments):
    return {alert.findings[0].rule for alert in detect_episodes(rules, payments)}


def build_payroll(amounts, interval_hours=0, payee_count=1000):
    return [
        build_transfer(f"s{index}", 1 + index * interval_hours, amount, "firm", f"staff{index % payee_count}", "salary")
        for index, amount in enumerate(amounts)
    ]


@pytest.mark.parametrize(
    "debits",
    [
        build_payroll([48_000]),
        build_payroll([16_000] * 3),
        build_payroll([8000] * 6, interval_hours=1),
        build_payroll([8000] * 6, payee_count=2),
    ],
    ids=["single", "too large", "no payment run", "repeated payees"],
)
@pytest.mark.parametrize("credit_purpose", [None, "salary"])
def test_pass_through_uncorroborated_salary_raises_alert(default_rules, debits, credit_purpose):
    credit = build_transfer("in", 0, 50_000, "source", "firm", credit_purpose)
    assert detect_rule_ids(default_rules, [credit, *debits]) == {"pass-through"}


def test_pass_through_small_credits_labelled_salary_are_counted(default_rules):
    credits = [build_transfer(f"in{index}", 0, 4000, f"payer{index}", "mule", "salary") for index in range(3)]
    assert detect_rule_ids(default_rules, [*credits, build_transfer("out", 1, 11_500, "mule")]) == {"pass-through"}


@pytest.mark.parametrize(
    ("payments", "expected_rule_ids"),
    [
        (build_payroll([600] * 12, interval_hours=0.01, payee_count=3), {"velocity"}),
        (build_payroll([2000] * 12, interval_hours=1), {"fan-out"}),
        (build_payroll([20_000] * 12), {"velocity", "fan-out"}),
    ],
    ids=["repeated payees", "no payment run", "too large"],
)
def test_velocity_and_fan_out_uncorroborated_salary_raises_alert(default_rules, payments, expected_rule_ids):
    assert detect_rule_ids(default_rules, payments) == expected_rule_ids


@pytest.mark.parametrize(
    ("start_hours", "amount", "payments_per_payer", "expected_rule_ids"),
    [(0, 1400, 1, set()), (MID_MONTH_HOURS, 1400, 1, {"fan-in"}), (0, 20_000, 1, {"fan-in"}), (0, 1400, 2, {"fan-in"})],
)
def test_fan_in_rent_is_exempt_only_if_corroborated(
    default_rules, start_hours, amount, payments_per_payer, expected_rule_ids
):
    payments = [
        build_transfer(f"r{index}", start_hours + index / 2, amount, f"tenant{index % 12}", "landlord", "rent")
        for index in range(12 * payments_per_payer)
    ]
    assert detect_rule_ids(default_rules, payments) == expected_rule_ids


@pytest.mark.parametrize(("staff_count", "interval_hours"), [(4, 0), (12, 1 / 60), (40, 0), (2500, 1 / 3600)])
def test_default_rules_funded_payroll_in_any_order_raises_no_alert(default_rules, staff_count, interval_hours):
    funding = build_transfer("in", 0, 3100 * staff_count, "customer", "firm")
    payroll = build_payroll([3100] * staff_count, interval_hours, payee_count=staff_count)
    assert not detect_episodes(default_rules, [funding, *payroll])
    if staff_count < 1000:
        assert not detect_episodes(default_rules, [funding, *random.Random(1).sample(payroll, staff_count)])


def test_fan_out_during_payroll_lists_only_other_payments(default_rules):
    transfers = [build_transfer(f"t{index}", 2 + index, 2000, "firm", f"mule{index}") for index in range(10)]
    (alert,) = detect_episodes(default_rules, build_payroll([3100] * 30) + transfers)
    assert alert.payment_ids == [f"t{index}" for index in range(10)]
