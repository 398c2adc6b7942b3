"""An in-process broker for the demo: librdkafka's mock cluster, which does not implement transaction isolation."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition

from wirescreen.kafka.client_factory import CONSUMER_DEFAULTS, ClientProperties
from wirescreen.kafka.messages import consume_messages

_SILENT_PROPERTIES: ClientProperties = {"log_level": 0, "logger": logging.getLogger(__name__)}
_METADATA_TIMEOUT_SECONDS = 10
_MAX_CONSUME_COUNT = 5000


class MockBroker(AbstractContextManager["MockBroker"]):
    """Retains only about 5 MB per partition, so producers must not run far ahead of consumers."""

    def __init__(self, consumed_topics: Sequence[str]) -> None:
        self._producer = Producer(_SILENT_PROPERTIES | {"test.mock.num.brokers": 1, "linger.ms": 1})
        (broker,) = self._producer.list_topics(timeout=_METADATA_TIMEOUT_SECONDS).brokers.values()
        self.address = f"{broker.host}:{broker.port}"
        self._consumer = Consumer(
            _SILENT_PROPERTIES | CONSUMER_DEFAULTS | {"bootstrap.servers": self.address, "group.id": "demo"}
        )
        assignment = []
        for topic in consumed_topics:
            metadata = self._producer.list_topics(topic, timeout=_METADATA_TIMEOUT_SECONDS).topics[topic]
            assignment += [TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in metadata.partitions]
        self._consumer.assign(assignment)

    def produce_values(self, topic: str, values: Iterable[bytes]) -> None:
        """Publish one message to `topic` for each of `values`."""
        for value in values:
            self._producer.produce(topic, value)
        self._producer.poll(0)

    def consume_values(self, timeout_seconds: float) -> list[tuple[str, bytes]]:
        """Return the topic and value of each message that arrives on `consumed_topics` within `timeout_seconds`."""
        messages = consume_messages(self._consumer, _MAX_CONSUME_COUNT, timeout_seconds)
        return [(message.topic(), message.value() or b"") for message in messages if not message.error()]

    def __exit__(self, *exception_info: object) -> None:
        self._consumer.close()
