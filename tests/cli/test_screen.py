"""`wirescreen screen`."""

import csv
import io
import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tests.formats.helpers import LISTED_NAME, SAMPLES_DIRECTORY
from wirescreen import Screener
from wirescreen.cli import payment_files
from wirescreen.cli.main import build_app
from wirescreen.cli.renderers import render_table_rows
from wirescreen.errors import ConfigError

SCREEN_COMMAND = [sys.executable, "-m", "wirescreen", "screen", "--list", "sample"]


@pytest.fixture
def run_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke_command(*arguments):
        return CliRunner().invoke(build_app(), ["screen", "-l", "sample", *arguments], catch_exceptions=False)

    return invoke_command


def write_payments(path, *payments):
    path.write_text("".join(json.dumps(payment) + "\n" for payment in payments))
    return path.name


def parse_json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_screen_with_alerting_text_exits_with_0(run_screen):
    invocation = run_screen("--text", f"GIFT FOR {LISTED_NAME}", "--text", "RENT")
    assert (invocation.exit_code, [result["decision"] for result in parse_json_lines(invocation.stdout)]) == (
        0,
        ["review", "clear"],
    )


def test_screen_with_directory_of_all_formats_screens_every_payment(run_screen):
    invocation = run_screen(str(SAMPLES_DIRECTORY))
    assert (invocation.exit_code, invocation.stderr, len(parse_json_lines(invocation.stdout))) == (0, "", 17)


def test_screen_with_rejected_record_reports_it_and_screens_the_rest(run_screen, tmp_path):
    invocation = run_screen(write_payments(tmp_path / "in.jsonl", {"text": "a"}, {"debtor": "Ines"}, {"text": "b"}))
    assert (invocation.exit_code, [result["id"] for result in parse_json_lines(invocation.stdout)]) == (
        1,
        ["in.jsonl:1:0", "in.jsonl:3:0"],
    )
    assert invocation.stderr.startswith("wirescreen: rejected in.jsonl:2: wrong-shape")


def test_screen_with_pipeline_exception_rejects_only_the_failing_record(run_screen, tmp_path, monkeypatch):
    def screen_or_fail(self, records, screen_records=Screener.screen_records):
        assert all(record.payment.text != "b" for record in records)
        return screen_records(self, records)

    monkeypatch.setattr(Screener, "screen_records", screen_or_fail)
    invocation = run_screen(write_payments(tmp_path / "in.jsonl", *({"text": text} for text in "abc")))
    assert (
        invocation.exit_code,
        len(parse_json_lines(invocation.stdout)),
        "in.jsonl:2: internal-error" in invocation.stderr,
    ) == (1, 2, True)


def test_screen_with_ambiguous_date_suggests_date_order_flag(run_screen, tmp_path):
    (tmp_path / "in.csv").write_text("date,payee\n01/02/2027,Ines Varga\n")
    invocation = run_screen("in.csv")
    assert (parse_json_lines(invocation.stdout)[0]["decision"], "--date-order" in invocation.stderr) == ("review", True)
    assert parse_json_lines(run_screen("in.csv", "--date-order", "dmy").stdout)[0]["payment"]["time"].startswith(
        "2027-02-01"
    )


def test_screen_with_alerts_path_writes_alerts_and_never_overwrites_input(run_screen, tmp_path):
    file_name = write_payments(
        tmp_path / "in.jsonl", {"id": "a", "text": "Rent"}, {"id": "b", "creditor": {"name": LISTED_NAME}}
    )
    run_screen(file_name, "--alerts", "alerts.jsonl")
    assert [alert["payment_ids"] for alert in parse_json_lines((tmp_path / "alerts.jsonl").read_text())] == [["b"]]
    with pytest.raises(ConfigError, match="overwrite"):
        run_screen(file_name, "--alerts", file_name)
    (tmp_path / "custom.csv").write_text("name\nBrindlewick Tooling\n")
    with pytest.raises(ConfigError, match="overwrite"):
        run_screen(file_name, "--list", "custom.csv", "--alerts", "custom.csv")
    with pytest.raises(ConfigError, match="requires a file"):
        run_screen(file_name, "--alerts", "-")


def test_screen_with_csv_output_escapes_formulas(run_screen, tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1"]
    file_name = write_payments(tmp_path / "in.jsonl", *({"id": text, "text": text, "amount": "-5"} for text in texts))
    rows = list(csv.DictReader(io.StringIO(run_screen(file_name, "--csv").stdout_bytes.decode("utf-8-sig"))))
    assert [row["text"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'\t'=1", "' =1", "a;'=1"]
    assert all(row["id"] == row["text"] and row["amount"] == "-5" for row in rows)


def test_render_table_rows_with_markup_and_control_sequence_shows_match_and_interprets_neither():
    result = Screener(lists=["sample"]).screen({"id": "[bold]", "text": f"\x1b[2J {LISTED_NAME}"})
    table = render_table_rows([result], show_header=True).decode()
    assert ("[bold]" in table, "S-005" in table, "\x1b[2J" in table) == (True, True, False)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_screen_with_two_jobs_matches_single_job_output(run_screen, tmp_path, monkeypatch):
    monkeypatch.setattr(payment_files, "MAX_BATCH_MESSAGES", 3)
    payments = [{"text": f"{LISTED_NAME if index % 7 == 0 else 'RENT'} {index}"} for index in range(40)]
    file_name = write_payments(tmp_path / "in.jsonl", *payments, {}, *payments)
    outputs = []
    for job_count in "12":
        invocation = run_screen(file_name, str(SAMPLES_DIRECTORY), "--jobs", job_count, "--alerts", "alerts.jsonl")
        combined_output = invocation.stdout + invocation.stderr + (tmp_path / "alerts.jsonl").read_text()
        outputs.append(re.sub(r'"(screened_at|time)":"[^"]*"', "", combined_output))
    assert outputs[0] == outputs[1]
    assert outputs[0].count('"kind":"payment"') == 12


def test_screen_with_piped_input_writes_each_result_before_end_of_input():
    with subprocess.Popen(SCREEN_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for payment_id in "ab":
            process.stdin.write(json.dumps({"id": payment_id, "text": "Rent"}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["id"] == payment_id
    assert process.returncode == 0


def test_payment_files_with_stdout_in_input_directory_excludes_output_file(tmp_path, monkeypatch):
    file_name = write_payments(tmp_path / "in.jsonl", {"text": "Rent"})
    with (tmp_path / "out.jsonl").open("w") as output:
        monkeypatch.setattr(sys, "stdout", output)
        assert payment_files.PaymentFiles(None, [tmp_path]).file_names == [str(tmp_path / file_name)]
        with pytest.raises(ConfigError, match="also the output"):
            payment_files.PaymentFiles(None, [output.name])


def test_screen_with_card_number_masks_it_in_all_outputs(run_screen, tmp_path):
    card_number = "4111111111111111"
    party = {"name": f"{LISTED_NAME} {card_number}", "account": card_number}
    payments = [
        {"id": f"{card_number} {hour}", "time": f"2027-01-04T0{hour}:00:00Z", "amount": "9500", "currency": "USD",
         "debtor": party, "creditor": {"account": "77"}, "text": "CARD 4111 1111 1111 1111"}
        for hour in range(5)
    ]  # fmt: skip
    invocation = run_screen(write_payments(tmp_path / "in.jsonl", *payments), "--csv", "--alerts", "alerts.jsonl")
    alerts = (tmp_path / "alerts.jsonl").read_text()
    assert ('"kind":"behaviour"' in alerts, "************1111" in invocation.stdout) == (True, True)
    assert not re.search("4111 ?1111", invocation.stdout + invocation.stderr + alerts)
