import pytest

from wirescreen.analysis.innocent_names import read_innocent_names
from wirescreen.errors import ConfigError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        "Müller, Jörg\r\n\r\nLi, Jo\r\nLi, Jo",
        '"Müller, Jörg"\n"Li, Jo"\n',
        "Name\nMüller, Jörg\nLi, Jo\n",
        "Customers;;\n\nNo;Customer Name;City\n1;Müller, Jörg;Bonn\n2;Li, Jo;\n",
        "First name,Last name\nJörg,Müller\nJo,Li\n",
    ],
)
def test_read_innocent_names_in_any_layout_gives_same_names(tmp_path, content, encoding):
    (tmp_path / "names").write_bytes(content.encode(encoding))
    assert read_innocent_names(tmp_path / "names") == ["Müller, Jörg", "Li, Jo"]


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("", "empty"),
        ("name\n", "no names"),
        ("1;Jo Li\n2;Al Wu\n", "several columns"),
        ("id,name\n1,A\n2,B,C", "line 3"),
    ],
)
def test_read_innocent_names_with_invalid_file_raises(tmp_path, content, expected_message):
    (tmp_path / "names").write_text(content)
    with pytest.raises(ConfigError, match=expected_message):
        read_innocent_names(tmp_path / "names")
