"""`wirescreen check`."""

import json

import pytest
from typer.testing import CliRunner

from tests.formats.helpers import SAMPLES_DIRECTORY
from wirescreen.cli.main import build_app


@pytest.fixture
def run_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke_command(*arguments):
        invocation = CliRunner().invoke(build_app(), ["check", *arguments], catch_exceptions=False)
        return invocation.exit_code, [" ".join(line.split()) for line in invocation.output.splitlines()]

    return invoke_command


def test_check_with_mapping_lists_mapped_unmapped_ignored_missing_and_unreadable_fields(run_check, tmp_path):
    (tmp_path / "s.yaml").write_text("input:\n  mapping: {creditor.name: to.who, text: memo}\n  ignore: [trace]")
    payment = {"to": {"who": "Ines Varga"}, "time": "01/02/2027", "card": "4111111111111111", "trace": "x"}
    (tmp_path / "in.json").write_text(json.dumps(payment))
    exit_code, lines = run_check("in.json", "--config", "s.yaml")
    assert (exit_code, lines[0]) == (0, "Payments read: 1. Messages rejected: 0.")
    assert {"creditor.name to.who 1 Ines Varga", "card 1 ************1111", "trace", "text memo"} <= set(lines)
    assert any(line.startswith("time 1") and "--date-order" in line for line in lines)


def test_check_with_all_formats_reads_every_payment(run_check):
    exit_code, lines = run_check(str(SAMPLES_DIRECTORY))
    assert (exit_code, lines[0]) == (0, "Payments read: 17. Messages rejected: 0.")


def test_check_with_rejected_sample_exits_with_1(run_check, tmp_path):
    (tmp_path / "in.json").write_text("{}")
    exit_code, lines = run_check("in.json")
    assert (exit_code, any("nothing-to-screen" in line for line in lines)) == (1, True)
