"""`wirescreen serve` with an additional no-op route, to measure HTTP overhead. Arguments: HOST:PORT LIST..."""

import sys

from aiohttp import web

from wirescreen.screener import Screener
from wirescreen.web.server import build_web_app, serve_app


async def handle_empty_request(request: web.Request) -> web.Response:
    await request.read()
    return web.Response()


if __name__ == "__main__":
    screener = Screener(http=sys.argv[1], lists=sys.argv[2:])
    app = build_web_app(screener)
    app.router.add_post("/empty", handle_empty_request)
    serve_app(app, screener.settings)
