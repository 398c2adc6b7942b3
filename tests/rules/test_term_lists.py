import pytest

from tests.rules.factories import evaluate_payment, get_rule_ids, load_rules
from wirescreen.errors import ConfigError


@pytest.mark.parametrize(
    "name",
    ["ONE OF OUR CUST", "ONEOFOURCUSTOMERS", "B/O OUR CUSTOMER", "CUSTOMER NO 12345", "XXXXXXXX", "???", "000000"],
)
def test_placeholder_originator_placeholder_variant_fires(default_rules, name):
    assert get_rule_ids(evaluate_payment(default_rules, {"debtor": {"name": name}})) == ["placeholder-originator"]


@pytest.mark.parametrize("name", ["Customer Care Ltd", "Smith LLP Client Account", "Will Self", "3M", "王伟"])
def test_placeholder_originator_real_name_does_not_fire(default_rules, name):
    assert get_rule_ids(evaluate_payment(default_rules, {"debtor": {"name": name}})) == []


@pytest.mark.parametrize(("name", "decision"), [("N/A", "clear"), ("-", "clear"), ("A CLIENT", "review")])
def test_placeholder_originator_blank_ultimate_debtor_is_clear(default_rules, name, decision):
    assert evaluate_payment(default_rules, {"ultimate_debtor": {"name": name}}).decision == decision


@pytest.mark.parametrize(
    "text", ["WITHOUT QUOTING OUR NAME", "DO NOT ROUTE VIA US", "PLS DO NOT MEN\nTION OUR BANK", "DO NOT\nMENTION US"]
)
def test_concealment_phrase_across_lines_is_cited_once(default_rules, text):
    (finding,) = evaluate_payment(default_rules, {"text": text}).findings
    assert (finding.rule, finding.reason.count(" in text")) == ("concealment", 1)


@pytest.mark.parametrize(
    ("text", "is_match"),
    [("PO7CENTRIFUGE9X", True), ("CENTRI\nFUGE", True), ("CENTRI FUGE", False), ("CENTRIFUGES", False)],
)
def test_term_concatenated_with_digits_or_split_by_line_break_matches(tmp_path, text, is_match):
    rules = load_rules(tmp_path, "rules: {id: it, action: review, when: {terms: {words: centrifuge}}}")
    assert bool(evaluate_payment(rules, {"text": text}).findings) == is_match


def test_term_nested_alternation_raises_config_error(tmp_path):
    with pytest.raises(ConfigError, match=r"line 2: .*one pair of brackets"):
        load_rules(tmp_path, "rules: {id: it, action: review, when: {terms: {words: '(a|b (c|d))'}}}")
