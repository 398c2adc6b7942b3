import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.fake_kafka import build_message
from wirescreen.errors import Rejected
from wirescreen.worker.dead_letters import DeadLetter, build_dead_letter


@given(st.integers(0, 3000), st.integers(0, 1500), st.integers(0, 1500), st.integers(1024, 6000))
def test_build_dead_letter_with_any_sizes_fits_limit_and_flags_truncation(value_size, key_size, header_size, max_bytes):
    value, key, header = b"v" * value_size, b"k" * key_size, ("h", b"h" * header_size)
    original = build_message(value, partition=5, offset=7, key=key, headers=[header])
    output = build_dead_letter(original, Rejected("broken-json", "why " * 200), "group", "in.dlq", max_bytes)
    dead_letter = DeadLetter.from_message(build_message(output.value, key=output.key, headers=output.headers))
    assert output.estimate_size() <= max_bytes
    assert (dead_letter.partition, dead_letter.offset, dead_letter.cause) == (5, 7, "broken-json")
    if dead_letter.whole:
        assert (output.value, output.key, output.headers[0]) == (value, key, header)
    else:
        assert value_size + key_size + header_size > max_bytes - 1024


@pytest.mark.parametrize(
    "headers", [None, [("__connect.errors.partition", None)], [("__connect.errors.partition", b"x")]]
)
def test_from_message_with_foreign_headers_returns_none(headers):
    assert DeadLetter.from_message(build_message(b"value", headers=headers)) is None
