"""`POST /v1/screen`: synchronous screening, for use before a payment is released.

Requests are scheduled by the size of their body, so that a slow request does not delay smaller ones.
"""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from aiohttp import web

from wirescreen.errors import Rejected, TransientError
from wirescreen.formats.limits import MEBIBYTE
from wirescreen.screener import Screener
from wirescreen.web.batched_screening import BatchedScreening, get_strongest_decision
from wirescreen.web.input_reading import ReadMode, parse_read_mode, read_records
from wirescreen.web.responses import JSON_HEADERS, Screening, build_error_response, build_json_response

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16 * MEBIBYTE
_MAX_INLINE_BODY_BYTES = 2 << 10  # screened on the event loop, since passing it to a thread would add a quarter
_MAX_SMALL_BODY_BYTES = 8 << 10  # screened in one call, on a thread
_MAX_MEDIUM_BODY_BYTES = 256 << 10  # a larger body is not read until its turn, and only one is in memory
_MAX_CONCURRENT_MEDIUM_REQUESTS = 3
_MAX_BATCHED_REQUESTS = 128  # medium and large ones, including those that wait
_MAX_INLINE_SECONDS = 0.025  # a slower inline request suspends inline screening
_INLINE_SUSPENSION_SECONDS = 5.0
_TRANSFER_TIMEOUT_SECONDS = 60.0  # for a body or a response, since a stalled client would keep its turn
_STATUSES_BY_CAUSE = {
    "bad-query": HTTPStatus.BAD_REQUEST,
    "busy": HTTPStatus.SERVICE_UNAVAILABLE,
    "timeout": HTTPStatus.REQUEST_TIMEOUT,
    "too-large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
}


class ScreenEndpoint:
    """Returns a result for all of a request's payments or for none, so that a caller cannot miss an unscreened one."""

    def __init__(self, screener: Screener) -> None:
        self._screener = screener
        self._has_registry = bool(screener.settings.input.registry.url)
        self._small_executor = ThreadPoolExecutor(max_workers=2, thread_name_prefix="http-small")
        self._batch_executor = ThreadPoolExecutor(max_workers=2, thread_name_prefix="http-batch")
        self._registry_executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="http-registry")
        self._medium_semaphore = asyncio.Semaphore(_MAX_CONCURRENT_MEDIUM_REQUESTS)
        self._large_semaphore = asyncio.Semaphore(1)
        self._batched_request_count = 0
        self._inline_resume_time = 0.0

    async def handle_request(self, request: web.Request) -> web.StreamResponse:
        """Screen the payments in the body of `request`."""
        try:
            mode = parse_read_mode(request.query_string)
            if (request.content_length or 0) > MAX_BODY_BYTES:
                raise _create_body_size_error()
            chunks: list[bytes] = []
            if await _read_body(request, chunks, _MAX_SMALL_BODY_BYTES):
                return await self._handle_small_request(b"".join(chunks), mode)
            return await self._handle_batched_request(request, chunks, mode)
        except Rejected as error:
            # The executor's future forms a reference cycle with the traceback, whose frames hold the parsed body.
            error.__traceback__ = error.__context__ = None
            status = _STATUSES_BY_CAUSE.get(error.cause, HTTPStatus.UNPROCESSABLE_ENTITY)
            return build_error_response(status, error.cause, error.message)
        except TransientError as error:
            return build_error_response(HTTPStatus.SERVICE_UNAVAILABLE, "outage", str(error))
        except web.RequestPayloadError, ConnectionError:
            message = "the body is truncated, or does not match its declared encoding"
            return build_error_response(HTTPStatus.BAD_REQUEST, "bad-body", message)
        except Exception:
            log.exception("screening an HTTP request failed")
            message = "screening failed; the server's log has the stack trace"
            return build_error_response(HTTPStatus.INTERNAL_SERVER_ERROR, "error", message)

    async def _handle_small_request(self, body: bytes, mode: ReadMode) -> web.Response:
        executor = self._small_executor
        if self._may_call_registry(body):
            executor = self._registry_executor
        elif len(body) <= _MAX_INLINE_BODY_BYTES and (start_time := time.monotonic()) >= self._inline_resume_time:
            try:
                return self._screen_small_body(body, mode, blocking=False)
            except BlockingIOError:
                pass  # wait for the lock on a thread
            finally:
                if (end_time := time.monotonic()) - start_time > _MAX_INLINE_SECONDS:
                    self._inline_resume_time = end_time + _INLINE_SUSPENSION_SECONDS
        return await asyncio.get_running_loop().run_in_executor(executor, self._screen_small_body, body, mode)

    def _screen_small_body(self, body: bytes, mode: ReadMode, *, blocking: bool = True) -> web.Response:
        input_format, records = read_records(self._screener.reader, body, mode)
        results = self._screener.screen_records(records, blocking=blocking)
        return build_json_response(Screening(get_strongest_decision(results), input_format, results))

    async def _handle_batched_request(
        self, request: web.Request, chunks: list[bytes], mode: ReadMode
    ) -> web.StreamResponse:
        if self._batched_request_count >= _MAX_BATCHED_REQUESTS:
            raise Rejected("busy", f"{_MAX_BATCHED_REQUESTS} large requests are in progress; retry later")
        self._batched_request_count += 1
        try:
            is_medium = await _read_body_with_timeout(request, chunks, _MAX_MEDIUM_BODY_BYTES)
            async with self._medium_semaphore if is_medium else self._large_semaphore:
                if not await _read_body_with_timeout(request, chunks, MAX_BODY_BYTES):
                    raise _create_body_size_error()
                return await _send_response(request, await self._screen_in_batches(request, chunks, mode))
        finally:
            self._batched_request_count -= 1

    async def _screen_in_batches(self, request: web.Request, chunks: list[bytes], mode: ReadMode) -> BatchedScreening:
        """Submit each batch separately, so that concurrent requests take turns on the threads."""

        def parse_body() -> BatchedScreening:
            body = b"".join(chunks)
            chunks.clear()
            return BatchedScreening(self._screener, body, mode)

        loop = asyncio.get_running_loop()
        parse_executor = (
            self._registry_executor if self._may_call_registry(b"".join(chunks[:1])) else self._batch_executor
        )
        screening = await loop.run_in_executor(parse_executor, parse_body)
        while not screening.is_complete():
            if request.transport is None:
                raise ConnectionResetError
            await loop.run_in_executor(self._batch_executor, screening.screen_next_batch)
        return screening

    def _may_call_registry(self, body_prefix: bytes) -> bool:
        """Return whether reading the body may block on a request to the Schema Registry."""
        return self._has_registry and self._screener.reader.detect_format(body_prefix) == "registry"


async def _read_body(request: web.Request, chunks: list[bytes], max_bytes: int) -> bool:
    """Append the unread body to `chunks`. Stop and return False as soon as it is known to exceed `max_bytes`."""
    received_bytes = sum(map(len, chunks))
    while max(received_bytes, request.content_length or 0) <= max_bytes:
        if request.content.at_eof() or not (chunk := await request.content.readany()):
            return True
        chunks.append(chunk)
        received_bytes += len(chunk)
    return False


async def _read_body_with_timeout(request: web.Request, chunks: list[bytes], max_bytes: int) -> bool:
    try:
        async with asyncio.timeout(_TRANSFER_TIMEOUT_SECONDS):
            return await _read_body(request, chunks, max_bytes)
    except TimeoutError:
        raise Rejected("timeout", f"the body did not arrive within {_TRANSFER_TIMEOUT_SECONDS:g} s") from None


async def _send_response(request: web.Request, screening: BatchedScreening) -> web.StreamResponse:
    response = web.StreamResponse(headers=JSON_HEADERS)
    response.content_length = screening.get_response_size()
    try:
        async with asyncio.timeout(_TRANSFER_TIMEOUT_SECONDS):
            await response.prepare(request)
            for chunk in screening.iter_response_chunks():
                await response.write(chunk)
                await asyncio.sleep(0)  # `write` does not yield while the client keeps up
    except TimeoutError, ConnectionError:
        if request.transport:
            request.transport.abort()
    return response


def _create_body_size_error() -> Rejected:
    return Rejected("too-large", f"the body is larger than {MAX_BODY_BYTES // MEBIBYTE} MiB")
