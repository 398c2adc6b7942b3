import json
import logging

from wirescreen.config.settings import Settings
from wirescreen.observability.log_config import _TextFormatter, configure_logging


def test_json_log_with_library_exception_omits_its_message(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    configure_logging(Settings(log_format="json"))
    try:
        int("Edith Marlowe")
    except ValueError:
        logging.getLogger("wirescreen").exception("failed", extra={"offset": 7})
    output = capsys.readouterr().err
    line = json.loads(output)
    assert (line["level"], line["message"], line["offset"], line["error"]) == ("error", "failed", 7, "ValueError")
    assert "Marlowe" not in output


def test_text_formatter_control_characters_are_escaped():
    record = logging.makeLogRecord({"levelname": "INFO", "msg": "read a\x1b[2J.csv", "list": "own\nlist"})
    assert _TextFormatter().format(record).isprintable()
