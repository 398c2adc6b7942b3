import json

import pytest
from confluent_kafka import KafkaError

from support.fake_kafka import FakeKafkaCluster, FakeProducer
from wirescreen.config.settings import Settings, WorkerSettings
from wirescreen.errors import ConfigError
from wirescreen.kafka.hash_key import load_hash_key
from wirescreen.kafka.producer import OutputMessage

SECRET = "0123456789abcdef" * 4


def create_cluster(**settings):
    return FakeKafkaCluster(Settings(topic="T", group="G", **settings))


def load_from_file(tmp_path, content):
    (tmp_path / "key").write_text(content)
    return load_hash_key(create_cluster(hash_key_file=str(tmp_path / "key")))


@pytest.mark.parametrize("behaviour", [True, False])
def test_load_hash_key_without_file_generates_one_key_for_each_deployment(behaviour):
    cluster = create_cluster(worker=WorkerSettings(behaviour=behaviour))
    hash_key = load_hash_key(cluster)
    assert len(hash_key) == 32
    assert load_hash_key(cluster) == hash_key != load_hash_key(create_cluster())
    assert len(cluster.broker.get_messages("G.T.key")) == 1
    assert cluster.broker.topics["G.T.key"].config == {"cleanup.policy": "compact"}


def test_load_hash_key_after_concurrent_publication_uses_first_secret(tmp_path):
    cluster = create_cluster()

    def create_producer_after_other_worker():
        value = json.dumps({"format": 1, "secret": SECRET}).encode()
        cluster.broker.append_message(OutputMessage("G.T.key", value, b"other"))
        return FakeProducer(cluster.broker)

    cluster.client_factory.create_producer = create_producer_after_other_worker
    assert load_hash_key(cluster) == load_from_file(tmp_path, SECRET + "\n")
    assert len({message.key() for message in cluster.broker.get_messages("G.T.key")}) == 2


def test_load_hash_key_with_creation_denied_returns_empty_key_and_names_topic(caplog):
    cluster = create_cluster()
    cluster.broker.create_topic_error = KafkaError(KafkaError.TOPIC_AUTHORIZATION_FAILED)
    assert load_hash_key(cluster) == b""
    assert "G.T.key (partitions=1, cleanup.policy=compact)" in caplog.text


def test_load_hash_key_with_short_or_missing_file_raises(tmp_path):
    with pytest.raises(ConfigError, match="fewer than 32 bytes"):
        load_from_file(tmp_path, "s3cret")
    with pytest.raises(ConfigError, match="absent"):
        load_hash_key(create_cluster(hash_key_file=str(tmp_path / "absent")))


@pytest.mark.parametrize("value", [None, b"text", b'{"format":1}', b'{"format":2,"secret":"%b"}' % SECRET.encode()])
def test_load_hash_key_with_unsupported_record_raises(value):
    cluster = create_cluster()
    cluster.broker.create_topic("G.T.key")
    cluster.broker.append_message(OutputMessage("G.T.key", value, b"other"))
    with pytest.raises(ConfigError, match="not a hash key of format 1"):
        load_hash_key(cluster)
