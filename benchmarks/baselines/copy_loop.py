"""A transactional copy loop on the plain Kafka client, with the worker's latency settings. Arguments: BROKERS TOPIC."""

import sys

from confluent_kafka import Consumer, Producer, TopicPartition

from wirescreen.kafka.client_factory import CONSUMER_DEFAULTS, PRODUCER_DEFAULTS

_POLL_TIMEOUT_SECONDS = 0.1
_MAX_BATCH_MESSAGES = 1000


def run_copy_loop(brokers: str, topic: str) -> None:
    """Copy `topic` to `{topic}.enriched`, exactly once."""
    connection_config = {"bootstrap.servers": brokers}
    group_config = {"group.id": f"{topic}-baseline", "enable.auto.commit": False, "auto.offset.reset": "earliest"}
    consumer = Consumer(CONSUMER_DEFAULTS | connection_config | group_config)
    producer = Producer(PRODUCER_DEFAULTS | connection_config | {"transactional.id": f"{topic}-baseline"})
    producer.init_transactions()
    consumer.subscribe([topic])
    while True:
        if (first_message := consumer.poll(_POLL_TIMEOUT_SECONDS)) is None:
            continue
        messages = [first_message, *consumer.consume(_MAX_BATCH_MESSAGES, 0)]
        producer.begin_transaction()
        for message in messages:
            producer.produce(f"{topic}.enriched", message.value(), message.key())
        next_offsets = {message.partition(): message.offset() + 1 for message in messages}
        positions = [TopicPartition(topic, partition, offset) for partition, offset in next_offsets.items()]
        producer.send_offsets_to_transaction(positions, consumer.consumer_group_metadata())
        producer.commit_transaction()


if __name__ == "__main__":
    run_copy_loop(*sys.argv[1:3])
