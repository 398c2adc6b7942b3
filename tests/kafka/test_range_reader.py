import pytest

from support.fake_kafka import FakeKafkaCluster
from wirescreen.errors import ConfigError
from wirescreen.kafka.producer import OutputMessage
from wirescreen.kafka.range_reader import TopicRange, read_range


def test_parse_with_equivalent_offsets_and_times_gives_equal_ranges():
    assert TopicRange.parse(" 7", "2027-01-02") == TopicRange.parse("7", "2027-01-02T01:00:00+01:00")


def test_parse_with_invalid_bound_raises():
    with pytest.raises(ConfigError, match="neither an offset nor a time"):
        TopicRange.parse("yesterday", None)


@pytest.mark.parametrize(
    ("topic_range", "expected_offsets"),
    [(None, [2, 3, 4, 5]), (TopicRange(0, 4), [2, 3]), (TopicRange(4, 99), [4, 5]), (TopicRange(6), [])],
)
def test_read_range_with_offset_bounds_clamps_to_retained_offsets(topic_range, expected_offsets):
    cluster = FakeKafkaCluster()
    topic = cluster.topics.input
    for _ in range(6):
        cluster.broker.append_message(OutputMessage(topic, b"value"))
    cluster.broker.topics[topic].low_watermark = 2
    assert [message.offset() for message in read_range(cluster, topic, topic_range)] == expected_offsets


@pytest.mark.parametrize(
    ("topic", "expected_message"), [("absent", "absent does not exist"), ("transactions", "no partition 1")]
)
def test_read_range_with_missing_topic_or_partition_raises(topic, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        read_range(FakeKafkaCluster(), topic, TopicRange(partitions=(1,)))
