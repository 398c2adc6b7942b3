import json
import re
import subprocess
from urllib.parse import urlencode

import pytest
import yaml

from support.external_tools import fetch_json, run_command
from support.kafka_broker import find_free_ports, wait_until
from support.worker_harness import NO_PROXY_OPENER, REPOSITORY_ROOT

pytestmark = pytest.mark.deploy

RULES_PATH = REPOSITORY_ROOT / "helm" / "files" / "alerts.yaml"
TEST_CASES_PATH = REPOSITORY_ROOT / "tests" / "deploy" / "alerts_test.yaml"
SELECTOR_PATTERN = re.compile(r"wirescreen[_:][\w:]+(?:\{[^}]*\})?")


def load_alert_rules():
    return yaml.safe_load(RULES_PATH.read_text())["groups"][0]["rules"]


def test_alert_rules_every_alert_has_runbook_and_passing_case():
    assert "SUCCESS" in run_command("promtool", "test", "rules", TEST_CASES_PATH)
    for rule in (rule for rule in load_alert_rules() if "alert" in rule):
        assert rule["annotations"]["runbook"]
        assert f'alertname="{rule["alert"]}"' in TEST_CASES_PATH.read_text()


def test_monitoring_queries_against_prometheus_return_series(harness, spawn_process, tmp_path):
    worker_port, prometheus_port = find_free_ports(2)
    worker = harness.create_topic().start_worker(http=f"127.0.0.1:{worker_port}").wait_until_ready()
    config = yaml.safe_load((REPOSITORY_ROOT / "deploy" / "prometheus.yaml").read_text())
    config |= {"global": {"scrape_interval": "500ms", "evaluation_interval": "1s"}, "rule_files": [str(RULES_PATH)]}
    config["scrape_configs"][0]["static_configs"][0]["targets"] = [f"127.0.0.1:{worker_port}"]
    (tmp_path / "prometheus.yaml").write_text(yaml.safe_dump(config))
    spawn_process(
        "prometheus", "--config.file=prometheus.yaml", "--storage.tsdb.path=data",
        f"--web.listen-address=127.0.0.1:{prometheus_port}", cwd=tmp_path, stderr=subprocess.DEVNULL,
    )  # fmt: skip

    def has_series(query):
        NO_PROXY_OPENER.open(f"http://127.0.0.1:{worker_port}/v1/screen", b'{"text": "RENT"}').close()
        query = query.replace("$__rate_interval", "1m").replace("$job", "wirescreen")
        response = fetch_json(f"http://127.0.0.1:{prometheus_port}/api/v1/query?{urlencode({'query': query})}")
        return response and any(series["value"][1] != "NaN" for series in response["data"]["result"])

    panels = json.loads((RULES_PATH.parent / "dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    # No rule fires for a healthy worker, so query each series selector of the rules separately.
    queries += {selector for rule in load_alert_rules() for selector in SELECTOR_PATTERN.findall(rule["expr"])}
    harness.send_bytes(b"{broken")
    with harness.generate_load():
        for query in queries:
            wait_until(lambda query=query: has_series(query), query, 60)
    assert run_command("promtool", "check", "metrics", input=worker.send_get_request("/metrics")[1]) == ""
