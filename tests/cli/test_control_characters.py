"""No command prints the control characters of a payment, a list or a file name."""

import csv
import io
import json
import subprocess
import sys

import pytest

from wirescreen import Screener
from wirescreen.cli.renderers import render_csv_rows

UNSAFE_NAME = "a\x1b[2J\x9b\x07b"


@pytest.mark.parametrize(
    "arguments",
    [
        ["screen", "-l", "sample", "--csv", f"{UNSAFE_NAME}.jsonl"],
        ["screen", "-l", "sample", f"{UNSAFE_NAME}.missing"],
        ["check", f"{UNSAFE_NAME}.jsonl"],
        ["lists", "update", f"{UNSAFE_NAME}.csv", f"{UNSAFE_NAME}.missing"],
        ["lists", "diff", "sample", f"{UNSAFE_NAME}.csv"],
    ],
    ids=["screen-csv", "error-line", "check", "lists-update", "lists-diff"],
)
def test_command_with_control_characters_in_file_name_escapes_them(tmp_path, arguments):
    (tmp_path / f"{UNSAFE_NAME}.jsonl").write_text(json.dumps({"text": UNSAFE_NAME}) + "\n{broken\n")
    (tmp_path / f"{UNSAFE_NAME}.csv").write_text(f"name,{UNSAFE_NAME}\nZarkovia,x\n")
    command = [sys.executable, "-m", "wirescreen", *arguments]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    output = process.stdout + process.stderr
    assert "a\ufffd[2J" in output
    assert set(output).isdisjoint("\x1b\x9b\x07")


def test_render_csv_rows_with_control_characters_keeps_only_tabs_and_line_breaks():
    result = Screener(lists=["sample"]).screen({"text": "a\x1b\x00\u202eb\rc\r\nd\te\u200cf"})
    (row,) = csv.reader(io.StringIO(render_csv_rows([result]).decode(), newline=""))
    assert "a\ufffd\ufffd\ufffdb c\r\nd\te\u200cf" in row
