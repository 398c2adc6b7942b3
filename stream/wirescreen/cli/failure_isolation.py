"""Screens a batch so that a record that fails does not prevent the results of the others."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from wirescreen.errors import Rejected
from wirescreen.events import Record


def screen_isolating_failures[T](
    screen: Callable[[list[Record]], Sequence[T]],
    records: list[Record],
    on_rejected: Callable[[Record, Rejected], None],
) -> tuple[list[int], list[T]]:
    """Return the indexes of the screened `records`, and their results. A failed batch is retried by record."""
    if len(records) > 1:
        with suppress(Exception):
            return list(range(len(records))), list(screen(records))
    screened_indexes: list[int] = []
    results: list[T] = []
    for index, record in enumerate(records):
        try:
            results += screen([record])
            screened_indexes.append(index)
        except Rejected as error:
            on_rejected(record, error)
        except Exception as error:
            on_rejected(record, Rejected("internal-error", f"{type(error).__name__} while screening; please report it"))
    return screened_indexes, results
