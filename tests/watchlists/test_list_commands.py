import json

import pytest
from typer.testing import CliRunner

from wirescreen.cli.commands.lists import app
from wirescreen.errors import ConfigError


@pytest.fixture
def run_lists_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WIRESCREEN_CACHE_DIR", str(tmp_path / "cache"))
    return lambda *arguments: CliRunner().invoke(app, ["lists", *arguments], catch_exceptions=False)


def test_accept_after_mass_delisting_activates_refused_edition(run_lists_command, tmp_path):
    list_path = tmp_path / "custom.csv"
    list_path.write_text("id,name\n" + "".join(f"{number},Party {number}\n" for number in range(10)))
    assert run_lists_command("update", "custom.csv").exit_code == 0
    list_path.write_text("id,name,aliases\n1,Party 1,Other\n77,New \x1b[2J Party,\n")
    refused_update = run_lists_command("update", "--list", "custom.csv", "--json")
    pending_version = json.loads(refused_update.stdout)["held"]
    assert refused_update.exit_code == 1
    assert f"lists accept {pending_version}" in run_lists_command("show").stdout
    diff_output = run_lists_command("diff", pending_version).stdout
    assert "1 added, 1 changed, 9 removed" in diff_output
    assert "aliases + Other" in diff_output
    assert "\x1b" not in diff_output
    assert "2 entries" in run_lists_command("accept", pending_version).stdout
    assert run_lists_command("update", "custom.csv").exit_code == 0
    assert json.loads(run_lists_command("diff", "custom.csv", "--json").stdout.splitlines()[0])["entry"]["id"] == "77"
    with pytest.raises(ConfigError, match="not pending"):
        run_lists_command("accept", pending_version)


def test_update_with_one_invalid_list_updates_others(run_lists_command):
    result = run_lists_command("update", "nowhere.csv", "sample")
    assert (result.exit_code, result.stdout.startswith("sample@")) == (1, True)


@pytest.mark.parametrize("query", ["Bank Tevrazian", "tevrazian", "TVRZIRTH", "S-102"])
def test_search_by_name_word_identifier_or_id_finds_entry(run_lists_command, query):
    first_line = run_lists_command("search", query, "--list", "sample", "--json").stdout.splitlines()[0]
    assert json.loads(first_line)["entry"]["id"] == "S-102"


def test_show_with_entry_option_prints_entry(run_lists_command):
    assert "bic TVRZIRTH" in run_lists_command("show", "sample", "--entry", "S-102").stdout


def test_list_test_with_innocents_reports_recall_and_false_alerts(run_lists_command, tmp_path):
    (tmp_path / "names.txt").write_text("Orla Fenwick\nBank Tevrazian\n")
    arguments = ("test", "--list", "sample", "--sample", "5", "--innocents", "names.txt")
    report = json.loads(run_lists_command(*arguments, "--json").stdout)
    assert report["kinds"][0]["recall"] == {"count": 5, "total": 5, "value": 1, "low": 0.565509, "high": 1}
    assert (report["false_alert_rate"]["value"], report["false_alerts"][0]["entry_id"]) == (0.5, "S-102")
    strict_report = json.loads(run_lists_command(*arguments, "--json", "--threshold", "0.97").stdout)
    miss_count = sum(len(kind["misses"]) for kind in strict_report["kinds"][1:])
    assert report["recall"]["count"] > strict_report["recall"]["count"] == report["recall"]["total"] - miss_count
    assert "Examples of misses" in run_lists_command(*arguments, "--threshold", "0.97").stdout
