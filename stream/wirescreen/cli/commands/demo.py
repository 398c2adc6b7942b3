"""`wirescreen demo`: run the worker on an embedded broker with generated payments."""

import signal
import sys
from typing import Annotated

import typer

from wirescreen.cli import options

app = typer.Typer()


@app.command("demo")
def start_demo(
    payment_count: Annotated[
        int | None, typer.Option("--count", min=1, metavar="N", help="Stop after this many payments.")
    ] = None,
    payments_per_second: Annotated[int, typer.Option("--rate", min=1, metavar="N", help="Payments per second.")] = 1000,
    lists: options.ListsOption = None,
    http_address: options.HttpOption = None,
    rules: options.RulesOption = None,
    config_path: options.ConfigOption = None,
) -> None:
    """Run the worker on an embedded broker with generated payments, by default against the `sample` list."""
    import msgspec

    from wirescreen.config.settings_loader import load_settings
    from wirescreen.demo.runner import SHUTDOWN_SIGNALS, run_demo

    for signal_number in SHUTDOWN_SIGNALS:
        signal.signal(signal_number, signal.default_int_handler)  # KeyboardInterrupt also stops the worker process
    settings = load_settings(config_path, lists=lists, http=http_address, rules=rules)
    settings = msgspec.structs.replace(settings, lists=settings.lists or ("sample",))
    if not run_demo(settings, payment_count, payments_per_second):
        sys.exit("wirescreen: the number of results and dead letters differs from the number of payments sent")
