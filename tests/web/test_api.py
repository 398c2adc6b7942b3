import asyncio
import base64
import io
import json
from contextlib import suppress
from pathlib import Path

import jsonschema
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from openapi_spec_validator import validate

from wirescreen import ConfigError, Rejected, Screener
from wirescreen.config.settings_loader import load_settings
from wirescreen.web import api, batched_screening, routes
from wirescreen.web.input_reading import read_records
from wirescreen.web.listen_address import parse_listen_address
from wirescreen.web.openapi import build_openapi_document
from wirescreen.web.server import run_server

TOKEN = "sixteen-or-more-characters"
CLEAR_PAYMENT = {"text": "RENT MARCH"}
LISTED_PAYMENT = {"creditor": {"name": "Arkady Dravoshenko"}}
MT103 = "{2:I103BANKDEFFXXXXN}{4:\n:20:R1\n:32A:270104EUR5,\n:59:/1\nARKADY DRAVOSHENKO\n-}"
SAMPLES_DIRECTORY = Path(__file__).parents[1] / "formats" / "samples"
PROTECTED_PATHS = ["/", "/static/page.js", "/openapi.json", "/v1/alerts"]


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"])


@pytest.fixture
def send_request(screener):
    """Return a function that sends one request to a new test server, which listens on loopback for any `settings`."""

    def send(path="/v1/screen", settings=None, get_alerts=None, **options):
        async def run_request():
            app = web.Application()
            routes.add_api_routes(app, screener, load_settings(**settings or {}), get_alerts)
            async with TestClient(TestServer(app)) as client:
                response = await client.request("POST" if "screen" in path else "GET", path, **options)
                body = await response.read()
                return response.status, json.loads(body) if response.content_type == "application/json" else body

        return asyncio.run(run_request())

    return send


@pytest.mark.parametrize(
    ("path", "body", "expected_decisions"),
    [
        ("/v1/screen", json.dumps(CLEAR_PAYMENT), ["clear"]),
        ("/v1/screen", json.dumps([CLEAR_PAYMENT, LISTED_PAYMENT, CLEAR_PAYMENT]), ["clear", "review", "clear"]),
        ("/v1/screen", f"{json.dumps(LISTED_PAYMENT)}\n{json.dumps(CLEAR_PAYMENT)}\n", ["review", "clear"]),
        ("/v1/screen", json.dumps([CLEAR_PAYMENT] * 600 + [LISTED_PAYMENT]), ["clear"] * 600 + ["review"]),
        ("/v1/screen", MT103, ["review"]),
        ("/v1/screen", "id,amount,creditor name\n1,5.00,Arkady Dravoshenko\n", ["review"]),
        ("/v1/screen?format=text", "FOR ARKADY DRAVOSHENKO", ["review"]),
    ],
    ids=["one", "array", "lines", "large", "mt103", "csv", "text"],
)
def test_screen_valid_body_returns_result_per_payment(send_request, path, body, expected_decisions):
    status, screening = send_request(path, data=body)
    assert (status, screening["decision"]) == (200, max(expected_decisions))
    assert [result["decision"] for result in screening["results"]] == expected_decisions


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/v1/screen", b"", 422),
        ("/v1/screen", b"[]", 422),
        ("/v1/screen", b'{"text": "SECRET', 422),
        ("/v1/screen", json.dumps([CLEAR_PAYMENT, {}]).encode(), 422),
        ("/v1/screen", json.dumps([CLEAR_PAYMENT] * (batched_screening.MAX_PAYMENT_COUNT + 1)).encode(), 413),
        ("/v1/screen", b" " * (api.MAX_BODY_BYTES + 1), 413),
        ("/v1/screen?format=text", b"\xff", 422),
        ("/v1/screen?threshold=1", b"{}", 400),
    ],
    ids=["empty", "no-payment", "broken", "one-bad", "too-many", "too-large", "not-text", "query"],
)
def test_screen_invalid_request_returns_cause_without_decision(send_request, path, body, status):
    actual_status, error_body = send_request(path, data=io.BytesIO(body))
    assert (actual_status, set(error_body)) == (status, {"cause", "message"})
    assert "SECRET" not in error_body["message"]


@pytest.mark.parametrize(
    ("body", "expected_format"),
    [
        (json.dumps(LISTED_PAYMENT), "json"),
        (json.dumps([LISTED_PAYMENT] * 300), "json"),
        (MT103, "mt"),
        ("id,amount,creditor name\n1,5.00,Arkady Dravoshenko\n", "csv"),
        ("FOR ARKADY DRAVOSHENKO", "text"),
        ("[URGENT] PAY ARKADY DRAVOSHENKO", "text"),
        ("RENT, REFERENCE, ARKADY DRAVOSHENKO", "text"),
        ("/BNF/ARKADY DRAVOSHENKO, 4 HIGH ST\n//LEEDS, UK USD 1,000.00\n/INV/2,500 AT 10:20:30", "text"),
        ('REF "RENT": ARKADY DRAVOSHENKO <arkady@example.com>', "text"),
        ("RENT " * 3000 + "ARKADY DRAVOSHENKO", "text"),
    ],
    ids=lambda value: value[:20],
)
def test_screen_auto_format_reports_format_that_was_read(send_request, body, expected_format):
    status, screening = send_request("/v1/screen?format=auto", data=body)
    assert (status, screening.get("format"), screening.get("decision")) == (200, expected_format, "review")


@pytest.mark.parametrize(
    "body",
    [
        "",
        " \n",
        '{"text": "RENT',
        "{text: RENT}",
        "{'text': 'RENT'}",
        "[1, 2]",
        "[]",
        '"amount": 5, "text": "RENT"}',
        'payload={"text": "RENT"}',
        json.dumps(json.dumps(CLEAR_PAYMENT)),
        "<Document><Nm>RENT",
        "Document><Nm>RENT</Nm>",
        "&lt;Nm&gt;RENT&lt;/Nm&gt;",
        ":59:/1\nJOHN SMITH",
        "id,amount,creditor name",
        "id,amount,creditor name\n1,5,000.00,John Smith",
        "col_a;col_b\n1;2",
        "aa, bb, cc, dd\n1, 2, 3, 4",
        "UNB+UNOA:1+SENDER'",
        base64.b64encode(MT103.encode()).decode(),
        "PK\x03\x04",
    ],
)
def test_screen_auto_format_broken_message_returns_422(send_request, body):
    assert send_request("/v1/screen?format=auto", data=body)[0] == 422


@pytest.mark.parametrize("path", sorted(SAMPLES_DIRECTORY.iterdir()), ids=lambda path: path.name)
def test_read_records_auto_mode_never_reads_truncated_message_as_text(screener, path):
    message = path.read_bytes()
    for length in range(40, len(message), 37):
        with suppress(Rejected):
            assert read_records(screener.reader, message[:length], "auto")[0] != "text"


def test_screen_wire_text_without_format_returns_422(send_request):
    assert send_request(data="RENT MARCH")[1]["cause"] == "unknown-format"


def test_screen_internal_error_returns_500(send_request, screener, monkeypatch):
    monkeypatch.setattr(screener, "screen_records", lambda records, blocking: 1 / 0)
    assert send_request(json=CLEAR_PAYMENT)[0] == 500


def test_openapi_document_is_valid_and_describes_responses(send_request):
    document = send_request("/openapi.json")[1]
    validate(document)
    assert document == json.loads(json.dumps(build_openapi_document()))
    jsonschema.validate(
        send_request(json=[LISTED_PAYMENT, CLEAR_PAYMENT])[1], document | {"$ref": "#/components/schemas/Screening"}
    )


def test_alerts_with_broker_returns_newest_first(send_request):
    assert send_request("/v1/alerts", get_alerts=lambda: [b'{"id": 1}', b'{"id": 2}']) == (200, [{"id": 2}, {"id": 1}])
    assert send_request("/v1/alerts")[0] == 404


@pytest.mark.parametrize("path", [*PROTECTED_PATHS, "/v1/screen"])
def test_routes_on_non_loopback_address_require_token(send_request, path):
    public_settings = {"http": "0.0.0.0:8080"}
    assert send_request(path, public_settings, json=CLEAR_PAYMENT)[0] == 404
    basic_authorization = "Basic " + base64.b64encode(f"anyone:{TOKEN}".encode()).decode()
    for authorization, status in {
        "": 401,
        "Bearer wrong": 401,
        "Basic é": 401,
        f"Bearer {TOKEN}": 200,
        basic_authorization: 200,
    }.items():
        headers = {"Authorization": authorization, "Host": "screening.bank.example"}
        assert (
            send_request(path, public_settings | {"token": TOKEN}, list, json=CLEAR_PAYMENT, headers=headers)[0]
            == status
        )


@pytest.mark.parametrize("path", [*PROTECTED_PATHS, "/v1/screen"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example"},
    ],
)
def test_routes_cross_origin_request_returns_403(send_request, path, headers):
    assert send_request(path, get_alerts=list, json=CLEAR_PAYMENT, headers=headers)[0] == 403


def test_page_cross_site_navigation_is_allowed(send_request):
    assert send_request("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})[0] == 200


def test_auth_with_token_file_requires_its_token(send_request, tmp_path):
    (tmp_path / "token").write_text(TOKEN + "\n")
    settings = {"token_file": tmp_path / "token"}
    assert send_request("/", settings)[0] == 401
    assert send_request("/", settings, headers={"Authorization": f"Bearer {TOKEN}"})[0] == 200


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"http": "0.0.0.0:8080"}, "needs a token"),
        ({"token": "short"}, "at least 16"),
        ({"token_file": "absent"}, "No such file"),
        ({"http": "localhost"}, "expected HOST:PORT"),
    ],
)
def test_run_server_invalid_settings_raises(settings, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        run_server(load_settings(lists=["sample"], **settings))


def test_parse_listen_address_valid_address_returns_host_and_port():
    assert [parse_listen_address(address) for address in ("9000", ":9000", "[::1]:80")] == [
        ("127.0.0.1", 9000),
        ("127.0.0.1", 9000),
        ("::1", 80),
    ]
