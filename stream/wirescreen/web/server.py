"""The standalone HTTP server of `wirescreen serve`, which needs no broker."""

import gc
import logging
import sys

from aiohttp import web

from wirescreen.config.settings import Settings
from wirescreen.errors import ConfigError
from wirescreen.observability import self_check
from wirescreen.observability.metrics import Metrics
from wirescreen.screener import GIL_SWITCH_INTERVAL_SECONDS, Screener
from wirescreen.web.auth import AccessControl
from wirescreen.web.health import add_health_routes
from wirescreen.web.listen_address import open_listening_socket
from wirescreen.web.routes import add_api_routes

log = logging.getLogger(__name__)

_SHUTDOWN_TIMEOUT_SECONDS = 8


def run_server(settings: Settings) -> None:
    """Serve the API and the page until SIGTERM or SIGINT."""
    if not AccessControl(settings).is_serving_allowed:
        raise ConfigError(
            "on a non-loopback address, the API needs a token: set WIRESCREEN_TOKEN, or `token_file` in the settings"
        )
    serve_app(build_web_app(Screener(settings)), settings)


def build_web_app(screener: Screener) -> web.Application:
    """Run the self-check of `screener`, start reloading its lists and rules, and return an app with all routes."""
    self_check.run_self_check(screener)
    screener.policy.start()
    app = web.Application()
    add_health_routes(app, Metrics(screener))
    add_api_routes(app, screener, screener.settings, get_recent_alerts=None)
    return app


def serve_app(app: web.Application, settings: Settings) -> None:
    """Serve `app` on the address `settings.http`."""
    with open_listening_socket(settings.http) as listening_socket:
        gc.freeze()
        sys.setswitchinterval(GIL_SWITCH_INTERVAL_SECONDS)
        host, port, *_ = listening_socket.getsockname()
        log.info("started", extra={"http": f"{host}:{port}"})
        web.run_app(app, sock=listening_socket, print=None, access_log=None, shutdown_timeout=_SHUTDOWN_TIMEOUT_SECONDS)
