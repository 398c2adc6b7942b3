"""Runs external programs and queries local HTTP servers, for tests and benchmarks."""

import json
import subprocess
from contextlib import suppress

from support.worker_harness import NO_PROXY_OPENER

HTTP_TIMEOUT_SECONDS = 30


def run_command(*command, **options):
    """Run `command`, assert that it succeeds, and return its standard output."""
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def fetch_text(url):
    """Return the response body of a loopback `url`, or None on a connection error or an error status."""
    with suppress(OSError), NO_PROXY_OPENER.open(url, timeout=HTTP_TIMEOUT_SECONDS) as response:
        return response.read().decode()
    return None


def fetch_json(url):
    return json.loads(fetch_text(url) or "null")
