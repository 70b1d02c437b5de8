"""Admit queries in the order of their coming, a few at a time.

Threads share the cores and the interpreter evenly, so sixteen searches at once would leave indexing next to nothing,
and would end no sooner than they do in a row.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .priorities import all_cores

MAX_WAIT_SECONDS = 2
"""For the first in line. Those that run may be waiting for a download or a language model, and using no core."""


class Admission:
    """While there is a backlog, queries get half the cores, and at least one."""

    def __init__(self, has_backlog: Callable[[], bool]) -> None:
        self._has_backlog = has_backlog
        self._changed = threading.Condition()
        self._line: deque[threading.Event] = deque()
        self._running: set[threading.Event] = set()

    @contextmanager
    def turn(self) -> Iterator[None]:
        is_first = threading.Event()
        with self._changed:
            self._line.append(is_first)
            self._line[0].set()
        is_first.wait()
        with self._changed:
            if not self._changed.wait_for(self._has_room, MAX_WAIT_SECONDS):
                self._running.clear()
            self._running.add(self._line.popleft())
            if self._line:
                self._line[0].set()
        try:
            yield
        finally:
            with self._changed:
                self._running.discard(is_first)
                self._changed.notify()

    def _has_room(self) -> bool:
        return len(self._running) < max(all_cores() // 2 if self._has_backlog() else all_cores(), 1)
