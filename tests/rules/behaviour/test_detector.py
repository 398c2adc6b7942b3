import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

import msgspec
import pytest

from tests.rules.factories import START_TIME, build_transfer, detect_episodes, load_rules
from wirescreen.rules.behaviour.account_state import MAX_HISTORY_PAYMENTS, AccountHistory, decode_history
from wirescreen.rules.behaviour.activity import count_uncounted_payments
from wirescreen.rules.behaviour.offline_runner import OfflineBehaviourRunner
from wirescreen.rules.behaviour.window_search import PAYMENT_ROW_STRUCT


def summarize_episodes(rules, payments):
    return [(alert.findings[0].rule, alert.payment_ids) for alert in detect_episodes(rules, payments)]


def test_structuring_three_payments_below_threshold_raises_one_alert(default_rules):
    (alert,) = detect_episodes(
        default_rules,
        [
            build_transfer("a", 0, 9000),
            build_transfer("b", 5, "9999.99"),
            build_transfer("c", 24, 9500, creditor="333"),
        ],
    )
    assert (alert.kind, alert.decision, alert.payment_ids) == ("behaviour", "review", ["a", "b", "c"])
    assert (alert.debtor.account, alert.amount, alert.currency) == ("111", Decimal("28499.99"), "USD")
    assert alert.time == START_TIME + timedelta(hours=24)
    assert alert.findings[0].rule == "structuring"
    assert "9500.00 to 333 at 2026-03-03T00:00:00Z" in alert.findings[0].reason


@pytest.mark.parametrize(
    "third_payment",
    [
        {"hours": 24.001},
        {"hours": 7 * 24},
        {"amount": 10000},
        {"amount": "8999.99"},
        {"currency": "EUR"},
        {"debtor": "112"},
        {"debtor": {"account": "111", "country": "FR"}},
        {"debtor_agent": {"bic": "BNPAFRPP"}},
    ],
)
def test_structuring_third_payment_outside_pattern_raises_no_alert(default_rules, third_payment):
    assert not detect_episodes(
        default_rules,
        [build_transfer("a", 0), build_transfer("b", 1), build_transfer("c", **{"hours": 2} | third_payment)],
    )


def test_account_key_different_formatting_is_same_account(default_rules):
    ibans = [{"account": "DE89 3704 0044 0532 0130 00"}, {"account": "de89370400440532013000", "country": "DE"}]
    assert detect_episodes(
        default_rules, [build_transfer(str(index), index, debtor=ibans[index % 2]) for index in range(3)]
    )
    bics = ["BARCGB22", "BARCGB22XXX", "barcgb22 104"]
    assert detect_episodes(default_rules, [build_transfer(bic, 0, debtor_agent={"bic": bic}) for bic in bics])
    assert detect_episodes(
        default_rules,
        [build_transfer(country, 0, debtor={"account": "1", "country": country}) for country in ("GB", "gbr", "UK")],
    )


def test_account_key_placeholder_account_is_not_counted(default_rules):
    assert not detect_episodes(
        default_rules, [build_transfer(str(index), index, debtor="NOTPROVIDED") for index in range(3)]
    )


@pytest.mark.parametrize(("currency", "amount"), [("KWD", 2900), ("PLN", 49_000), ("UAH", 490_000), ("XOF", 4_900_000)])
def test_default_rules_minor_currency_is_counted_by_all_rules(default_rules, currency, amount):
    assert len({frozenset(rule.amounts) for rule in default_rules.behaviour.rules}) == 1
    assert detect_episodes(
        default_rules, [build_transfer(str(index), index, amount, currency=currency) for index in range(3)]
    )


def test_thresholds_different_currency_apply_independently(default_rules):
    assert detect_episodes(
        default_rules, [build_transfer(str(index), index, 950_000, currency="INR") for index in range(3)]
    )
    assert not detect_episodes(
        default_rules, [build_transfer(str(index), index, 9500, currency="INR") for index in range(3)]
    )


def test_deduplication_resent_payment_counts_once(default_rules):
    assert not detect_episodes(
        default_rules,
        [build_transfer("a", 0), build_transfer("b", 1), build_transfer("a", 0, "9500.00"), build_transfer("b", 1)],
    )


@pytest.mark.parametrize("overrides", [{"hours": 2}, {"amount": 9600}, {"creditor": "9"}, {"payment_id": "c"}])
def test_deduplication_payment_with_different_field_counts_separately(default_rules, overrides):
    assert detect_episodes(
        default_rules,
        [build_transfer("a", 0), build_transfer("b", 1), build_transfer(**{"payment_id": "b", "hours": 1} | overrides)],
    )


@pytest.mark.parametrize("payment_id", [None, "NOTPROVIDED", "nonref", "N/A", "0000"])
def test_deduplication_placeholder_id_uses_source_position(default_rules, payment_id):
    assert detect_episodes(default_rules, [build_transfer(payment_id, 0) for _ in range(3)])
    assert not detect_episodes(
        default_rules, [build_transfer(payment_id, 0)] * 3
    )  # but one source position is one payment


@pytest.mark.parametrize("offset", [0, 4, 12, 16, 24, 44])
def test_contains_fingerprint_same_bytes_outside_field_is_no_duplicate(offset):
    fingerprint = b"12345678"
    packed_rows = (bytes(offset) + fingerprint).ljust(2 * PAYMENT_ROW_STRUCT.size, b"\0")
    assert not AccountHistory(packed_rows=packed_rows).contains_fingerprint(fingerprint)
    packed_rows += PAYMENT_ROW_STRUCT.pack(0, fingerprint, 0, b"", 0, 0)
    assert AccountHistory(packed_rows=packed_rows).contains_fingerprint(fingerprint)


def test_count_uncounted_payments_missing_values_are_counted_by_reason(default_rules):
    transfers = [
        build_transfer("counted", 0),
        build_transfer("one account", 0, debtor={}),
        build_transfer("zero", 0, 0),
        build_transfer("gold", 0, currency="XAU"),
        build_transfer("no currency", 0, currency=None),
        build_transfer("placeholder", 0, debtor="NOTPROVIDED", creditor={"name": "Bo Lund"}),
    ]
    counts = count_uncounted_payments(default_rules.behaviour, [result for _, result in transfers])
    assert counts == {"no-amount": 1, "unknown-currency": 2, "no-account": 1}


def test_offline_runner_payment_without_time_is_skipped_and_counted(default_rules):
    runner = OfflineBehaviourRunner(default_rules.behaviour)
    assert not detect_episodes(
        default_rules,
        [build_transfer("a", None), build_transfer("b", None), build_transfer("c", None), build_transfer("d", 0)],
        runner,
    )
    assert runner.untimed_payment_count == 3


def test_offline_runner_payment_without_time_uses_kafka_timestamp(default_rules):
    def detect_with_kafka_timestamps(payment_ids):
        return OfflineBehaviourRunner(default_rules.behaviour).process_batch(
            *zip(*[build_transfer(payment_id, None) for payment_id in payment_ids], strict=True), [1000, 2000, 3000]
        )

    assert detect_with_kafka_timestamps("abc")[0].time == datetime(1970, 1, 1, 0, 0, 3, tzinfo=UTC)
    assert not detect_with_kafka_timestamps("aba")  # a duplicate has a different Kafka timestamp


def test_detector_any_arrival_order_gives_same_alert(default_rules):
    payments = [build_transfer("a", 0), build_transfer("b", 10), build_transfer("c", 20), build_transfer("later", 68)]
    (first_alert,), *other_alert_lists = [
        detect_episodes(default_rules, ordered_payments) for ordered_payments in permutations(payments)
    ]
    assert all(alerts == [first_alert] for alerts in other_alert_lists)


def test_detector_two_separate_episodes_alert_independently(default_rules):
    first_episode = [build_transfer(f"a{index}", 6 * index) for index in range(5)]
    second_episode = [build_transfer(f"b{index}", 500 + index) for index in range(4)]
    assert summarize_episodes(default_rules, first_episode + second_episode) == [
        ("structuring", ["a0", "a1", "a2"]),
        ("structuring", ["b0", "b1", "b2"]),
    ]


def test_detector_growing_episode_alerts_at_each_doubling_with_reproducible_ids(default_rules):
    payments = [build_transfer(f"p{index}", 8 * index) for index in range(1, 41)]
    alerts = detect_episodes(default_rules, payments)
    assert [alert.payment_ids[-1] for alert in alerts] == ["p3", "p6", "p12", "p24"]
    assert len({alert.id for alert in alerts}) == 4
    assert alerts[0].id == "d6d43049b21936ba"  # as in earlier releases
    assert f"continues alert {alerts[2].id}: since 2026-03-02T08:00:00Z" in alerts[3].findings[0].reason
    assert "24 payments and USD 228000.00" in alerts[3].findings[0].reason
    assert detect_episodes(default_rules, payments + payments) == alerts


def test_detector_episode_larger_than_history_keeps_alerting_at_bounded_rate(default_rules):
    alerts = detect_episodes(default_rules, [build_transfer(str(index), index / 3600, 400) for index in range(3400)])
    assert [int(alert.payment_ids[-1]) + 1 for alert in alerts] == [13 * 2**exponent for exponent in range(9)]


def test_velocity_count_or_total_missing_raises_no_alert(default_rules):
    burst = [build_transfer(str(index), index / 60, 400) for index in range(30)]
    assert [(rule, len(ids)) for rule, ids in summarize_episodes(default_rules, burst)] == [
        ("velocity", 13),
        ("velocity", 26),
    ]
    assert not detect_episodes(default_rules, [build_transfer(str(index), index / 60, 20) for index in range(30)])
    assert not detect_episodes(default_rules, [build_transfer(str(index), index / 2, 400) for index in range(30)])


def test_fan_in_and_fan_out_distinct_counterparties_raise_alert(default_rules):
    (fan_out_alert,) = detect_episodes(
        default_rules, [build_transfer(str(index), index, 2000, creditor=f"c{index}") for index in range(15)]
    )
    (fan_in_alert,) = detect_episodes(
        default_rules,
        [build_transfer(str(index), index, 2000, debtor={"name": f"Payer {index}"}) for index in range(15)],
    )
    assert (fan_out_alert.findings[0].rule, fan_out_alert.debtor.account, fan_out_alert.creditor) == (
        "fan-out",
        "111",
        None,
    )
    assert (fan_in_alert.findings[0].rule, fan_in_alert.creditor.account, fan_in_alert.debtor) == (
        "fan-in",
        "222",
        None,
    )
    assert not detect_episodes(
        default_rules, [build_transfer(str(index), index, 2000, creditor=f"c{index % 9}") for index in range(15)]
    )


def test_default_rules_payroll_rent_and_merchant_traffic_raise_no_alert(default_rules):
    payroll = [build_transfer(f"s{index}", 0, 3100, "employer", f"staff{index}", "salary") for index in range(300)]
    rents = [build_transfer(f"r{index}", index / 20, 1400, f"staff{index}", "landlord", "rent") for index in range(300)]
    sales = [build_transfer(f"m{index}", index / 20, 5 + index, f"staff{index}", "shop") for index in range(300)]
    assert not detect_episodes(default_rules, payroll + rents + sales)


@pytest.mark.parametrize(
    ("hours", "amounts", "alert_count"),
    [(2, [48000], 1), (0, [48000], 1), (2, [20000, 26000], 1), (2, [20000], 0), (2, [200000], 0),
     (25, [48000], 0), (-2, [48000], 0)],
)  # fmt: skip
def test_pass_through_alerts_only_for_matching_amount_and_timing(default_rules, hours, amounts, alert_count):
    payments = [build_transfer("in", 0, 50000, "source", "mule")] + [
        build_transfer(str(amount), hours, amount, "mule") for amount in amounts
    ]
    for ordered_payments in (payments, payments[::-1]):
        assert [rule for rule, _ in summarize_episodes(default_rules, ordered_payments)] == [
            "pass-through"
        ] * alert_count


def test_history_many_small_payments_stays_bounded_and_keeps_large_ones(default_rules):
    runner = OfflineBehaviourRunner(default_rules.behaviour)
    small_payments = [
        build_transfer(f"f{index}", 1 + index / 1000, "0.01") for index in range(3 * MAX_HISTORY_PAYMENTS)
    ]
    (alert,) = detect_episodes(
        default_rules,
        [build_transfer("a", 0), build_transfer("b", 0.5), *small_payments, build_transfer("c", 5)],
        runner,
    )[-1:]
    assert alert.payment_ids == ["a", "b", "c"]
    assert (
        max(
            len(decode_history(encoded_history).get_rows())
            for encoded_history in runner.detector.encoded_histories.values()
        )
        <= MAX_HISTORY_PAYMENTS
    )


def test_episode_alert_many_payments_lists_at_most_100_ids(default_rules):
    (alert,) = detect_episodes(default_rules, [build_transfer(str(index), 0, 20) for index in range(300)])
    assert (len(alert.payment_ids), alert.amount) == (100, 5000)


def test_detector_extreme_times_and_amounts_still_alerts(default_rules):
    extreme_times = [datetime.min.replace(tzinfo=UTC), datetime.fromisoformat("9999-12-31T23:59:59-12:00")]
    assert (
        len(
            detect_episodes(
                default_rules, [build_transfer(str(index), 0, time=extreme_times[index % 2]) for index in range(6)]
            )
        )
        == 2
    )
    assert detect_episodes(default_rules, [build_transfer(str(index), 0, "1e40") for index in range(300)])


def test_behaviour_rule_rails_exemptions_and_shadow_filter_alerts(tmp_path):
    rules = load_rules(tmp_path, """
        behaviour:
          - {id: cash, pattern: structuring, side: creditor, within: 7d, count: 2, rails: CASH, except_accounts: "9-9",
             amounts: {other: {min: 100}}, shadow: true}
    """)  # fmt: skip

    def detect_cash_episodes(shadow=True, **overrides):
        payments = [
            build_transfer(str(index), 100 * index, debtor=f"d{index}", **{"rail": "cash"} | overrides)
            for index in range(2)
        ]
        return detect_episodes(rules, payments, OfflineBehaviourRunner(rules.behaviour, include_shadow=shadow))

    assert [(alert.decision, alert.creditor.account) for alert in detect_cash_episodes()] == [("clear", "222")]
    assert not detect_cash_episodes(shadow=False)
    assert not detect_cash_episodes(rail="ach")
    assert not detect_cash_episodes(creditor="99")


def test_state_and_alerts_named_parties_contain_no_names(default_rules):
    runner = OfflineBehaviourRunner(default_rules.behaviour)
    named_fields = {"debtor": {"name": "Ida Quist", "account": "1"}, "creditor": {"name": "Bo Lund"}, "text": "for Eve"}
    alerts = detect_episodes(
        default_rules, [build_transfer(str(index), index, **named_fields) for index in range(3)], runner
    )
    serialized = b"".join(runner.detector.encoded_histories.values()) + msgspec.json.encode(alerts)
    assert alerts
    assert not any(name in serialized.lower() for name in (b"quist", b"lund", b"for eve"))


# A brute-force reference implementation of docs/behaviour.md: it retains every payment, and tests every window.


class ReferencePayment(NamedTuple):
    payment_id: str
    hour: int
    amount: int
    counterparty: str
    is_credit: bool


@dataclass
class ReferenceEpisode:
    hours: set[int]
    payments: set[ReferencePayment]
    alerted_count: int


def _matches_pattern(pattern, window):
    if pattern == "pass-through":
        debits = [payment for payment in window if not payment.is_credit]
        debit_total = sum(payment.amount for payment in debits)
        credit_total = sum(payment.amount for payment in window if payment.is_credit)
        ends_with_debit = debits and max(debit.hour for debit in debits) == max(payment.hour for payment in window)
        are_totals_similar = 10 * min(credit_total, debit_total) >= 8 * max(credit_total, debit_total)
        return ends_with_debit and credit_total >= 12 and are_totals_similar
    counterparties = {payment.counterparty for payment in window}
    count = len(window) if pattern in ("structuring", "velocity") else len(counterparties)
    return count >= 3 and sum(payment.amount for payment in window) >= 12


def _detect_by_brute_force(pattern, payments):
    histories, episodes_by_account, alerts = {}, {}, []
    for payment_id, hour, amount, debtor, creditor in dict.fromkeys(payments):
        for account, counterparty, is_credit in ((debtor, creditor, False), (creditor, debtor, True)):
            if not 2 <= amount < 9 or (pattern != "pass-through" and is_credit != (pattern == "fan-in")):
                continue
            new_payment = ReferencePayment(payment_id, hour, amount, counterparty, is_credit)
            history = histories.setdefault(account, [])
            history.append(new_payment)
            episode = []
            for end_hour in {payment.hour for payment in history}:
                window = [payment for payment in history if end_hour - 10 <= payment.hour <= end_hour]
                if pattern == "pass-through":
                    start_hour = min((payment.hour for payment in window if payment.is_credit), default=end_hour + 1)
                    window = [payment for payment in window if payment.hour >= start_hour]
                if new_payment in window and _matches_pattern(pattern, window):
                    episode += window
            if episode:
                hours = [payment.hour for payment in episode]
                merged = ReferenceEpisode(set(range(min(hours), max(hours) + 1)), {new_payment}, 0)
                episodes = episodes_by_account.setdefault(account, [])
                overlapping = [other for other in episodes if other.hours & merged.hours]
                covered_hours = set().union(*(other.hours for other in overlapping))
                merged.payments |= {payment for payment in episode if payment.hour not in covered_hours}
                for other in overlapping:
                    episodes.remove(other)
                    merged.hours |= other.hours
                    merged.payments |= other.payments
                    merged.alerted_count += other.alerted_count
                episodes.append(merged)
                if len(merged.payments) >= 2 * merged.alerted_count:
                    merged.alerted_count = len(merged.payments)
                    alerts.append((account, sorted({payment.payment_id for payment in episode})))
    return alerts


@pytest.mark.parametrize("pattern", ["structuring", "velocity", "fan-in", "fan-out", "pass-through"])
def test_detector_reordered_and_resent_payments_agrees_with_reference(tmp_path, pattern):
    threshold_yaml = "share: 0.8" if pattern == "pass-through" else "count: 3"
    amounts = "{USD: {min: 2, below: 9, total: 12}}"
    rule_yaml = f"{{id: it, pattern: {pattern}, within: 10h, {threshold_yaml}, amounts: {amounts}}}"
    rules = load_rules(tmp_path, f"behaviour: {rule_yaml}")
    alert_count = 0
    for seed in range(30):
        rng = random.Random(seed)
        unique_payments = [
            (f"p{index}", rng.randrange(100), rng.randint(1, 9), *rng.sample("ABCDE", 2)) for index in range(120)
        ]
        arrivals = sorted(
            unique_payments + rng.sample(unique_payments, 30), key=lambda payment: payment[1] + rng.uniform(0, 48)
        )
        alerts = detect_episodes(rules, [build_transfer(*payment) for payment in arrivals])
        actual = [((alert.debtor or alert.creditor).account, sorted(alert.payment_ids)) for alert in alerts]
        assert actual == _detect_by_brute_force(pattern, arrivals)
        alert_count += len(actual)
    assert alert_count > 50
