import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.external_tools import run_command
from support.kafka_broker import wait_until
from support.worker_harness import REPOSITORY_ROOT

pytestmark = pytest.mark.deploy


def test_examples_listed_creditor_delivers_alert_to_webhook(harness, spawn_process, tmp_path):
    deliveries = []

    class WebhookHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            deliveries.append((self.headers["Idempotency-Key"], alert))
            self.send_response(503 if len(deliveries) == 1 else 204)
            self.end_headers()

    harness.create_topic().start_worker().wait_until_ready()
    (tmp_path / "clear.jsonl").write_text('{"text": "RENT MARCH"}\n\n{"text": "RENT APRIL"}\n')
    produce_command = [
        sys.executable,
        REPOSITORY_ROOT / "examples" / "produce.py",
        "--brokers",
        harness.bootstrap_servers,
        "--topic",
        harness.topic,
    ]
    assert "sent 2" in run_command(*produce_command, "--file", tmp_path / "clear.jsonl")
    assert "sent 1" in run_command(*produce_command, "--creditor", "Kestrelmoor Shipping Ltd")
    with HTTPServer(("127.0.0.1", 0), WebhookHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        spawn_process(
            sys.executable, REPOSITORY_ROOT / "examples" / "forward_alerts.py", f"http://127.0.0.1:{server.server_port}/",
            "--brokers", harness.bootstrap_servers, "--topic", f"{harness.topic}.alerts",
        )  # fmt: skip
        wait_until(lambda: len(deliveries) == 2, "the retry of the rejected alert")
        server.shutdown()
    idempotency_key, alert = deliveries[1]
    assert deliveries[0] == deliveries[1]
    assert (idempotency_key, alert["matches"][0]["entry_id"]) == (alert["id"], "S-104")
