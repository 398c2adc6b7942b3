"""The root command and its global options."""

import subprocess
import sys
import tomllib
from pathlib import Path

from typer.testing import CliRunner

from wirescreen.cli.main import build_app

PYPROJECT_PATH = Path(__file__).parents[2] / "pyproject.toml"
SLOW_IMPORTS = {"numba", "numpy", "faust", "confluent_kafka", "aiohttp", "lxml"}


def test_version_flag_without_command_prints_project_version():
    expected_version = tomllib.loads(PYPROJECT_PATH.read_text())["project"]["version"]
    invocation = CliRunner().invoke(build_app(), ["--version"], catch_exceptions=False)
    assert (invocation.exit_code, invocation.stdout) == (0, f"wirescreen {expected_version}\n")


def test_help_flag_in_new_process_imports_no_slow_package():
    command = [sys.executable, "-X", "importtime", "-m", "wirescreen", "--help"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    imported_modules = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "typer" in imported_modules
    assert imported_modules & SLOW_IMPORTS == set()
