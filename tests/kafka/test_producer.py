import pytest
from confluent_kafka import KafkaError, KafkaException

from support.fake_kafka import FakeBroker, FakeKafkaCluster, FakeProducer
from wirescreen.errors import TransientError
from wirescreen.kafka.producer import BatchProducer, OutputMessage


class FencedProducer(FakeProducer):
    """Raises a fatal error, which the real client sometimes wraps in a `SystemError`."""

    def __init__(self, broker: FakeBroker, is_wrapped: bool) -> None:
        super().__init__(broker)
        self._error: Exception = KafkaException(KafkaError(KafkaError._FENCED, fatal=True))
        if is_wrapped:
            wrapper = SystemError("returned a result with an exception set")
            wrapper.__cause__ = self._error
            self._error = wrapper

    def commit_transaction(self, timeout):
        raise self._error

    def poll(self, timeout):
        raise self._error


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_open_after_fencing_creates_producer(is_wrapped):
    cluster = FakeKafkaCluster()
    cluster.broker.create_topic("out")
    clients = iter([FencedProducer(cluster.broker, is_wrapped), FakeProducer(cluster.broker)])
    cluster.client_factory.create_producer = lambda: next(clients)
    producer = BatchProducer(cluster, "screening", ["out"])
    producer.open()
    with pytest.raises(TransientError):
        producer.publish_batch([OutputMessage("out", b"1")])
    producer.open()
    producer.publish_batch([OutputMessage("out", b"2")])
    assert [message.value() for message in cluster.broker.get_messages("out")] == [b"2"]


class SmallQueueProducer(FakeProducer):
    queued_count = 0

    def produce(self, *arguments, **options):
        if self.queued_count == 2:
            raise BufferError
        self.queued_count += 1
        super().produce(*arguments, **options)

    def flush(self, timeout):
        self.queued_count = 0
        return 0


def test_publish_batch_larger_than_client_queue_flushes_and_continues():
    cluster = FakeKafkaCluster()
    cluster.broker.create_topic("out")
    cluster.client_factory.create_producer = lambda: SmallQueueProducer(cluster.broker)
    producer = BatchProducer(cluster, "screening", ["out"])
    producer.open()
    values = [b"%d" % index for index in range(5)]
    producer.publish_batch([OutputMessage("out", value) for value in values])
    assert [message.value() for message in cluster.broker.get_messages("out")] == values
