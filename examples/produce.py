"""Send payments to wirescreen: each line of a JSON Lines file, or one payment to the creditor given by --creditor."""

import argparse
import fileinput
import json
import sys
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime

from confluent_kafka import KafkaError, Message, Producer

DELIVERY_TIMEOUT_MS = 15_000
MESSAGES_PER_FLUSH = 10_000


def iter_payments(arguments: argparse.Namespace) -> Iterator[bytes]:
    if arguments.file:
        with fileinput.input(arguments.file, mode="rb") as lines:
            yield from filter(None, map(bytes.strip, lines))
        return
    payment = {
        "id": str(uuid.uuid4()),
        "time": datetime.now(UTC).isoformat(),
        "amount": "1250.00",
        "currency": "EUR",
        "debtor": {"name": "Ingrid Halvorsen", "account": "20417733", "country": "NO"},
        "creditor": {"name": arguments.creditor},
        "text": "INVOICE 2291",
    }
    yield json.dumps(payment).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brokers", default="127.0.0.1:9092")
    parser.add_argument("--topic", default="transactions")
    input_options = parser.add_mutually_exclusive_group(required=True)
    input_options.add_argument("--creditor")
    input_options.add_argument("--file", help="a JSON Lines file, or - for standard input")
    arguments = parser.parse_args()

    def exit_on_delivery_error(error: KafkaError | None, _: Message) -> None:
        if error:
            sys.exit(f"delivery failed: {error.str()}")

    producer = Producer(
        {"bootstrap.servers": arguments.brokers, "enable.idempotence": True, "message.timeout.ms": DELIVERY_TIMEOUT_MS}
    )
    sent_count = 0
    for sent_count, payment in enumerate(iter_payments(arguments), 1):
        producer.produce(arguments.topic, payment, on_delivery=exit_on_delivery_error)
        if sent_count % MESSAGES_PER_FLUSH == 0:
            producer.flush()  # the client's queue is bounded
    producer.flush()
    print(f"sent {sent_count} to {arguments.topic}")


if __name__ == "__main__":
    main()
