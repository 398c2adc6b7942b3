import random
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.rules.factories import build_match, evaluate_payment, get_rule_ids, load_rules
from wirescreen.errors import ConfigError
from wirescreen.extract.semantics.model_file import read_semantic_model
from wirescreen.files.resources import get_gazetteer_path, get_packaged_model_path
from wirescreen.rules.engine import RuleSet

SAMPLES_DIRECTORY = Path(__file__).parent / "samples"
PAYMENT_RULE_PREFIX = "rules:\n  - id: a\n    action: review\n"
BEHAVIOUR_RULE_PREFIX = "behaviour:\n  - id: a\n    pattern: velocity\n    count: 3\n"


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (PAYMENT_RULE_PREFIX + "    wen: {}", "line 5: unknown key `wen`; did you mean `when`"),
        (PAYMENT_RULE_PREFIX, "line 3: `when` is missing"),
        (PAYMENT_RULE_PREFIX + "    when:", "line 5: `when` has no value"),
        (PAYMENT_RULE_PREFIX + "    when: {}", "line 5: a condition is empty"),
        (PAYMENT_RULE_PREFIX + "    when: amount > 5", "line 5: `when` must hold `key: value` pairs"),
        (PAYMENT_RULE_PREFIX + "    when:\n      amount:\n        min: lots", "line 7: `min`: expected an amount"),
        (PAYMENT_RULE_PREFIX + "    when: {amount: {min: NaN}}", "line 5: `min`: expected an amount"),
        (PAYMENT_RULE_PREFIX + "    when: {match: {min_score: 85}}", "line 5: `min_score`: expected a number <= 1"),
        (PAYMENT_RULE_PREFIX + "    when: {missing: debtor.nam}", "line 5: .*did you mean `debtor.name`"),
        (
            PAYMENT_RULE_PREFIX + "    when: {terms: {gazetteers: vage}}",
            "line 5: unknown gazetteer `vage`; did you mean `vague`",
        ),
        (PAYMENT_RULE_PREFIX + "    when: {terms: {words: '?'}}", "line 5: a phrase has no letter"),
        (PAYMENT_RULE_PREFIX + "    when: {territory: {groups: bad}}", "line 5: unknown group `bad`"),
        (PAYMENT_RULE_PREFIX + "    when: {territory: {countries: XY}}", "line 5: .*unknown country `XY`"),
        (
            PAYMENT_RULE_PREFIX + "    when: {not: {purpose: cripto}}",
            "line 5: unknown purpose `cripto`; did you mean `crypto`",
        ),
        (
            PAYMENT_RULE_PREFIX + "    when: {relation: {type: on_behalf}}",
            "line 5: unknown relation .*did you mean `on_behalf_of`",
        ),
        (PAYMENT_RULE_PREFIX + "    when: {sentiment: abusiv}", "line 5: .*did you mean `abusive`"),
        (
            BEHAVIOUR_RULE_PREFIX + "    within: 1h\n    amounts: {USD: {}}\n    except_purposes: salery",
            "line 3: unknown purpose",
        ),
        (PAYMENT_RULE_PREFIX + "    action: block", "line 5: `action` is repeated"),
        (PAYMENT_RULE_PREFIX + "    when: [", "line 6: "),
        (PAYMENT_RULE_PREFIX + "    when: &loop {not: *loop}", "line 5: .*too deeply nested"),
        (PAYMENT_RULE_PREFIX + "    when: !!python/object/apply:os.getpid []", "line 5: `when` must hold"),
        ("rules: {id: a, when: {match: {}}, action: hold}", "line 2: `action`: unknown value `hold`"),
        ("rules: {id: a, when: {match: {}}}", "line 2: rule `a` requires `action"),
        ("rules:\n" + "- {id: a, points: 1, when: {match: {}}}\n" * 2, "line 4: another rule has the id `a`"),
        ("extends: default\ndisable: [velocty]", "did you mean `velocity`"),
        (BEHAVIOUR_RULE_PREFIX + "    within: 24\n    amounts: {USD: {}}", "line 6: `within`: expected a duration"),
        (
            BEHAVIOUR_RULE_PREFIX + "    within: 1h\n    amounts: {USD: {min: 5, below: 5}}",
            "line 7: `below` must be greater than `min`",
        ),
        (
            BEHAVIOUR_RULE_PREFIX + "    within: 1h\n    amounts: {USD EUR: {}, usd: {}}",
            "line 3: `amounts` must have .* no duplicate currency",
        ),
        (
            BEHAVIOUR_RULE_PREFIX + "    within: 1h\n    amounts: {dollars: {}}",
            "line 3: invalid currency code `DOLLARS`",
        ),
    ],
)
def test_load_invalid_rule_reports_line_and_cause(tmp_path, text, expected_message):
    with pytest.raises(ConfigError, match=rf"rules\.yaml.*{expected_message}"):
        load_rules(tmp_path, text)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [(b"", "empty"), (b"rules: []", "`format` is missing"), (b"new: x\nformat: 2", "format: 1"),
     (b"\xff\x00\xe9", "UTF-8")],
)  # fmt: skip
def test_load_invalid_file_raises_config_error(tmp_path, content, expected_message):
    (tmp_path / "rules.yaml").write_bytes(content)
    with pytest.raises(ConfigError, match=expected_message):
        RuleSet.load(str(tmp_path / "rules.yaml"))


def test_load_randomly_corrupted_file_succeeds_or_raises_config_error(tmp_path):
    rng, error_count = random.Random(0), 0
    lines = (SAMPLES_DIRECTORY / "rules-1.yaml").read_text().splitlines()
    for _ in range(150):
        corrupted_lines, index = list(lines), rng.randrange(len(lines))
        words = corrupted_lines[index].split(" ")
        words[rng.randrange(len(words))] = rng.choice(
            ["", "[]", "{}", "-", "0", "-1", "1e999", "x:", "~", "*a", "[[a]]"]
        )
        corrupted_lines[index] = " ".join(words)
        (tmp_path / "rules.yaml").write_text("\n".join(corrupted_lines))
        try:
            evaluate_payment(RuleSet.load(str(tmp_path / "rules.yaml")), {"text": "drone", "amount": "5"})
        except ConfigError:
            error_count += 1
    assert error_count > 75


def test_load_stored_format_1_samples_applies_rules_and_suppressions():
    rules = RuleSet.load(str(SAMPLES_DIRECTORY / "rules-1.yaml"), str(SAMPLES_DIRECTORY / "suppressions-1.yaml"))
    evaluation = evaluate_payment(
        rules, {"text": "drone parts", "amount": "900", "creditor": {"name": "Mahan Air"}}, matches=[build_match()]
    )
    assert (get_rule_ids(evaluation), len(evaluation.suppressed), len(rules.behaviour.rules)) == (["dual-use"], 1, 1)


def test_load_stored_format_1_territory_file_matches_its_territories(tmp_path):
    shutil.copy(SAMPLES_DIRECTORY / "territories-1.yaml", tmp_path)
    rules = load_rules(
        tmp_path, "territories: territories-1.yaml\n" + PAYMENT_RULE_PREFIX + "    when: {territory: {groups: closed}}"
    )
    assert [
        get_rule_ids(evaluate_payment(rules, {"text": f"freight to {port}"})) for port in ("Poseidonia", "Bergen")
    ] == [["a"], []]


def test_load_purpose_from_custom_model_is_accepted(tmp_path):
    default_model = read_semantic_model(get_packaged_model_path("meaning") / "purpose.model")
    renamed_labels = tuple(replace(label, name=label.name.replace("salary", "Wages")) for label in default_model.labels)
    (tmp_path / "purpose.model").write_bytes(replace(default_model, labels=renamed_labels).to_bytes())
    (tmp_path / "rules.yaml").write_text(
        "format: 1\nextends: default\n" + PAYMENT_RULE_PREFIX + "    when: {purpose: wages}"
    )
    assert RuleSet.load(str(tmp_path / "rules.yaml"), None, [str(tmp_path)]).payment_rules[-1].id == "a"
    with pytest.raises(ConfigError, match="unknown purpose `wages`"):
        RuleSet.load(str(tmp_path / "rules.yaml"), None, [])


def test_load_extends_default_merges_overrides_and_disables(tmp_path):
    rules = load_rules(tmp_path, """
        Extends: Default
        disable: [vague-purpose, velocity]
        rules: {id: round-amount, when: {amount: {multiple_of: 10}}, action: REVIEW}
    """)  # fmt: skip
    assert get_rule_ids(evaluate_payment(rules, {"amount": "20", "text": "payment"})) == ["round-amount"]
    assert evaluate_payment(rules, {"text": "Tehran"}).decision == "review"
    assert [rule.id for rule in rules.behaviour.rules] == ["structuring", "fan-out", "fan-in", "pass-through"]


def test_version_copy_of_default_file_is_equal(tmp_path, default_rules):
    (tmp_path / "copy.yaml").write_bytes(get_gazetteer_path("rules.yaml").read_bytes())
    assert RuleSet.load(str(tmp_path / "copy.yaml"), meaning_models=[]).version == default_rules.version


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.txt", "# dual use\r\n\r\nCentrifuge\r\nfusée\r\n".encode("utf-8-sig")),
        ("terms.txt", "Centrifuge\nfusée\n".encode("utf-16")),
        ("terms.csv", "Our terms\n\nNote;TERM\nx;centrifuge\n;\ny;fusée\n".encode()),
    ],
)
def test_version_gazetteer_file_changes_is_different(tmp_path, name, content):
    yaml_text = f"gazetteers: {{custom: {{file: {name}}}}}\n"
    yaml_text += "rules: {id: it, points: 5, when: {terms: {gazetteers: custom}}}"
    (tmp_path / name).write_bytes(content)
    rules = load_rules(tmp_path, yaml_text)
    assert [evaluate_payment(rules, {"text": text}).risk for text in ("a centrifuge", "FUSEE", "dual use", "x")] == [
        5,
        5,
        0,
        0,
    ]
    assert tmp_path / name in rules.files
    (tmp_path / name).write_text("term\nother\n")
    assert load_rules(tmp_path, yaml_text).version != rules.version
