"""Type-safe access to the messages that a consumer returns."""

from typing import TYPE_CHECKING, cast

from confluent_kafka import Consumer, Message

type MessageHeaders = list[tuple[str, str | bytes | None]]

_HEADER_OVERHEAD_BYTES = 10

if TYPE_CHECKING:

    class ConsumedMessage(Message):
        """A `Message` read from a partition: its topic, partition and offset are set, and its headers are a list."""

        def topic(self) -> str: ...
        def partition(self) -> int: ...
        def offset(self) -> int: ...
        def headers(self) -> MessageHeaders | None: ...

else:
    ConsumedMessage = Message


def consume_messages(consumer: Consumer, max_count: int, timeout_seconds: float) -> list[ConsumedMessage]:
    """Return up to `max_count` messages. The list includes error events, such as the end of a partition."""
    return cast("list[ConsumedMessage]", consumer.consume(max_count, timeout_seconds))


def get_message_size(message: ConsumedMessage) -> int:
    """Return the uncompressed byte count of the value, key and headers of `message`."""
    byte_count = len(message) + len(message.key() or b"")
    headers = get_headers(message)
    return byte_count + get_headers_size(headers) if headers else byte_count


def get_headers_size(headers: MessageHeaders) -> int:
    """Return an upper bound on the encoded byte count of `headers`."""
    byte_count = 0
    for name, value in headers:
        byte_count += _HEADER_OVERHEAD_BYTES + len(name.encode()) + len(value or b"")
    return byte_count


def get_headers(message: ConsumedMessage) -> MessageHeaders:
    """Return the headers of `message`, or an empty list if a name is not UTF-8, which the client cannot decode."""
    try:
        return message.headers() or []
    except UnicodeDecodeError, SystemError:
        return []
