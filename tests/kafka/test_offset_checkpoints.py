import pytest
from confluent_kafka import TopicPartition

from support.fake_kafka import FakeKafkaCluster
from wirescreen.config.settings import Settings, WorkerSettings
from wirescreen.errors import ConfigError
from wirescreen.kafka.offset_checkpoints import OffsetCheckpoints
from wirescreen.kafka.producer import OutputMessage


def create_cluster(*written_topics, behaviour=True):
    """Return a cluster with a message in the input, and in each of `written_topics`."""
    cluster = FakeKafkaCluster(Settings(worker=WorkerSettings(behaviour=behaviour)), partition_count=2)
    cluster.ensure_worker_topics()
    for topic_field in ("input", *written_topics):
        cluster.broker.append_message(OutputMessage(getattr(cluster.topics, topic_field), b"value", b"0"))
    return cluster


def open_checkpoints(cluster, topic_field="input", offsets=()):
    topic = getattr(cluster.topics, topic_field)
    checkpoints = OffsetCheckpoints(cluster, topic, "group")
    checkpoints.refresh_metadata()
    for output in checkpoints.build_outputs([TopicPartition(topic, *offset) for offset in offsets]):
        cluster.broker.append_message(output)
    return checkpoints


def test_recover_offsets_with_checkpoints_returns_latest_of_each_agent():
    cluster = create_cluster("enriched", "activity", "changelog")
    input_checkpoints = open_checkpoints(cluster, offsets=[(0, 5), (0, 9)])
    activity_checkpoints = open_checkpoints(cluster, "activity", [(0, 2)])
    assert (input_checkpoints.recover_offsets([0, 1]), activity_checkpoints.recover_offsets([0, 1])) == ({0: 9}, {0: 2})


def test_recover_offsets_after_topic_is_recreated_ignores_checkpoints(monkeypatch):
    cluster = create_cluster("enriched", "activity")
    open_checkpoints(cluster, offsets=[(0, 5)])
    monkeypatch.setattr(cluster, "fetch_topic_id", lambda topic: "another id")
    assert open_checkpoints(cluster).recover_offsets([0]) == {}


@pytest.mark.parametrize(
    ("topic_field", "written_topics", "behaviour"),
    [("input", ["activity"], True), ("input", ["enriched"], False), ("activity", ["activity", "changelog"], True)],
)
def test_recover_offsets_with_outputs_but_no_checkpoints_raises(topic_field, written_topics, behaviour):
    checkpoints = open_checkpoints(create_cluster(*written_topics, behaviour=behaviour), topic_field)
    with pytest.raises(ConfigError, match="--reset-offsets"):
        checkpoints.recover_offsets([0, 1])


@pytest.mark.parametrize("behaviour", [True, False])
def test_recover_offsets_of_new_group_with_outputs_of_another_returns_nothing(monkeypatch, behaviour):
    cluster = create_cluster("enriched", behaviour=behaviour)
    monkeypatch.setattr(cluster, "fetch_topic_metadata", lambda: {f"other.{cluster.topics.input}.changelog": None})
    assert open_checkpoints(cluster).recover_offsets([0, 1]) == {}


def test_recover_offsets_of_new_partition_without_checkpoints_returns_nothing():
    cluster = create_cluster("enriched", "activity")
    cluster.broker.committed_offsets[cluster.topics.input, 0] = 1
    assert open_checkpoints(cluster).recover_offsets([1]) == {}


def test_recover_offsets_with_unknown_format_raises():
    cluster = create_cluster()
    cluster.broker.append_message(OutputMessage(cluster.topics.changelog, b'{"format":2}', b"offset:input:0"))
    with pytest.raises(ConfigError, match="format 1"):
        open_checkpoints(cluster).recover_offsets([0])
