"""The worker's activity router and changelog, connected without a broker."""

from pathlib import Path
from types import SimpleNamespace

from support.fake_kafka import FAKE_HASH_KEY, FakeKafkaCluster
from tests.rules.factories import VERSIONS, build_transfer
from wirescreen.config.settings import Settings, WorkerSettings
from wirescreen.rules.behaviour.changelog import BehaviourChangelog
from wirescreen.rules.behaviour.state_records import ActivityBatch, decode_state_record
from wirescreen.rules.behaviour.watermark import WatermarkTracker
from wirescreen.worker.behaviour_handler import ActivityRouter

SAMPLES_DIRECTORY = Path(__file__).parents[1] / "samples"
ARRIVAL_TIME_MS = 1_790_000_000_000  # later than every payment time in these tests, except the far-future ones


class InMemoryStatePartition:
    """One state partition, which receives activities from `input_partition_count` input partitions."""

    def __init__(self, rules, input_partition_count=1):
        self.rules, self.changelog_records, self.alerts = rules, [], []
        cluster = FakeKafkaCluster(Settings(worker=WorkerSettings(state_partitions=1)), input_partition_count)
        screener = SimpleNamespace(policy=SimpleNamespace(current=self))
        self.activity_router = ActivityRouter(screener, cluster)
        self.restore_from_log()

    @property
    def compacted_pages(self):
        return {key: value for key, value in dict(self.changelog_records).items() if value is not None}

    def restore_from_log(self, compacted=True):
        self.changelog, self.watermark = BehaviourChangelog(FAKE_HASH_KEY), WatermarkTracker()
        for record in self.compacted_pages.items() if compacted else self.changelog_records:
            self.changelog.restore_record(*record)
        self.changelog.finish_restore()

    def send_batch(self, payments, partition=0):
        self.apply_outputs(self.build_outputs(payments, partition))

    def build_outputs(self, payments, partition=0):
        for record, _ in payments:
            record.source.partition = partition
        return self.activity_router.build_outputs(*zip(*payments, strict=True), [ARRIVAL_TIME_MS] * len(payments))

    def apply_outputs(self, outputs):
        for output in outputs:
            activity_batch, detector = decode_state_record(output.value, ActivityBatch), self.changelog.detector
            self.alerts += self.changelog.add_batch(activity_batch, self.rules.behaviour, VERSIONS)
            detector.watermark = self.watermark.update(
                activity_batch.progress_ms, activity_batch.input_partition_count, 0
            )
        self.changelog_records += self.changelog.flush_changes()

    def send_background_traffic(self, hours, partition=0):
        for hour in hours:
            self.send_batch(
                [build_transfer(f"{hour}-{index}", hour, 10, f"{partition}-{hour}-{index}") for index in range(50)],
                partition,
            )
