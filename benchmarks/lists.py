"""The CPU time to open a list with a cold cache, to open it with a warm cache, and to decode its entries.

python -m benchmarks.lists ../shared/data/lists/ofac_sdn ../shared/data/lists/un
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

from wirescreen.config.settings import RefreshSettings
from wirescreen.watchlists.list_manager import ListManager


def measure_call[Value](function: Callable[[], Value]) -> tuple[Value, float]:
    """Return the value of `function()`, and its CPU time in milliseconds."""
    start_time = process_time()
    return function(), (process_time() - start_time) * 1000


def main(list_specs: list[str]) -> None:
    print(f"{'list':<16}{'entries':>10}{'first ms':>10}{'cached ms':>11}{'decode ms':>11}")
    for list_spec in list_specs:
        with tempfile.TemporaryDirectory() as cache_directory:
            open_list = partial(ListManager, [list_spec], RefreshSettings(), Path(cache_directory))
            _, cold_ms = measure_call(open_list)
            list_manager, warm_ms = measure_call(open_list)
            edition = list_manager.editions[0]
            _, decode_ms = measure_call(edition.read_entries)
            print(f"{edition.name:<16}{edition.entry_count:>10,}{cold_ms:>10.0f}{warm_ms:>11.0f}{decode_ms:>11.0f}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["sample"])
