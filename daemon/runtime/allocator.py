"""Make glibc's allocator give memory back. With another C library, this does nothing."""

import ctypes
import os
import threading
from collections.abc import Callable
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
MAX_POOLED_BYTES = 16 << 20
"""A larger block is mapped by itself, and so goes back as soon as it is freed."""
MAX_SPARE_BYTES = 2 * MAX_POOLED_BYTES
"""At the end of an arena during work. With less, the model's buffers would be faulted in for each passage."""


def share_arenas(cores: int) -> None:
    """Call this before threads start, or each would get an arena.

    With fewer arenas than this, the model's threads would swap buffers between their cores, and run 5% slower.
    """
    if mallopt := _mallopt():
        mallopt(_M_MMAP_THRESHOLD, MAX_POOLED_BYTES)
        mallopt(_M_TRIM_THRESHOLD, MAX_SPARE_BYTES)
        if "MALLOC_ARENA_MAX" not in os.environ:
            mallopt(_M_ARENA_MAX, cores + 1)


def trim() -> None:
    """Without this, every free page that lies below one in use is kept."""
    if malloc_trim := _function("malloc_trim"):
        malloc_trim(ctypes.c_size_t(0))


def shrink_arenas(cores: int) -> None:
    """`trim` leaves the arenas' free ends. Freeing a block shrinks its arena, and new threads take them in turns."""
    if mallopt := _mallopt():
        mallopt(_M_TRIM_THRESHOLD, 0)
        for _ in range(cores + 1):
            thread = threading.Thread(target=lambda: len(bytearray(1 << 17)), daemon=True)
            thread.start()
            thread.join()
        mallopt(_M_TRIM_THRESHOLD, MAX_SPARE_BYTES)


def _mallopt() -> Callable[..., int] | None:
    return _function("malloc_trim") and _function("mallopt")


@cache
def _function(name: str) -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), name, None)
