"""Runs the manual. A page's `sh` and `python` blocks run in order in an empty directory; one with a title is a file."""

import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from wirescreen.config.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def read_prose(page):
    return BLOCK.sub("", page.read_text())


@pytest.mark.docs
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_examples_exit_successfully(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "WIRESCREEN_HTTP": "127.0.0.1:0"}
    for language, title, code in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(code)
        elif language in RUNNERS:
            command = [*RUNNERS[language], code]
            process = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
            )
            assert process.returncode == 0, code + process.stdout[-2000:] + process.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_links_resolve(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read_prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.+)", read_prose(target), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


def get_setting_keys(section):
    for setting in msgspec.structs.fields(section):
        yield setting.name
        if isinstance(setting.type, type) and issubclass(setting.type, msgspec.Struct):
            yield from get_setting_keys(setting.type)


def test_manual_documents_every_setting():
    manual = "".join(read_prose(page) for page in PAGES)
    assert [key for key in get_setting_keys(Settings) if not re.search(rf"[`.]{key}[`.:]", manual)] == []
