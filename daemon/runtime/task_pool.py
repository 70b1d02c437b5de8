"""Errands to the disk (look at a file, scan a folder), each at most once at a time, on threads that may hang.

A dead network share or an online-only file can block a call for ever. So the pool grows when all its threads are
slow, and one bad path holds up no other.
"""

import heapq
import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial

from .supervisor import Supervisor

SLOW_SECONDS = 0.25
MAX_THREADS = 32
IDLE_SECONDS = 30

Errand = tuple[Callable[..., None], *tuple[Hashable, ...]]
"""A function and its arguments. Equal errands are done once."""


class TaskPool:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._condition = threading.Condition()
        self._wanted: dict[Errand, tuple[int, float]] = {}  # the ticket of its live heap entry, and its urgency
        self._later: list[tuple[float, int, Errand]] = []
        self._due: list[tuple[float, int, Errand]] = []
        self._running: dict[Errand, float] = {}
        self._kinds: Counter[Callable[..., None]] = Counter()
        self._tickets = itertools.count()
        self._threads = 0

    def add(self, errand: Errand, urgency: float, delay: float = 0) -> None:
        """Do an errand after `delay`. If it is already listed, it is put off until then."""
        with self._condition:
            ticket = next(self._tickets)
            self._kinds[errand[0]] += errand not in self._wanted
            self._wanted[errand] = (ticket, urgency)
            heapq.heappush(self._later, (time.monotonic() + delay, ticket, errand))
            if self._later[0][1] == ticket:
                self._condition.notify()
            if not self._threads:
                self._add_thread()

    def is_behind(self) -> bool:
        """Whether other errands than the caller's are running or overdue."""
        with self._condition:
            return len(self._running) > 1 or bool(self._due)

    def count(self, function: Callable[..., None]) -> int:
        """How many errands of one kind wait."""
        with self._condition:
            return self._kinds[function]

    def __len__(self) -> int:
        with self._condition:
            return len(self._wanted) + len(self._running)

    def relieve(self) -> None:
        """Add a thread if errands wait while all are slow. Call this often."""
        with self._condition:
            slow = sum(time.monotonic() - start > SLOW_SECONDS for start in self._running.values())
            if self._wanted and slow == self._threads < MAX_THREADS and not self._supervisor.disk_full:
                self._add_thread()

    def wake_all(self) -> None:
        with self._condition:
            self._condition.notify_all()

    def _add_thread(self) -> None:
        self._threads += 1
        threading.Thread(target=self._work, name="errands", daemon=True).start()

    def _work(self) -> None:
        while errand := self._take():
            self._supervisor.guard(partial(self._supervisor.retry_while_disk_full, partial(*errand)))
            with self._condition:
                del self._running[errand]

    def _take(self) -> Errand | None:
        with self._condition:
            idle_since = time.monotonic()
            while not self._supervisor.stopping.is_set():
                now = time.monotonic()
                if errand := self._most_urgent(now):
                    self._running[errand] = now
                    return errand
                if now - idle_since > IDLE_SECONDS and self._threads - len(self._running) > 1:
                    break
                self._condition.wait(min(self._later[0][0] - now, IDLE_SECONDS) if self._later else IDLE_SECONDS)
            self._threads -= 1
            return None

    def _most_urgent(self, now: float) -> Errand | None:
        while self._later and self._later[0][0] <= now:
            _, ticket, errand = heapq.heappop(self._later)
            live, urgency = self._wanted.get(errand, (None, 0))
            if live == ticket:
                heapq.heappush(self._due, (-urgency, ticket, errand))
        while self._due:
            _, ticket, errand = heapq.heappop(self._due)
            if self._wanted.get(errand, (None,))[0] != ticket:
                continue
            if errand not in self._running:
                del self._wanted[errand]
                self._kinds[errand[0]] -= 1
                return errand
            heapq.heappush(self._later, (now + SLOW_SECONDS, ticket, errand))
        return None
