import pytest

from wirescreen import ConfigError
from wirescreen.config.settings_loader import load_settings


@pytest.fixture
def write_settings(tmp_path):
    def write_file(text, encoding="utf-8"):
        path = tmp_path / "settings.yaml"
        path.write_bytes(text.encode(encoding))
        return path

    return write_file


def test_load_settings_prefers_flags_then_variables_then_file(write_settings, monkeypatch):
    monkeypatch.setenv("WIRESCREEN_TOPIC", "variable")
    monkeypatch.setenv("WIRESCREEN_GROUP", "variable")
    settings = load_settings(write_settings("topic: file\ngroup: file\ninstance: file\n"), topic="flag", instance=None)
    assert (settings.topic, settings.group, settings.instance) == ("flag", "variable", "file")


def test_load_settings_from_variables_sets_lists_sections_and_kafka(write_settings, monkeypatch):
    monkeypatch.setenv("WIRESCREEN_LISTS", "sample, un")
    monkeypatch.setenv("WIRESCREEN_INPUT_FORMAT", "json")
    monkeypatch.setenv("WIRESCREEN_KAFKA_SASL_PASSWORD", "hunter2")
    monkeypatch.setenv("WIRESCREEN_PORT", "tcp://10.0.0.1:8080")
    settings = load_settings(write_settings("kafka:\n  sasl.username: app\n"))
    assert (settings.lists, settings.input.format) == (("sample", "un"), "json")
    assert settings.kafka == {"sasl.username": "app", "sasl.password": "hunter2"}
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_load_settings_any_encoding_and_key_case_gives_same_values(write_settings, encoding):
    settings = load_settings(write_settings("\r\nLists: zürich.csv\r\nLog-Level: DEBUG\r\ngroup: 7\r\n", encoding))
    assert (settings.lists, settings.log_level, settings.group) == (("zürich.csv",), "debug", "7")


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("topik: a", "utf-8", "unknown field `topik`"),
        ("threshold: 0,8", "utf-8", "threshold"),
        ("lists: a\nlists: b", "utf-8", "line 2: `lists` is repeated"),
        ("lists: a\nLists: b", "utf-8", "`lists` is repeated"),
        ("kafka:\n  - security.protocol: ssl", "utf-8", "`kafka` takes indented"),
        ("input: {date_order: ymd}", "utf-8", "`date_order` must be one of `dmy` `mdy`"),
        ("worker: 5", "utf-8", "`worker` takes indented"),
        ("kafka: &a {x: *a}", "utf-8", "recursive"),
        ("threshold: !!float x", "utf-8", "does not match"),
        ("- a", "utf-8", "key: value"),
        ("topic: zürich", "cp1252", "save it as UTF-8"),
    ],
)
def test_load_settings_invalid_file_reports_cause(write_settings, text, encoding, message):
    with pytest.raises(ConfigError, match=message):
        load_settings(write_settings(text, encoding))


@pytest.mark.parametrize("password", ["0123", "12.50", "1.5", "yes", "1_000", "12:30", "0x1F", "2027-13-45"])
def test_load_settings_password_resembling_another_type_stays_text(write_settings, password):
    assert load_settings(write_settings(f"kafka:\n  sasl.password: {password}\n")).kafka == {"sasl.password": password}


@pytest.mark.parametrize("prefix", '"!*')
def test_load_settings_syntax_error_omits_secret(write_settings, prefix):
    with pytest.raises(ConfigError, match="line") as error_info:
        load_settings(write_settings(f"kafka:\n  sasl.password: {prefix}hunter2\n"))
    assert "hunter2" not in str(error_info.value)
