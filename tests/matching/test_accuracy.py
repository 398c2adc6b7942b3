"""Minimum accuracy on the shared evaluation sets, against OFAC's list."""

from support.matching_evaluation import compute_hit_rates, find_failed_cases
from support.matching_sets import create_listed_name_probes, load_ofac_entries, read_probes


def test_screen_listed_names_match_their_entries(ofac_screener, shared):
    assert compute_hit_rates(ofac_screener, create_listed_name_probes(load_ofac_entries(shared))[::7]) == {"listed": 1}


def test_screen_manipulated_names_meets_minimum_recall(ofac_screener, shared):
    rates = compute_hit_rates(ofac_screener, read_probes(shared, "manipulated"))
    assert rates["listed"] >= 0.99
    assert min(rates.values()) >= 0.95


def test_screen_spellings_of_other_lists_meets_minimum_recall(ofac_screener, shared):
    rates = compute_hit_rates(ofac_screener, read_probes(shared, "other_lists"))
    assert rates["natural_primary"] >= 0.85
    assert rates["natural_alias"] >= 0.7
    assert rates["natural_script"] >= 0.6


def test_screen_innocent_names_stays_below_false_alert_limit(ofac_screener, shared):
    rates = compute_hit_rates(ofac_screener, read_probes(shared, "innocents"))
    assert rates["innocent"] <= 0.007
    assert max(rates.values()) <= 0.03


def test_screen_names_in_text_meets_both_limits(ofac_screener, shared):
    rates = compute_hit_rates(ofac_screener, read_probes(shared, "in_text"), in_text=True)
    assert rates["listed"] >= 0.97
    assert rates["innocent"] <= 0.01


def test_screen_prefix_of_long_name_in_text_returns_no_match(ofac_screener):
    assert ofac_screener.screen({"text": "Persian Gulf cruise"}).matches == []


def test_screen_labelled_payments_gives_expected_decisions(ofac_screener, shared):
    assert find_failed_cases(ofac_screener, shared) == []


def test_screen_long_coined_name_in_other_spelling_in_text_matches(ofac_screener):
    results = ofac_screener.screen_batch([{"text": "donation to Hezbollah"}, {"text": "REF 2041 SOVKOMBANK"}])
    assert [result.decision for result in results] == ["review", "review"]
