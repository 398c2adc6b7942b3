"""Parses the `http` setting and opens its listening socket."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from wirescreen.errors import ConfigError

_DEFAULT_HOST = "127.0.0.1"


def parse_listen_address(address: str) -> tuple[str, int]:
    """Split `HOST:PORT`. An IPv6 host is written in brackets, and the host defaults to loopback."""
    with suppress(ValueError):
        url_parts = urlsplit(f"//:{address}" if address.isdigit() else f"//{address}")
        if url_parts.port is not None:
            return url_parts.hostname or _DEFAULT_HOST, url_parts.port
    raise ConfigError(f"http: expected HOST:PORT, such as 127.0.0.1:8080, not `{address}`")


def open_listening_socket(address: str) -> socket.socket:
    """Open a TCP socket that listens on `address`, given as `HOST:PORT`."""
    host, port = parse_listen_address(address)
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]  # `create_server` appends the address in parentheses
        raise ConfigError(f"cannot serve HTTP on {address}: {reason}") from None


def is_loopback(host: str) -> bool:
    """Return whether `host` is `localhost` or a loopback IP address."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
