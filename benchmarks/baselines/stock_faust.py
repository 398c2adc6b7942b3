"""A stock Faust agent that only copies events. Arguments: BROKERS TOPIC."""

import sys
from collections.abc import Callable
from typing import Any

import faust

type EventBatch = list[dict[str, Any]]

_MAX_BATCH_EVENTS = 256
_BATCH_TIMEOUT_SECONDS = 0.1


def run_faust_agent(brokers: str, topic: str, enrich_events: Callable[[EventBatch], EventBatch] | None = None) -> None:
    """Copy `topic` to `{topic}.enriched`. If `enrich_events` is given, it transforms the events in batches."""
    app = faust.App(f"{topic}-baseline", broker=f"kafka://{brokers}", web_enabled=False, topic_disable_leader=True)
    input_topic, output_topic = app.topic(topic), app.topic(f"{topic}.enriched")

    @app.agent(input_topic)
    async def copy_events(stream: Any) -> None:
        if enrich_events is None:
            async for event in stream:
                await output_topic.send(value=event)
        else:
            async for events in stream.take(_MAX_BATCH_EVENTS, within=_BATCH_TIMEOUT_SECONDS):
                for event in enrich_events(events):
                    await output_topic.send(value=event)

    app.finalize()
    faust.Worker(app, loglevel="error", redirect_stdouts=False).execute_from_commandline()


if __name__ == "__main__":
    run_faust_agent(*sys.argv[1:3])
