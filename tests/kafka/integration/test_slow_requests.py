"""A slow HTTP request does not stall the worker."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.kafka_broker import wait_until
from support.worker_harness import NO_PROXY_OPENER

pytestmark = pytest.mark.kafka

# Loaded by the worker's interpreter at startup. Matching a payment with the text SLOW blocks while the marker exists.
SITE_CUSTOMIZATION = """
import pathlib, time
from wirescreen.matching.matcher import Matcher

def match_slowly(matcher, batch, *arguments, original_match=Matcher.match):
    if "SLOW" in batch.texts:
        marker_path = pathlib.Path(__file__).with_name("blocked")
        marker_path.touch()
        while marker_path.exists():
            time.sleep(0.05)
    return original_match(matcher, batch, *arguments)

Matcher.match = match_slowly
"""


def test_worker_during_slow_request_commits_payments_and_answers_requests(harness, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SITE_CUSTOMIZATION)
    marker_path = tmp_path / "blocked"
    harness.environment["PYTHONPATH"] = str(tmp_path)
    worker = harness.create_topic().start_worker().wait_until_ready()

    def post_text(text, body_size=0):
        body = json.dumps({"text": text}).ljust(body_size).encode()
        with NO_PROXY_OPENER.open(f"http://{worker.http_address}/v1/screen", body, timeout=300) as response:
            return json.load(response)["decision"]

    with ThreadPoolExecutor(1) as executor:
        slow_request = executor.submit(post_text, "SLOW", 50_000)
        try:
            wait_until(marker_path.exists, "the slow request to start")
            harness.send_generated_payments(500)
            assert post_text("FOR ARKADY DRAVOSHENKO") == "review"
            assert harness.assert_exactly_once().result_count == 500
            assert [worker.send_get_request(path)[0] for path in ("/healthz", "/readyz")] == [200, 200]
            assert not slow_request.done()
        finally:
            marker_path.unlink(missing_ok=True)
        assert slow_request.result() == "clear"
