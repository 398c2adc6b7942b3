"""Limits the memory that glibc's allocator retains after rebalances and outages. A no-op on other C libraries."""

import ctypes
import platform

_M_ARENA_MAX = -8  # the `mallopt` parameter, from malloc.h
_MAX_ARENA_COUNT = 2


def limit_malloc_arenas() -> None:
    """Make threads share arenas. Each new Kafka client starts threads, and each would otherwise get a new arena."""
    _call_glibc("mallopt", _M_ARENA_MAX, _MAX_ARENA_COUNT)


def trim_heap() -> None:
    """Return freed memory to the operating system."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(function_name: str, *arguments: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        getattr(ctypes.CDLL(None), function_name)(*arguments)
