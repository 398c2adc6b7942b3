import re
from random import Random

import pytest

from wirescreen.training.generator.labelled_text import parse_bracketed_text, parse_marked_text
from wirescreen.training.generator.template_compiler import ExpansionContext, compile_template

RULES = {
    "name": compile_template("[P Ana Ruiz]", ()),
    "number": compile_template("{#9}", ()),
    "word": compile_template("Marlow|Tendring", ()),
}


def expand_template(template, seed=0):
    rule = compile_template(template, RULES)
    return parse_marked_text(rule(ExpansionContext(Random(seed), RULES, lambda _: RULES)))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("to {name}, [L Vigo]", "to [P Ana Ruiz], [L Vigo]"),
        ("[O {name} Ltd]", "[O Ana Ruiz Ltd]"),
        ("{name:upper:cut6}/X", "[P ANA RU]/X"),
        ("{name:cut4}X", "[P Ana] X"),
        ("{name:wrap6}", "[P Ana Ru iz]"),
        ("{name:glue} {name:plain}", "[P AnaRuiz] Ana Ruiz"),
        (r"a\|b \<c\>", "a|b <c>"),
        ("0* never|<0* no|yes>", "yes"),
    ],
)
def test_template_valid_syntax_expands_to_labelled_text(template, expected):
    assert expand_template(template) == parse_bracketed_text(expected)


def test_template_runs_ranges_and_backreferences_match_pattern():
    assert re.fullmatch(r"[A-Z]{2,4} 0[1-9] (\d{9}) \1", expand_template("{^2-4} {01..09} {number} {=number}").text)


def test_blend_filter_two_words_joins_prefix_to_suffix():
    blends = {expand_template("{word:blend}", seed).text for seed in range(30)}
    assert blends == {"Marlow", "Marling", "Tendrow", "Tendring"}


@pytest.mark.parametrize(
    ("template", "expected_message"),
    [
        ("<a|b", "expected `>`"),
        ("[P a", "expected `]`"),
        ("a>", "unmatched `>`"),
        ("[X a]", "escaped with a backslash"),
        ("{name", "escaped with a backslash"),
        ("{nmae}", "unknown rule `nmae`"),
        ("{name:shout}", "unknown filter `shout`"),
        ("{super}", "not inherited"),
    ],
)
def test_compile_template_invalid_syntax_raises_value_error(template, expected_message):
    with pytest.raises(ValueError, match=re.escape(expected_message)):
        compile_template(template, RULES)
