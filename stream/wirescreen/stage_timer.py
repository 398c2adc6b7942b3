"""Measures the duration of each pipeline stage."""

from collections.abc import Callable
from time import perf_counter

type StageObserver = Callable[[str, float], None]  # receives a stage's name, and its seconds for one batch


class StageTimer:
    """A context manager that reports its block's duration."""

    __slots__ = ("_observer", "_stage", "_start_time")

    def __init__(self, stage: str, observer: StageObserver) -> None:
        self._stage = stage
        self._observer = observer

    def __enter__(self) -> None:
        self._start_time = perf_counter()

    def __exit__(self, *exception_info: object) -> None:
        self._observer(self._stage, perf_counter() - self._start_time)
