"""Tests the commands `backtest`, `lookback`, `suppress` and `rules`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from wirescreen.cli.main import build_app
from wirescreen.errors import ConfigError

OLD_LIST_CSV = "id,name,type\n1,Zorvath Quillane Shipping,organisation\n2,Brelmond Vaskiric,person\n"
NEW_LIST_CSV = OLD_LIST_CSV.replace("Vaskiric", "Vaskirich") + "3,Ondrexa Palvurn Trading,organisation\n"
CREDITOR_NAMES = ["Zorvath Quillane Shipping", "Brelmond Vaskirich", "Ondrexa Palvurn Trading", "Ann Smith"]


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text(OLD_LIST_CSV)
    (tmp_path / "new.csv").write_text(NEW_LIST_CSV)
    common_fields = {"amount": "9500", "currency": "USD", "debtor": {"account": "1"}}
    payments = [
        common_fields | {"id": f"p{index}", "time": f"2026-01-01T0{index}:00:00Z", "creditor": {"name": name}}
        for index, name in enumerate(CREDITOR_NAMES)
    ]
    (tmp_path / "past.jsonl").write_text("\n".join(map(json.dumps, payments)))
    return lambda command_line: CliRunner().invoke(build_app(), command_line.split(), catch_exceptions=False)


def test_backtest_changed_rules_reports_gained_and_lost_alerts(run_command, tmp_path):
    (tmp_path / "rules.yaml").write_text("""
        format: 1
        extends: default
        disable: structuring
        rules:
          - {id: smith, action: review, when: {terms: {words: smith}}}
          - {id: trial, action: block, shadow: true, when: {currency: USD}}
    """)
    report = json.loads(run_command("backtest past.jsonl -l new.csv --new-rules rules.yaml --json").stdout)
    changes_by_rule = {
        row["rule"]: (row["gained"], row["lost"]) for row in report["rules"] if row["gained"] or row["lost"]
    }
    assert changes_by_rule == {"smith": (1, 0), "trial": (4, 0), "structuring": (0, 1)}
    assert (report["payments"], report["alerts"]) == (4, {"old": 4, "new": 4, "gained": 1, "lost": 1})
    text = run_command("backtest past.jsonl -l new.csv --new-rules rules.yaml").stdout
    assert "gained smith on p3 (clear -> review)" in text
    assert "lost   structuring on p0, p1, p2" in text


def test_backtest_episode_in_both_configurations_is_paired(run_command, tmp_path):
    rules = run_command("rules show").stdout.replace("count: 3", "count: 4")
    (tmp_path / "rules.yaml").write_text(rules)
    report = json.loads(run_command("backtest past.jsonl -l new.csv --new-rules rules.yaml --json").stdout)
    assert (report["changes"], report["alerts"]["new"]) == ([], 4)


def test_lookback_two_editions_reports_only_added_and_changed_entries(run_command):
    invocation = run_command("lookback past.jsonl --old old.csv --new new.csv --json")
    hits = [json.loads(line) for line in invocation.stdout.splitlines()]
    assert [(hit["id"], hit["changes"]) for hit in hits] == [("p1", {"2": "changed name"}), ("p2", {"3": "added"})]
    assert "2 of 4 payments" in invocation.stderr


def test_suppress_entry_changes_stops_applying(run_command, tmp_path):
    options = "--entry 2 -l new.csv --suppressions cleared.yaml --author kim --reason namesake --expires 30d"
    assert "Brelmond Vaskirich" in run_command(f"suppress brelmond-vaskirich {options}").stdout

    def screen_second_payment():
        return json.loads(
            run_command("screen past.jsonl -l new.csv --suppressions cleared.yaml --json").stdout.splitlines()[1]
        )

    assert (screen_second_payment()["decision"], screen_second_payment()["suppressed"][0]["author"]) == ("clear", "kim")
    (tmp_path / "new.csv").write_text(NEW_LIST_CSV.replace("type\n", "type,country\n").replace("person", "person,FR"))
    assert (screen_second_payment()["decision"], screen_second_payment()["suppressed"]) == ("review", [])


def test_backtest_malformed_record_is_reported_as_rejected(run_command, tmp_path):
    (tmp_path / "more.jsonl").write_text('{"text": "x"}\n{"text": \n')
    invocation = run_command("backtest more.jsonl -l old.csv --new-list new.csv")
    assert invocation.exit_code == 1
    assert "1 payments screened, 1 records rejected; behaviour rules skipped 1 with no time" in invocation.stdout


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("backtest past.jsonl -l old.csv", "configurations are the same"),
        ("backtest -l old.csv --new-threshold 0.9", "name a file"),
        ("backtest past.jsonl -l old.csv --new-threshold 0.9 --from 5", "for a topic"),
        ("lookback past.jsonl --new sample", "name one with --old"),
        ("suppress x --entry 9 -l old.csv --suppressions s.yaml --author a --reason r --expires 9d", "no entry"),
        ("suppress x --entry 1 -l old.csv -l new.csv --suppressions s --author a --reason r --expires 9d", "old:1 or"),
        ("suppress x --entry 1 -l old.csv --suppressions s --author a --reason r --expires 2020-01-01", "has passed"),
        ("rules check missing.yaml", "No such file"),
    ],
)
def test_command_invalid_arguments_raises_config_error(run_command, command_line, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        run_command(command_line)


def test_rules_check_default_file_lists_rules(run_command):
    assert "behaviour  review   70  structuring" in run_command("rules check").stdout


def test_rules_check_unloaded_list_prints_warning(run_command, tmp_path):
    (tmp_path / "rules.yaml").write_text("""format: 1
rules:
  - {id: a, action: review, lists: [OLD, olt], when: {currency: USD}}
  - {id: b, action: review, when: {not: {match: {lists: un}}}}
""")
    assert run_command("rules check rules.yaml -l old.csv").stderr.splitlines() == [
        "warning: rules.yaml, line 3: no list `olt` is loaded; did you mean `old`?",
        "warning: rules.yaml, line 4: no list `un` is loaded; expected one of: old",
    ]
    assert "give `--list`" in run_command("rules check rules.yaml").stderr


@pytest.mark.parametrize(
    ("field_option", "field", "expected_decisions"),
    [
        ("", "name", ["clear", "review", "review"]),
        ("--field text", "text", ["review", "clear", "review"]),
        ("--field address", "address", ["review", "review", "clear"]),
    ],
)
def test_suppress_field_option_clears_only_that_field(run_command, tmp_path, field_option, field, expected_decisions):
    name = "Brelmond Vaskirich"
    payments = [{"creditor": {"name": name}}, {"text": f"for {name}"}, {"creditor": {"address": f"1 {name} Street"}}]
    (tmp_path / "past.jsonl").write_text("\n".join(map(json.dumps, payments)))
    files = "-l new.csv --suppressions cleared.yaml"
    assert "does not exist yet" in run_command(f"rules check {files}").stderr
    run_command(f"suppress brelmond-vaskirich --entry 2 --author a --reason r --expires 9d {files} {field_option}")
    output_lines = run_command(f"screen past.jsonl --json {files}").stdout.splitlines()
    assert [json.loads(line)["decision"] for line in output_lines] == expected_decisions
    assert f"'brelmond-vaskirich' in {field}: new, entry 2" in run_command(f"rules check {files}").stdout


def test_rules_check_stored_suppression_lists_it_as_covering_every_field(run_command):
    result = run_command(f"rules check --suppressions {Path(__file__).parent}/samples/suppressions-1.yaml")
    assert "'Mahan Air' in every field" in result.stdout
    assert "cover every field: 1" in result.stderr
