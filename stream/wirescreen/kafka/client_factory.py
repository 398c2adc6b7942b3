"""Creates Kafka clients from default, user and required properties, and translates their errors."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from confluent_kafka import KafkaError, KafkaException

from wirescreen.config.settings import Settings
from wirescreen.errors import ConfigError, TransientError, WirescreenError

type PropertyValue = str | float | bool
type ClientProperties = dict[str, object]  # librdkafka properties and confluent-kafka callbacks

CONSUMER_DEFAULTS: ClientProperties = {
    "session.timeout.ms": 10_000,
    "heartbeat.interval.ms": 1000,
    "fetch.wait.max.ms": 50,
    "fetch.queue.backoff.ms": 10,
    "fetch.error.backoff.ms": 100,
    "fetch.max.bytes": 8_000_000,
    "queued.max.messages.kbytes": 8000,
    "max.poll.interval.ms": 300_000,
}
PRODUCER_DEFAULTS: ClientProperties = {"linger.ms": 5, "retry.backoff.ms": 10, "partitioner": "murmur2_random"}
_COMMON_DEFAULTS: ClientProperties = {
    "client.id": "wirescreen",
    "reconnect.backoff.ms": 100,
    "reconnect.backoff.max.ms": 2000,
    "socket.keepalive.enable": True,
    "socket.nagle.disable": True,
    "topic.metadata.refresh.interval.ms": 10_000,  # the delay before an added partition is detected
}
# librdkafka requires `upper >= lower * factor + margin`, or fails at run time without it. A default that conflicts
# with a user property is adjusted. Each row is (lower, upper, factor, margin), and precedes those that depend on it.
_PROPERTY_CONSTRAINTS = (
    ("message.max.bytes", "fetch.max.bytes", 1, 0),
    ("fetch.max.bytes", "receive.message.max.bytes", 1, 512),
    ("heartbeat.interval.ms", "session.timeout.ms", 3, 0),
    ("session.timeout.ms", "max.poll.interval.ms", 1, 0),
    ("reconnect.backoff.ms", "reconnect.backoff.max.ms", 1, 0),
    ("linger.ms", "message.timeout.ms", 2, 0),
    ("linger.ms", "transaction.timeout.ms", 2, 0),
    ("message.timeout.ms", "transaction.timeout.ms", 1, 0),
    ("socket.timeout.ms", "transaction.timeout.ms", 1, 0),
)
_PROPERTY_NAMES_BY_ALIAS = {
    "queue.buffering.max.ms": "linger.ms",
    "delivery.timeout.ms": "message.timeout.ms",
    "topic.delivery.timeout.ms": "message.timeout.ms",
    "topic.message.timeout.ms": "message.timeout.ms",
}
_RESERVED_PROPERTIES_BY_REASON = {
    "use `--brokers`": ("bootstrap.servers", "metadata.broker.list", "test.mock.num.brokers"),
    "use `--group`": ("group.id",),
    "use `--instance`": ("group.instance.id", "transactional.id"),
    "offsets are committed together with the results": (
        "enable.auto.commit", "auto.commit.enable", "enable.auto.offset.store", "offset.store.method",
    ),
    "payments could be skipped": ("auto.offset.reset",),
    "payments of aborted transactions would be screened": ("isolation.level",),
    "results could be lost, duplicated or reordered": (
        "acks", "request.required.acks", "enable.idempotence", "retries", "message.send.max.retries",
        "queuing.strategy",
    ),
    "the worker's rebalance handling depends on it": (
        "partition.assignment.strategy", "group.protocol", "group.protocol.type", "group.remote.assignor",
    ),
    "the worker's offset, connection and delivery tracking depends on it": (
        "enable.partition.eof", "statistics.interval.ms", "delivery.report.only.error",
    ),
}  # fmt: skip
_SECRET_NAME_SUBSTRINGS = ("password", "secret", "passphrase", "key.pem", "oauthbearer.config", "jaas")
_FILE_SUFFIX = ".file"
_NATIVE_FILE_PROPERTY = "sasl.oauthbearer.assertion.file"  # librdkafka reads this file itself
_AUTHORIZATION_ERROR_CODES = {
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
    KafkaError.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
}
_CONFIGURATION_ERROR_CODES = {
    KafkaError._INVALID_ARG,
    KafkaError._UNSUPPORTED_FEATURE,
    KafkaError.INCONSISTENT_GROUP_PROTOCOL,
    KafkaError.INVALID_RECORD,
    KafkaError.INVALID_SESSION_TIMEOUT,
    KafkaError.INVALID_TRANSACTION_TIMEOUT,
    KafkaError.TOPIC_EXCEPTION,
}


class KafkaClientFactory:
    """Creates clients, and redacts the configured secrets from their errors and logs."""

    def __init__(self, settings: Settings) -> None:
        if not settings.brokers:
            raise ConfigError("no Kafka brokers are configured: set `--brokers HOST:PORT`, or run `wirescreen demo`")
        self.user_properties = dict(_resolve_user_property(name, value) for name, value in settings.kafka.items())
        self._brokers = settings.brokers
        self._secrets = [
            str(value)
            for name, value in self.user_properties.items()
            if str(value) and any(substring in name for substring in _SECRET_NAME_SUBSTRINGS)
        ]

    def create_client[Client](
        self, client_class: Callable[..., Client], defaults: ClientProperties, required: ClientProperties
    ) -> Client:
        """Instantiate `client_class`. `user_properties` override `defaults`, and `required` overrides both."""
        properties = {"bootstrap.servers": self._brokers, **self.merge_properties(defaults), **required}
        try:
            return client_class(properties, logger=self)
        except KafkaException as error:
            raise ConfigError(f"kafka settings: {self.format_error(error.args[0])}") from None
        except (TypeError, ValueError) as error:
            raise ConfigError(f"kafka settings: {self._redact_secrets(str(error))}") from None

    def merge_properties(self, defaults: ClientProperties) -> ClientProperties:
        """Return `user_properties`, and `defaults` adjusted to satisfy librdkafka's constraints with them."""
        properties = {**_COMMON_DEFAULTS, **defaults, **self.user_properties}
        fixed_names = set(self.user_properties)
        # The reverse pass propagates a lowered default to the properties that must be lower still.
        for lower_name, upper_name, factor, margin in _PROPERTY_CONSTRAINTS + _PROPERTY_CONSTRAINTS[::-1]:
            if lower_name not in properties or upper_name not in properties:
                continue
            lower, upper = parse_number(properties, lower_name), parse_number(properties, upper_name)
            if upper == 0 or upper >= lower * factor + margin:  # a timeout of 0 is infinite
                continue
            if upper_name not in fixed_names:
                properties[upper_name] = int(lower * factor + margin)
            elif lower_name not in fixed_names:
                properties[lower_name] = int((upper - margin) / factor)
                fixed_names.add(lower_name)
        return properties

    def log(self, level: int, template: str, *arguments: str) -> None:
        """Implement `Logger.log` for librdkafka.

        `level` is ignored: important events also arrive as errors, so this log is only for debugging.
        """
        effective_level = logging.INFO if "debug" in self.user_properties else logging.DEBUG
        logging.getLogger("librdkafka").log(effective_level, "%s", self._redact_secrets(template % arguments))

    def format_error(self, error: KafkaError) -> str:
        """Return the message of `error` on one line, with secrets redacted."""
        return " ".join(self._redact_secrets(error.str()).split())

    def classify_error(self, error: KafkaError, operation: str) -> WirescreenError:
        """Return a `ConfigError` if a retry of `operation` cannot succeed, and a `TransientError` otherwise."""
        message = f"cannot {operation}: {self.format_error(error)}"
        if error.code() in _AUTHORIZATION_ERROR_CODES:
            return ConfigError(f"{message}; grant the ACLs in docs/kafka.md")
        if error.code() in _CONFIGURATION_ERROR_CODES:
            return ConfigError(message)
        return TransientError(message)

    @contextmanager
    def translate_errors(self, operation: str) -> Iterator[None]:
        """Replace a `KafkaException` raised in the block with the result of `classify_error`."""
        try:
            yield
        except KafkaException as error:
            raise self.classify_error(error.args[0], operation) from None

    def _redact_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def parse_number(properties: ClientProperties, name: str) -> float:
    """Return the value of property `name`, which may be a string. Raise `ConfigError` if it is not a finite number."""
    with suppress(ValueError):
        if math.isfinite(number := float(str(properties[name]))):
            return number
    raise ConfigError(f"kafka `{name}` must be a number")


def _resolve_user_property(name: str, value: PropertyValue) -> tuple[str, PropertyValue]:
    """Normalize and validate a property. `NAME.file` sets `NAME` to the content of the file at `value`."""
    name = name.strip().lower()
    if name.endswith(_FILE_SUFFIX) and name != _NATIVE_FILE_PROPERTY:
        try:
            value = Path(str(value)).expanduser().read_text(encoding="utf-8-sig").rstrip("\r\n")
        except (OSError, UnicodeError) as error:
            raise ConfigError(f"kafka `{name}`: cannot read {value} ({type(error).__name__})") from None
        name = name.removesuffix(_FILE_SUFFIX)
    for reason, reserved_names in _RESERVED_PROPERTIES_BY_REASON.items():
        if name.removeprefix("topic.") in reserved_names:  # librdkafka accepts a name with or without this prefix
            raise ConfigError(f"kafka `{name}` cannot be set: {reason}")
    return _PROPERTY_NAMES_BY_ALIAS.get(name, name), value
