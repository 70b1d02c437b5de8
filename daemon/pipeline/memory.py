"""Give back the memory that a burst of work has left behind."""

import gc
import time

from ...state.stores import Stores
from ..runtime import allocator

IDLE_SECONDS = 45
BUSY_SECONDS = 0.1
"""Processor time between two looks, above which the daemon has been at work."""


class Memory:
    def __init__(self, stores: Stores) -> None:
        self._stores, self._spent, self._has_garbage = stores, 0.0, False

    def give_back(self) -> None:
        self._stores.reranker.release_idle(IDLE_SECONDS)
        self._stores.release_idle(IDLE_SECONDS)
        is_busy = time.process_time() - self._spent > BUSY_SECONDS
        if not is_busy:
            self._stores.database.release_idle()
        # An idle Python never gets round to a full collection. That holds up all threads for a moment, so it is
        # done once, after the work.
        if self._has_garbage and not is_busy:
            gc.collect()
        allocator.trim()
        self._spent, self._has_garbage = time.process_time(), is_busy
