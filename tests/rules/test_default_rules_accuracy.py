"""Tests the default rules end to end on the reference data."""

import json

import pytest

from wirescreen import Screener


@pytest.fixture(scope="module")
def screener(shared):
    return Screener(lists=[shared / "lists" / "ofac_sdn"])


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def is_expected_result(case, result):
    if case["expect"] == "clear":
        return result.decision == "clear"
    matched_entry_ids = {match.entry_id for match in result.matches}
    return result.decision != "clear" and (not case["entries"] or not matched_entry_ids.isdisjoint(case["entries"]))


def test_default_rules_reference_cases_give_expected_decisions(shared, screener):
    cases = read_json_lines(shared / "names" / "cases.jsonl")
    results = screener.screen_batch(case["payment"] for case in cases)
    assert [
        case["case"] for case, result in zip(cases, results, strict=True) if not is_expected_result(case, result)
    ] == []


def test_default_rules_real_wire_texts_alert_on_at_most_one_percent(shared, screener):
    results = screener.screen_batch({"text": row["text"]} for row in read_json_lines(shared / "wire" / "dev.jsonl"))
    alerts = [result.findings for result in results if result.decision != "clear"]
    assert len(alerts) <= len(results) / 100, alerts
