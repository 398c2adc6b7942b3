"""Tracks a consumer's connection state from its statistics and error callbacks."""

import logging

import msgspec
from confluent_kafka import KafkaError
from msgspec import Struct

from wirescreen.kafka.client_factory import ClientProperties, KafkaClientFactory

log = logging.getLogger(__name__)

_COORDINATOR_SOURCE = "logical"  # the `source` of the group coordinator in librdkafka's statistics


class _BrokerStatistics(Struct):
    state: str
    source: str


class _ClientStatistics(Struct):
    brokers: dict[str, _BrokerStatistics]


class ConnectionState:
    """Pass `consumer_properties` to a consumer; `is_connected` is then true while it reaches its group coordinator."""

    def __init__(self, client_factory: KafkaClientFactory, topic: str) -> None:
        self.is_connected = False
        self.consumer_properties: ClientProperties = {
            "statistics.interval.ms": 1000,
            "stats_cb": self._on_statistics,
            "error_cb": self._on_error,
        }
        self._client_factory = client_factory
        self._topic = topic
        self._last_error_name = ""

    def _on_statistics(self, statistics_json: str) -> None:
        brokers = msgspec.json.decode(statistics_json, type=_ClientStatistics).brokers.values()
        was_connected = self.is_connected
        self.is_connected = any(broker.state == "UP" and broker.source == _COORDINATOR_SOURCE for broker in brokers)
        if self.is_connected and not was_connected:
            self._last_error_name = ""  # so that the next outage is logged too

    def _on_error(self, error: KafkaError) -> None:
        if error.name() != self._last_error_name and error.code() != KafkaError._ALL_BROKERS_DOWN:
            self._last_error_name = error.name()
            log.warning("Kafka: %s", self._client_factory.format_error(error), extra={"topic": self._topic})
