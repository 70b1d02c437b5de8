"""The limits on requests to services and for PDFs: how often they are made, and how long each may take."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...core.http import HttpClient
from ..common.thread_pool import POLL_SECONDS

TOTAL_TIMEOUTS = 4
"""A whole reply may take this many times as long as a silence."""


def http_client(timeout_seconds: float, max_mb: float, check: Callable[[], None]) -> HttpClient:
    return HttpClient(timeout_seconds, TOTAL_TIMEOUTS * timeout_seconds, max_mb, check)


class RateLimiter:
    """One turn at a time, with a gap after each. All waiting for a service or a host is done here."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at = 0.0

    def seconds_left(self) -> float:
        return self._free_at - time.monotonic()

    def hold(self, seconds: float) -> None:
        """Begin no turn for at least so long."""
        self._free_at = max(self._free_at, time.monotonic() + seconds)

    @contextmanager
    def turn(self, gap_seconds: float, check: Callable[[], None]) -> Iterator[None]:
        """`check` is called while waiting, and may raise to give up."""
        while not self._lock.acquire(timeout=POLL_SECONDS):
            check()
        try:
            while (left := self.seconds_left()) > 0:
                check()
                time.sleep(min(left, POLL_SECONDS))
            yield
        finally:
            self.hold(gap_seconds)
            self._lock.release()
