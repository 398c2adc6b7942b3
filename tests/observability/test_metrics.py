import asyncio

import pytest
from aiohttp.test_utils import TestClient, TestServer
from msgspec.structs import replace

from wirescreen import Screener
from wirescreen.events import Suppressed
from wirescreen.observability.metrics import Metrics
from wirescreen.rules.payment_alerts import build_payment_alert
from wirescreen.web.server import build_web_app


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"])


def get_samples(metrics, name):
    samples = [sample for family in metrics.collect() for sample in family.samples]
    return {",".join(sample.labels.values()): sample.value for sample in samples if sample.name == f"wirescreen_{name}"}


def test_count_results_renamed_keys_lower_field_counts(screener):
    metrics = Metrics(screener)
    mapped_payment = {"amount": "0", "debtor": {"name": "Tom Ashby", "account": "1"}}
    renamed_payment = {"xq1": "5.00", "debtor": {"name": "Tom Ashby", "xq2": "1"}}
    metrics.count_results(screener.screen_batch([mapped_payment, renamed_payment]))
    field_counts = get_samples(metrics, "payments_with_field_total")
    fields = ("amount", "debtor.account", "debtor.name", "creditor.name")
    assert [field_counts[field] for field in fields] == [1, 1, 2, 0]


def test_metrics_findings_and_suppressed_matches_are_counted_once(screener):
    metrics = Metrics(screener)
    result = screener.screen({"creditor": {"name": "Arkady Dravoshenko"}})
    suppressed_result = replace(result, matches=[], findings=[], suppressed=[Suppressed(result.matches[0], "", "", "")])
    alert = build_payment_alert(result)
    behaviour_alert = replace(alert, kind="behaviour", findings=[replace(result.findings[0], rule="structuring")])
    metrics.count_results([result, suppressed_result])
    metrics.count_alerts([alert, behaviour_alert])
    assert get_samples(metrics, "findings_total") == {"watchlist": 1, "structuring": 1}
    assert get_samples(metrics, "suppressed_matches_total") == {"sample": 1}


def test_serve_requests_are_counted_without_client_paths(screener):
    async def run_requests():
        async with TestClient(TestServer(build_web_app(screener))) as client:
            for body in ('{"text": "RENT"}', "{"):
                await client.post("/v1/screen", data=body)
            for path in ("/SECRET", "/static/SECRET"):
                await client.get(path)
            return await (await client.get("/metrics")).text()

    exposition = asyncio.run(run_requests())
    screener.policy.stop()
    assert "SECRET" not in exposition
    assert set(exposition.splitlines()) >= {
        'wirescreen_http_requests_total{route="/v1/screen",status="200"} 1.0',
        'wirescreen_http_requests_total{route="/v1/screen",status="422"} 1.0',
        'wirescreen_http_requests_total{route="other",status="404"} 2.0',
        "wirescreen_http_screen_seconds_count 2.0",
    }
