"""The limits on requests to services and for PDFs: how often they are made, and how long each may take."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from ...core.http import HttpClient
from ..common.thread_pool import POLL_SECONDS

MAX_ATTEMPTS = 3
MAX_WAIT_SECONDS = 10
"""For a server that says "later". After a longer one the phase is retried, or the server is given up."""
MAX_PASSING_SECONDS = 120
UNSTATED_WAIT_SECONDS = 5
TOTAL_TIMEOUTS = 4
"""A whole reply may take this many times as long as a silence."""


def http_client(timeout_seconds: float, max_mb: float, check: Callable[[], None]) -> HttpClient:
    return HttpClient(timeout_seconds, TOTAL_TIMEOUTS * timeout_seconds, max_mb, check)


def demanded_wait(response: httpx.Response, is_arxiv: bool) -> float | None:
    """None unless the reply says "later": by 429, by 503 with `Retry-After`, or by arXiv's 406."""
    status, stated = response.status_code, response.headers.get("retry-after", "")
    if not (status == 429 or (status == 503 and stated) or (status == 406 and is_arxiv)):
        return None
    try:
        if stated[:1].isdigit():
            return float(stated)
        return max(parsedate_to_datetime(stated).timestamp() - datetime.now(UTC).timestamp(), 0)
    except (ValueError, OverflowError):
        return UNSTATED_WAIT_SECONDS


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
