"""Give back the memory that a burst of work has left behind."""

import ctypes
from collections.abc import Callable
from functools import cache

from ..state.index.reranking import reranker_of
from ..state.stores import Stores

IDLE_SECONDS = 45


def give_back(stores: Stores) -> None:
    reranker_of(stores).let_go(IDLE_SECONDS)
    if trim := _malloc_trim():
        trim(0)


@cache
def _malloc_trim() -> Callable[[int], int] | None:
    """Only glibc has it. Without it, glibc keeps every free page that lies below one in use, in each thread's arena."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim.argtypes = [ctypes.c_size_t]
    return trim
