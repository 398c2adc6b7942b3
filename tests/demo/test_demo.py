"""`wirescreen demo`."""

import re
import signal
import subprocess
import sys
import time

import pytest
from rich.console import Console

from wirescreen import Screener
from wirescreen.config.settings import Settings
from wirescreen.demo.statistics import DemoStatistics
from wirescreen.demo.terminal_view import render_live_view
from wirescreen.kafka.topic_names import TopicNames
from wirescreen.rules.payment_alerts import build_payment_alert

DEMO_COMMAND = [sys.executable, "-u", "-m", "wirescreen", "demo", "--http", "127.0.0.1:0"]


def run_demo_command(*flags):
    return subprocess.run([*DEMO_COMMAND, *flags], capture_output=True, text=True, timeout=600, check=False)


def test_demo_with_count_reports_one_result_per_payment():
    process = run_demo_command("--count", "3000", "--rate", "5000")
    assert process.returncode == 0, process.stderr
    rows = re.findall(r"^ *([a-z ]+?) +(\d+)$", process.stdout.partition("Read back")[2], re.MULTILINE)
    counts = {label: int(count) for label, count in rows}
    assert (counts["payments sent"], counts["results"], counts["dead letters"]) == (3000, 3000, 0)
    assert 10 < counts["payment alerts"] == counts["review"] + counts["block"] < 100


def test_demo_after_sigint_prints_summary_and_exits_with_0():
    with subprocess.Popen(DEMO_COMMAND, stdout=subprocess.PIPE, text=True) as process:
        assert "The page is at" in process.stdout.readline()
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert "Read back" in process.communicate(timeout=300)[0]
    assert process.returncode == 0


def test_demo_with_invalid_rules_reports_worker_error(tmp_path):
    (tmp_path / "rules.yaml").write_text("rules: [")
    process = run_demo_command("--count", "1", "--rules", str(tmp_path / "rules.yaml"))
    assert process.returncode == 2
    assert "rules.yaml" in process.stderr


def test_render_live_view_with_markup_in_text_highlights_match_and_keeps_markup_literal():
    statistics = DemoStatistics(TopicNames.from_settings(Settings()))
    result = Screener(lists=["sample"]).screen({"text": "[red]X[/] TO BANK TEVRAZIAN 12"})
    statistics.recent_alerts.append(build_payment_alert(result))
    console = Console(force_terminal=True, color_system="standard", width=100)
    with console.capture() as capture:
        console.print(render_live_view(statistics, page_url="", terminal_height=20))
    assert "[red]X[/] TO \x1b[1;7mBANK TEVRAZIAN\x1b[0m 12" in capture.get()


@pytest.mark.parametrize(
    "payment",
    [
        {"memo2": {"x": "ZARKOVIA QUILLMARK"}},
        {"intermediaries": [{"name": "ZARKOVIA QUILLMARK"}]},
        {"text": "\x1b[2J ZARKOVIA QUILLMARK"},
    ],
    ids=["unmapped", "intermediary", "text"],
)
def test_render_live_view_with_match_in_any_field_shows_escaped_text(tmp_path, payment):
    (tmp_path / "own.csv").write_text("name,aliases\nOther \x1b[2J Name,Zarkovia Quillmark\n")
    statistics = DemoStatistics(TopicNames.from_settings(Settings()))
    statistics.recent_alerts.append(build_payment_alert(Screener(lists=[tmp_path / "own.csv"]).screen(payment)))
    console = Console(color_system=None, width=100)
    with console.capture() as capture:
        console.print(render_live_view(statistics, page_url="", terminal_height=20))
    assert ("ZARKOVIA QUILLMARK" in capture.get(), "\x1b" in capture.get()) == (True, False)
