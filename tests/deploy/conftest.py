import subprocess
from contextlib import ExitStack

import pytest

from support.kafka_broker import LocalKafkaCluster
from support.worker_harness import WorkerHarness


@pytest.fixture(scope="session")
def kafka_cluster(tmp_path_factory):
    with LocalKafkaCluster(tmp_path_factory.mktemp("kafka")) as cluster:
        yield cluster


@pytest.fixture
def harness(kafka_cluster, tmp_path):
    with WorkerHarness(kafka_cluster.bootstrap_servers, tmp_path) as worker_harness:
        yield worker_harness


@pytest.fixture
def spawn_process():
    """A function that starts a process, which is killed when the test ends."""
    with ExitStack() as stack:

        def start_process(*command, **options):
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
            stack.callback(process.kill)
            return process

        yield start_process
