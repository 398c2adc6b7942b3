"""`wirescreen reconcile`: verify that each input record has exactly one outcome."""

import json
from typing import Annotated

import typer

from wirescreen.cli import options

app = typer.Typer()


@app.command("reconcile")
def run_reconciliation(
    brokers: options.BrokersOption = None,
    topic: options.TopicOption = None,
    group: options.GroupOption = None,
    range_start: options.RangeStartOption = None,
    range_end: options.RangeEndOption = None,
    partitions: options.PartitionsOption = None,
    outputs_start: Annotated[
        str | None,
        typer.Option("--outputs-from", metavar="TIME", help="Skip outputs written before this time, to run faster."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line per discrepancy.")] = False,
    config_path: options.ConfigOption = None,
) -> None:
    """Verify that every payment in a range of the input topic has exactly one outcome. The exit status is 1 if not."""
    from wirescreen.config.settings_loader import load_settings
    from wirescreen.kafka.admin import connect_cluster
    from wirescreen.kafka.range_reader import TopicRange
    from wirescreen.worker.reconciliation import Reconciliation

    input_range = TopicRange.parse(range_start, range_end, partitions)
    output_range = TopicRange.parse(outputs_start, None)
    settings = load_settings(config_path, brokers=brokers, topic=topic, group=group)
    reconciliation = Reconciliation(connect_cluster(settings), input_range, output_range)
    discrepancy_count = 0
    for discrepancy in reconciliation.find_discrepancies():
        discrepancy_count += 1
        if as_json:
            typer.echo(json.dumps(discrepancy._asdict()))
        else:
            location = f"partition {discrepancy.partition}, offset {discrepancy.offset}"
            id_suffix = f" {json.dumps(discrepancy.payment_ids)}" if discrepancy.payment_ids else ""
            typer.echo(f"{location}: {discrepancy.problem}{id_suffix}")
    for partition, offsets in reconciliation.deleted_offsets.items():
        typer.echo(
            f"partition {partition}: offsets {offsets[0]} to {offsets[-1]} are deleted, so not checked", err=True
        )
    typer.echo(
        f"{reconciliation.record_count:,} records: {reconciliation.result_count:,} results, "
        f"{reconciliation.dead_letter_count:,} dead letters, {discrepancy_count:,} discrepancies",
        err=as_json,
    )
    raise typer.Exit(1 if discrepancy_count or reconciliation.deleted_offsets else 0)
