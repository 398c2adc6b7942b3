"""Forward each alert to a webhook, at least once. The `Idempotency-Key` header lets the receiver discard duplicates."""

import argparse
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPException
from urllib.request import HTTPRedirectHandler, Request, build_opener

from confluent_kafka import Consumer, KafkaException

REQUEST_TIMEOUT_SECONDS = 10
POLL_TIMEOUT_SECONDS = 1
INITIAL_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 30


class NoRedirectHandler(HTTPRedirectHandler):
    """Rejects redirects: urllib would follow one with a GET, which could succeed without delivering the alert."""

    def redirect_request(self, *_: object) -> None:
        return None


def deliver_alert(url: str, idempotency_key: bytes, alert: bytes) -> None:
    """Retry until the webhook accepts `alert`, because the offset of an undelivered alert must not be committed."""
    request = Request(url, alert, {"Content-Type": "application/json", "Idempotency-Key": idempotency_key.decode()})
    backoff_seconds = INITIAL_BACKOFF_SECONDS
    while True:
        try:
            with build_opener(NoRedirectHandler).open(request, timeout=REQUEST_TIMEOUT_SECONDS):
                return
        except (OSError, HTTPException) as error:
            print(f"webhook request failed ({error}); retrying in {backoff_seconds} s", file=sys.stderr)
            time.sleep(backoff_seconds)
            backoff_seconds = min(2 * backoff_seconds, MAX_BACKOFF_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--brokers", default="127.0.0.1:9092")
    parser.add_argument("--topic", default="transactions.alerts")
    parser.add_argument("--group", default="alert-webhook")
    arguments = parser.parse_args()

    consumer_properties = {
        "bootstrap.servers": arguments.brokers,
        "group.id": arguments.group,
        "isolation.level": "read_committed",  # excludes the alerts of aborted transactions
        "auto.offset.reset": "earliest",
        "enable.auto.offset.store": False,
    }
    with closing(Consumer(consumer_properties)) as consumer, suppress(KeyboardInterrupt):
        consumer.subscribe([arguments.topic])
        while True:
            if (message := consumer.poll(POLL_TIMEOUT_SECONDS)) is None:
                continue
            if message.error():
                print(message.error().str(), file=sys.stderr)
                continue
            deliver_alert(arguments.url, message.key(), message.value())
            with suppress(KafkaException):  # after a rebalance, the new owner of the partition resends this alert
                consumer.store_offsets(message)


if __name__ == "__main__":
    main()
