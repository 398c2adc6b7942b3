"""A slow request delays neither other callers of the screener nor the probes. Events stand in for slow work."""

import asyncio
import io
import json
import threading
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from wirescreen import Rejected, Screener
from wirescreen.extract.tagger.tagger import EntityTagger
from wirescreen.matching.matcher import Matcher
from wirescreen.observability.metrics import Metrics
from wirescreen.web import api, batched_screening, health, routes

SLOW_TEXT = "SLOW"
SMALL_BODY = json.dumps({"creditor": {"name": "Arkady Dravoshenko"}})
TIMEOUT_SECONDS = 30


class BlockedStage:
    """Makes a method that takes a batch block on `SLOW_TEXT`, until `release_event` is set."""

    def __init__(self, monkeypatch, stage_class, method_name):
        self.entry_event, self.release_event = threading.Event(), threading.Event()
        original_method = getattr(stage_class, method_name)

        def run_stage(stage, batch, *arguments):
            if SLOW_TEXT in batch.texts:
                self.entry_event.set()
                assert self.release_event.wait(TIMEOUT_SECONDS)
            return original_method(stage, batch, *arguments)

        monkeypatch.setattr(stage_class, method_name, run_stage)

    async def wait_until_entered(self):
        assert await asyncio.to_thread(self.entry_event.wait, TIMEOUT_SECONDS)


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"])


@asynccontextmanager
async def open_client(screener):
    app = web.Application()
    health.add_health_routes(app, Metrics(screener))
    routes.add_api_routes(app, screener, screener.settings, None)
    async with TestClient(TestServer(app)) as client:
        yield client


async def post_body(client, body):
    response = await client.post("/v1/screen", data=io.BytesIO(body.encode()))
    return response.status, await response.json()


def build_body(size, text=SLOW_TEXT):
    return json.dumps({"text": text}).ljust(size)


@pytest.mark.parametrize("slow_body_size", [4_000, 50_000, 1_000_000])
def test_screen_slow_request_delays_no_other_caller(screener, monkeypatch, slow_body_size):
    stage = BlockedStage(monkeypatch, Matcher, "match")

    async def run_requests():
        async with open_client(screener) as client:
            slow_request = asyncio.create_task(post_body(client, build_body(slow_body_size)))
            await stage.wait_until_entered()
            assert (await asyncio.to_thread(screener.screen, {"text": "RENT"})).decision == "clear"
            assert await asyncio.to_thread(screener.verify_index)
            for size in (0, 4_000, 50_000):
                assert (await post_body(client, SMALL_BODY.ljust(size)))[1]["decision"] == "review"
            assert (await client.get("/healthz")).status == 200
            assert not slow_request.done()
            stage.release_event.set()
            assert (await slow_request)[0] == 200

    asyncio.run(run_requests())


def test_screen_small_request_waits_for_model_lock_off_event_loop(screener, monkeypatch):
    stage = BlockedStage(monkeypatch, EntityTagger, "tag_batch")

    async def run_requests():
        async with open_client(screener) as client:
            lock_holder = asyncio.create_task(asyncio.to_thread(screener.screen, {"text": SLOW_TEXT}))
            await stage.wait_until_entered()
            small_request = asyncio.create_task(post_body(client, SMALL_BODY))
            for _ in range(10):
                assert (await client.get("/healthz")).status == 200
            assert not small_request.done()
            stage.release_event.set()
            assert ((await small_request)[1]["decision"], (await lock_holder).decision) == ("review", "clear")

    asyncio.run(run_requests())


@pytest.mark.parametrize(("max_inline_seconds", "expected_is_inline"), [(1e6, [True, True]), (-1, [True, False])])
def test_screen_slow_inline_request_moves_next_to_thread(screener, monkeypatch, max_inline_seconds, expected_is_inline):
    is_inline = []

    def observe_stage(stage, seconds):
        if stage == "match":
            is_inline.append(threading.current_thread() is threading.main_thread())

    async def run_requests():
        async with open_client(screener) as client:
            monkeypatch.setattr(screener, "stage_observer", observe_stage)
            for _ in range(2):
                await post_body(client, SMALL_BODY)

    monkeypatch.setattr(api, "_MAX_INLINE_SECONDS", max_inline_seconds)
    asyncio.run(run_requests())
    assert is_inline == expected_is_inline


def test_screen_concurrent_large_bodies_are_parsed_one_at_a_time(screener, monkeypatch):
    stage = BlockedStage(monkeypatch, Matcher, "match")
    parsed_bodies, original_read = [], screener.reader.read
    monkeypatch.setattr(
        screener.reader, "read", lambda body, **options: parsed_bodies.append(body) or original_read(body, **options)
    )
    monkeypatch.setattr(api, "_MAX_BATCHED_REQUESTS", 3)

    async def run_requests():
        async with open_client(screener) as client:
            requests = [asyncio.create_task(post_body(client, build_body(1_000_000))) for _ in range(4)]
            await stage.wait_until_entered()
            status, problem = await next(asyncio.as_completed(requests))
            assert (status, problem["cause"], len(parsed_bodies)) == (503, "busy", 1)
            stage.release_event.set()
            assert sorted(status for status, _ in await asyncio.gather(*requests)) == [200, 200, 200, 503]

    asyncio.run(run_requests())


def test_screen_stalled_upload_times_out_and_frees_its_turn(screener, monkeypatch):
    async def run_requests():
        async with open_client(screener) as client:
            with monkeypatch.context() as patch:
                patch.setattr(api, "_TRANSFER_TIMEOUT_SECONDS", 0.05)
                reader, writer = await asyncio.open_connection(client.host, client.port)
                writer.write(b"POST /v1/screen HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n{")
                assert b" 408 " in await reader.readline()
            writer.close()
            assert (await post_body(client, build_body(1_000_000, "RENT")))[0] == 200

    asyncio.run(run_requests())


def test_batched_screening_long_payments_are_split_by_size(screener, monkeypatch):
    batch_lengths, original_screen = [], screener.screen_records
    monkeypatch.setattr(
        screener, "screen_records", lambda records: batch_lengths.append(len(records)) or original_screen(records)
    )
    screening = batched_screening.BatchedScreening(
        screener, json.dumps([{"text": "RENT " * 6000}] * 5).encode(), "message"
    )
    while not screening.is_complete():
        screening.screen_next_batch()
    response = b"".join(screening.iter_response_chunks())
    assert (batch_lengths, len(response)) == ([2, 2, 1], screening.get_response_size())
    assert [result["source"]["index"] for result in json.loads(response)["results"]] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("limit_name", ["MAX_PAYMENT_BYTES", "MAX_RESPONSE_BYTES"])
def test_screen_payment_or_results_over_limit_returns_413(screener, monkeypatch, limit_name):
    async def run_request():
        async with open_client(screener) as client:
            return await post_body(client, json.dumps({"text": "RENT " * 2000}))

    monkeypatch.setattr(batched_screening, limit_name, 5000)
    assert asyncio.run(run_request())[0] == 413


@pytest.mark.parametrize(
    "body",
    [
        "[" + '{"text":"a"},' * 20_000 + "{}]",
        "name\n" + "a\n" * 20_000,
        '{"a":[' + "1.5," * 2_000_000,
        "<a>" * 2_000_000,
    ],
    ids=["json-payments", "csv-payments", "json-values", "xml-elements"],
)
def test_batched_screening_too_many_items_is_rejected_before_parsing(screener, monkeypatch, body):
    monkeypatch.setattr(screener.reader, "read", None)
    with pytest.raises(Rejected) as error_info:
        batched_screening.BatchedScreening(screener, body.encode(), "message")
    assert error_info.value.cause == "too-large"


@pytest.mark.parametrize("separator", [",", "\n"])
def test_batched_request_with_long_texts_is_screened(screener, separator):
    body = separator.join([json.dumps({"text": "quarterly freight " * 60})] * 600)
    screening = batched_screening.BatchedScreening(
        screener, (f"[{body}]" if separator == "," else body).encode(), "message"
    )
    while not screening.is_complete():
        screening.screen_next_batch()
    assert len(json.loads(b"".join(screening.iter_response_chunks()))["results"]) == 600
