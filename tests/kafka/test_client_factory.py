import pytest
from confluent_kafka import Consumer, KafkaError, Producer

from wirescreen.config.settings import Settings
from wirescreen.errors import ConfigError, TransientError
from wirescreen.kafka.client_factory import CONSUMER_DEFAULTS, PRODUCER_DEFAULTS, KafkaClientFactory


def create_factory(user_properties):
    return KafkaClientFactory(Settings(brokers="127.0.0.1:1", kafka=user_properties))


def get_merged_properties(user_properties):
    return create_factory(user_properties).create_client(lambda properties, logger: properties, {"linger.ms": 5}, {})


@pytest.mark.parametrize(
    "name", ["acks", "topic.acks", "Isolation.Level", "enable.auto.commit", "transactional.id", "auto.offset.reset"]
)
def test_factory_with_reserved_property_raises_with_name(name):
    with pytest.raises(ConfigError, match=f"`{name.lower()}` cannot be set"):
        create_factory({name: "1"})


def test_create_client_with_user_properties_overrides_defaults():
    user_properties = {"sasl.mechanism": "OAUTHBEARER", "sasl.oauthbearer.method": "oidc", "linger.ms": 50}
    assert user_properties.items() <= get_merged_properties(user_properties).items()


def test_create_client_with_unknown_property_raises_with_name():
    with pytest.raises(ConfigError, match="lingering"):
        create_factory({"lingering": 1}).create_client(Producer, {}, {})


def test_factory_with_secret_file_reads_and_redacts_secret(tmp_path):
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfs3cret\r\n")
    user_properties = {"sasl.password.file": str(tmp_path / "password")}
    assert get_merged_properties(user_properties)["sasl.password"] == "s3cret"
    error = KafkaError(KafkaError._AUTHENTICATION, "wrong:\n s3cret")
    assert create_factory(user_properties).format_error(error) == "wrong: ***"


def test_factory_with_missing_secret_file_raises(tmp_path):
    with pytest.raises(ConfigError, match="cannot read"):
        create_factory({"sasl.password.file": str(tmp_path / "absent")})


@pytest.mark.parametrize(
    ("code", "expected_type"),
    [(KafkaError.GROUP_AUTHORIZATION_FAILED, ConfigError), (KafkaError._TIMED_OUT, TransientError)],
)
def test_classify_error_by_code_separates_permanent_from_transient(code, expected_type):
    assert type(create_factory({}).classify_error(KafkaError(code), "commit")) is expected_type


@pytest.mark.parametrize(
    "user_properties",
    [
        {"message.max.bytes": 10_000_000},
        {"message.max.bytes": "1000000000"},
        {"receive.message.max.bytes": 5_000_000},
        {"reconnect.backoff.ms": 5000},
        {"reconnect.backoff.max.ms": 50},
        {"session.timeout.ms": 400_000},
        {"max.poll.interval.ms": 2000},
        {"heartbeat.interval.ms": 200_000},
        {"socket.timeout.ms": 60_000},
        {"delivery.timeout.ms": 120_000},
        {"message.timeout.ms": 30_000},
        {"queue.buffering.max.ms": 20_000},
    ],
    ids=str,
)
@pytest.mark.parametrize("timeout_name", ["transaction.timeout.ms", "message.timeout.ms"])
def test_create_client_with_property_that_conflicts_with_default_adjusts_default(user_properties, timeout_name):
    factory = create_factory(user_properties)
    offline = {"bootstrap.servers": ""}
    transactional = {"transactional.id": "id"} if timeout_name == "transaction.timeout.ms" else {}
    factory.create_client(Producer, PRODUCER_DEFAULTS | {timeout_name: 10_000}, offline | transactional)
    factory.create_client(Consumer, CONSUMER_DEFAULTS, offline | {"group.id": "group"}).close()
    properties = factory.merge_properties(CONSUMER_DEFAULTS)
    assert properties["heartbeat.interval.ms"] < properties["session.timeout.ms"]
    assert factory.user_properties.items() <= properties.items()


def test_create_client_with_conflicting_user_properties_raises_with_names():
    factory = create_factory({"message.max.bytes": 10_000_000, "fetch.max.bytes": 2_000_000})
    with pytest.raises(ConfigError, match=r"fetch.max.bytes.*message.max.bytes"):
        factory.create_client(Consumer, CONSUMER_DEFAULTS, {"group.id": "group"})
