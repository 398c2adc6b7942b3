"""Recovers text that is encoded or split across values, where scanning each raw value would miss a name."""

import html
import json
import re
from base64 import b64decode
from functools import cache, lru_cache

from wirescreen.files.csv_reader import normalize_heading
from wirescreen.files.resources import get_gazetteer_path
from wirescreen.files.yaml_reader import read_yaml

_BASE64_PATTERN = re.compile(r"[A-Za-z0-9+/\r\n]{24,}+={0,2}\s*")
_MESSAGE_START_PATTERN = re.compile(r'[\s\x01\ufeff]*+(?:<[?!\w]|\{[1-4]:|:20:|[\[{][\[{\s]*+")')
_MESSAGE_START_BYTES = 100
_XML_REFERENCE_PATTERN = re.compile(r"&#?\w{1,10};")
_JSON_ESCAPES_PATTERN = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\[nrt"/\\])+')


@lru_cache(maxsize=4096)
def compute_join_key(path: str) -> str:
    """Return a key shared by the parts of one text: `payee.first_name` and `payee.surname`, or `Memo` and `Memo 2`."""
    parent_path, _, last_segment = path.rpartition(".")
    base_name = normalize_heading(last_segment).replace("_", "").rstrip("0123456789")
    return f"{parent_path}.{_compile_name_part_pattern().sub('', base_name)}"


@cache
def _compile_name_part_pattern() -> re.Pattern[str]:
    heading_data = read_yaml(get_gazetteer_path("formats/headings.yaml"))
    suffixes = [suffix.replace(" ", "") for suffix in heading_data["name_parts"] + heading_data["other_name_parts"]]
    return re.compile(f"(?:{'|'.join(suffixes)})$")


def decode_base64_message(text: str) -> bytes | None:
    """Return the message that `text` encodes in Base64, as in a CloudEvent's `data_base64`, or None."""
    if not _BASE64_PATTERN.fullmatch(text):
        return None
    try:
        data = b64decode(text)
    except ValueError:
        return None
    message_start = data[:_MESSAGE_START_BYTES].decode(errors="replace")
    return data if _MESSAGE_START_PATTERN.match(message_start) and b"\0" not in data else None


def decode_embedded_message(text: str) -> str:
    """If `text` is a whole message, decode its Base64 and its XML or JSON escapes. Return other text unchanged."""
    if data := decode_base64_message(text):
        text = data.decode(errors="replace")
    if not _MESSAGE_START_PATTERN.match(text):
        return text
    if text.lstrip().startswith("<"):
        return _XML_REFERENCE_PATTERN.sub(lambda reference: html.unescape(reference[0]), text)
    unescaped_text = _JSON_ESCAPES_PATTERN.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    return unescaped_text.encode(errors="replace").decode()  # replaces unpaired surrogates
