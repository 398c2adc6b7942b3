"""Compares the output of `wirescreen screen` with recorded results and alerts. UPDATE_GOLDEN=1 records them again."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TESTS_DIRECTORY = Path(__file__).parent
GOLDEN_DIRECTORY = TESTS_DIRECTORY / "data" / "golden"
SAMPLE_NAMES = ("pacs008.xml", "pacs009cov.xml", "pain001.xml", "camt053.xml", "mt103.txt", "mt940.sta", "payments.csv")
INPUT_PATHS = ["data/golden/payments.jsonl", *(f"formats/samples/{name}" for name in SAMPLE_NAMES)]


def parse_events(json_lines):
    """Return the events without the fields that vary with the clock or with a comment in a data file."""
    events = [json.loads(line) for line in json_lines.splitlines()]
    for event in events:
        event.pop("screened_at", None)
        event.pop("versions")
        if event.get("kind") == "payment":
            event.pop("time")
    return events


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    alerts_path = tmp_path_factory.mktemp("golden") / "alerts.jsonl"
    command = [sys.executable, "-m", "wirescreen", "screen", "--list", "sample", "--alerts", alerts_path, *INPUT_PATHS]
    results = subprocess.check_output(command, cwd=TESTS_DIRECTORY)
    return {"results": parse_events(results), "alerts": parse_events(alerts_path.read_bytes())}


@pytest.mark.parametrize("output_name", ["results", "alerts"])
def test_screen_golden_inputs_gives_recorded_events(outputs, output_name):
    golden_path = GOLDEN_DIRECTORY / f"{output_name}.jsonl"
    if os.environ.get("UPDATE_GOLDEN"):
        golden_path.write_text("".join(json.dumps(event) + "\n" for event in outputs[output_name]))
    expected_events = [json.loads(line) for line in golden_path.read_bytes().splitlines()]
    assert expected_events
    for actual, expected in zip(outputs[output_name], expected_events, strict=True):
        assert actual == expected
