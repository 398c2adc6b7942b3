"""The API's response bodies and headers. The class names are schema names in the OpenAPI document."""

from http import HTTPStatus

import msgspec
from aiohttp import web
from msgspec import Struct

from wirescreen.events import Decision, Result

# The page displays payment text, so it may run only same-origin scripts, and must not be cached or framed.
SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
JSON_HEADERS = SECURITY_HEADERS | {"Content-Type": "application/json"}
_encode_json = msgspec.json.Encoder().encode


class Screening(Struct, gc=False):
    """One result for each payment, in order, the strongest of their decisions, and the format of the body."""

    decision: Decision
    format: str
    results: list[Result]


class Problem(Struct, gc=False):
    """The reason why a request failed."""

    cause: str
    message: str


def build_json_response(body: object, status: HTTPStatus = HTTPStatus.OK) -> web.Response:
    """Build a response with `body` encoded as JSON."""
    return web.Response(body=_encode_json(body), status=status, headers=JSON_HEADERS)


def build_error_response(status: HTTPStatus, cause: str, message: str) -> web.Response:
    """Build a response with a `Problem` body."""
    return build_json_response(Problem(cause, message), status)
