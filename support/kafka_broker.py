"""Runs Apache Kafka on loopback, from its Maven artifacts. `python -m support.kafka_broker` runs it until Ctrl-C."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient

LOOPBACK_HOST = "127.0.0.1"
SILENT_CLIENT_PROPERTIES: dict[str, Any] = {"log_level": 0}
_POM_PATH = Path(__file__).with_name("pom.xml")
_CACHE_DIRECTORY = Path(__file__).resolve().parents[1] / ".kafka"
_FAST_START_JVM_OPTIONS = ("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
_CLUSTER_ID = "d2lyZXNjcmVlbi10ZXN0cw"
_NODE_START_TIMEOUT_SECONDS = 180


def find_free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((LOOPBACK_HOST, 0))) for _ in range(count)]
        return [bound_socket.getsockname()[1] for bound_socket in sockets]


def wait_until(condition, description, timeout_seconds=120):
    """Return the first truthy value of `condition()`. The timeout is long, as only a failing test reaches it."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out after {timeout_seconds} s waiting for {description}"
        time.sleep(0.1)
    return value


def resolve_classpath():
    """Return Kafka's Java classpath. Maven runs only if the cached classpath is missing or stale."""
    cache_path = _CACHE_DIRECTORY / "classpath"
    is_current = (
        cache_path.exists()
        and cache_path.stat().st_mtime >= _POM_PATH.stat().st_mtime
        and all(Path(jar_path).exists() for jar_path in cache_path.read_text().split(os.pathsep))
    )
    if not is_current:
        if not (shutil.which("java") and shutil.which("mvn")):
            raise RuntimeError("Apache Kafka requires Java 17 or later and Maven on the PATH")
        _CACHE_DIRECTORY.mkdir(exist_ok=True)
        command = ["mvn", "-q", "-B", "-f", str(_POM_PATH), "dependency:build-classpath"]
        subprocess.run([*command, f"-Dmdep.outputFile={cache_path}"], check=True, cwd=_CACHE_DIRECTORY)
        cache_path.touch()
    return cache_path.read_text()


class LocalKafkaCluster:
    """A KRaft cluster in which each node is both broker and controller. Use it as a context manager.

    `listeners` maps the names of additional listeners to their protocols; it is for a single broker.
    """

    def __init__(
        self, directory, broker_count=1, port=None, properties=None, listeners=None, jvm_options=_FAST_START_JVM_OPTIONS
    ):
        self.directory = Path(directory)
        self.node_ids = range(broker_count)
        self.processes = {}  # by node id
        listeners = {"CLIENT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT"} | (listeners or {})
        ports = iter(find_free_ports(broker_count * len(listeners)))
        # By node id, then by listener name.
        self.addresses = [{name: f"{LOOPBACK_HOST}:{next(ports)}" for name in listeners} for _ in self.node_ids]
        if port:
            self.addresses[0]["CLIENT"] = f"{LOOPBACK_HOST}:{port}"
        self.bootstrap_servers = ",".join(addresses["CLIENT"] for addresses in self.addresses)
        log_option = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
        self._java_command = ["java", *jvm_options, log_option, "-cp", resolve_classpath()]
        self.directory.mkdir(parents=True, exist_ok=True)
        for node_id in self.node_ids:
            node_properties = self._build_node_properties(node_id, listeners) | (properties or {})
            lines = [f"{name}={value}\n" for name, value in node_properties.items()]
            self._get_config_path(node_id).write_text("".join(lines))

    def __enter__(self):
        for node_id in self.node_ids:
            arguments = ["kafka.tools.StorageTool", "format", "-t", _CLUSTER_ID, "-c", self._get_config_path(node_id)]
            subprocess.run([*self._java_command, *arguments], check=True, stdout=subprocess.DEVNULL)
        try:
            self.start_nodes(*self.node_ids)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception_info):
        for node_id in list(self.processes):
            self.kill_node(node_id)

    def start_nodes(self, *node_ids):
        """Start `node_ids`, and wait until each of them lists every running node as a broker."""
        for node_id in node_ids:
            with self._get_log_path(node_id).open("a") as log_file:
                command = [*self._java_command, "kafka.Kafka", self._get_config_path(node_id)]
                self.processes[node_id] = subprocess.Popen(command, stdout=log_file, stderr=log_file)
        for node_id in node_ids:
            properties = {"bootstrap.servers": self.addresses[node_id]["CLIENT"], "reconnect.backoff.max.ms": 200}
            admin_client = AdminClient(properties | SILENT_CLIENT_PROPERTIES)
            wait_until(partial(self._is_serving, admin_client), f"broker {node_id}", _NODE_START_TIMEOUT_SECONDS)

    def kill_node(self, node_id, signal_number=signal.SIGKILL):
        process = self.processes.pop(node_id)
        process.send_signal(signal_number)
        process.wait()

    def _is_serving(self, admin_client):
        for node_id, process in self.processes.items():
            assert process.poll() is None, self._get_log_path(node_id).read_text()[-2000:]
        try:
            return set(admin_client.list_topics(timeout=1).brokers) >= set(self.processes)
        except KafkaException:
            return False

    def _get_config_path(self, node_id):
        return self.directory / f"{node_id}.properties"

    def _get_log_path(self, node_id):
        return self.directory / f"{node_id}.log"

    def _build_node_properties(self, node_id, listeners):
        node_count = len(self.node_ids)
        voters = [f"{voter_id}@{self.addresses[voter_id]['CONTROLLER']}" for voter_id in self.node_ids]
        return {
            "process.roles": "broker,controller",
            "node.id": node_id,
            "controller.quorum.voters": ",".join(voters),
            "controller.listener.names": "CONTROLLER",
            "inter.broker.listener.name": "CLIENT",
            "listeners": ",".join(f"{name}://{address}" for name, address in self.addresses[node_id].items()),
            "listener.security.protocol.map": ",".join(map(":".join, listeners.items())),
            "log.dirs": self.directory / f"data-{node_id}",
            "num.partitions": 3,
            "default.replication.factor": node_count,
            "min.insync.replicas": min(node_count, 2),
            "offsets.topic.replication.factor": node_count,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": node_count,
            "transaction.state.log.min.isr": min(node_count, 2),
            "transaction.state.log.num.partitions": 1,
            # Short timeouts, so that the cluster recovers from faults quickly.
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 4000,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "log.cleaner.backoff.ms": 500,
            "log.cleaner.dedupe.buffer.size": 16 << 20,
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
        }


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        tempfile.TemporaryDirectory() as directory,
        suppress(KeyboardInterrupt),
        LocalKafkaCluster(directory, port=9092) as cluster,
    ):
        print(f"Apache Kafka is on {cluster.bootstrap_servers}. Ctrl-C stops it and deletes its data.", flush=True)
        sys.exit(cluster.processes[0].wait())


if __name__ == "__main__":
    main()
