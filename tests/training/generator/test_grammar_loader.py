from random import Random

import pytest

from wirescreen.errors import ConfigError
from wirescreen.training.generator.grammar_loader import TextGrammar


def build_grammar(directory, regions_yaml):
    (directory / "a.yaml").write_text("world: {rules: {line: 'to {form}', form: Ltd}}\n" + regions_yaml)
    return TextGrammar(directory)


def test_expand_rule_inherited_rule_uses_region_override(tmp_path):
    grammar = build_grammar(tmp_path, "xx: {weight: 1, rules: {form: '{super} & Co'}}")
    assert grammar.expand_rule("line", Random(0)) == "to Ltd & Co"


@pytest.mark.parametrize(
    ("regions_yaml", "expected_message"),
    [
        ("xx: {rules: {form: '<AG'}}", "grammar region xx, rule form: expected `>`"),
        ("xx: {inherits: yy}", "grammar region xx: `inherits` names the unknown region `yy`"),
        ("xx: {wieght: 1}", "a.yaml: .*wieght"),
    ],
)
def test_grammar_invalid_region_reports_location(tmp_path, regions_yaml, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        build_grammar(tmp_path, regions_yaml)
