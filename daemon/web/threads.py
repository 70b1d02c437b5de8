"""The threads on which requests are worked. They end once it is quiet, since each holds a database connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
MAX_THREADS = 16
IDLE_SECONDS = 5


class Threads:
    """Only for use from the event loop."""

    def __init__(self) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._ending: asyncio.TimerHandle | None = None
        self._in_hand = 0

    async def run(self, work: Callable[[], T]) -> T:
        """If it is cancelled, as by a stop, the work is not waited for."""
        loop = asyncio.get_running_loop()
        if self._ending:
            self._ending.cancel()
        self._pool = self._pool or ThreadPoolExecutor(MAX_THREADS, "request")
        self._in_hand += 1
        try:
            return await loop.run_in_executor(self._pool, work)
        finally:
            self._in_hand -= 1
            if not self._in_hand:
                self._ending = loop.call_later(IDLE_SECONDS, self._end)

    def _end(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(wait=False)
