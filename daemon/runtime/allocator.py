"""Make glibc's allocator give memory back. With another C library, this does nothing."""

import ctypes
import os
from collections.abc import Callable
from functools import cache

_M_ARENA_MAX = -8


def share_arenas(cores: int) -> None:
    """Call this before threads start. Each would get an arena, and only the first arena's end can be trimmed.

    With fewer arenas than this, the model's threads would swap buffers between their cores, and run 5% slower.
    """
    if _function("malloc_trim") and (mallopt := _function("mallopt")) and "MALLOC_ARENA_MAX" not in os.environ:
        mallopt(_M_ARENA_MAX, cores + 1)


def trim() -> None:
    """Without this, every free page that lies below one in use is kept."""
    if malloc_trim := _function("malloc_trim"):
        malloc_trim(ctypes.c_size_t(0))


@cache
def _function(name: str) -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), name, None)
