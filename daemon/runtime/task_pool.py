"""Run tasks by priority, after a delay if asked, and never two equal ones at once.

One task runs at a time. But a dead network share or an online-only file can block a call for ever, and a literature
run takes minutes. So once all running tasks are slow, a spare thread starts the next one beside them.
"""

import heapq
import itertools
import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial

from .supervisor import Supervisor

SLOW_SECONDS = 0.25
MAX_SPARE_THREADS = 2

Task = tuple[Callable[..., object], *tuple[Hashable, ...]]
"""A function and its arguments."""
_Entry = tuple[float, int, Task]
"""A task in a heap, with its place there and its ticket. Only the entry with a task's latest ticket counts."""


class TaskPool:
    def __init__(self, supervisor: Supervisor, name: str, max_threads: float = math.inf) -> None:
        self.supervisor, self._name, self._max_threads = supervisor, name, max_threads
        self._condition = threading.Condition()
        self._waiting: dict[Task, tuple[int, float]] = {}  # its ticket and its priority
        self._delayed: list[_Entry] = []
        self._due: list[_Entry] = []
        self._running: dict[Task, float] = {}  # since when
        self._reruns: dict[Task, _Entry] = {}  # fell due while an equal one was running
        self._counts: Counter[Callable[..., object]] = Counter()
        self._tickets = itertools.count()
        self._threads = 0
        self._wakes_at = math.inf  # when a spare thread next looks for work by itself

    def add(self, task: Task, priority: float = 0, delay: float = 0, postpone: bool = True) -> None:
        """If an equal task is waiting, it is put off until `delay` from now or, without `postpone`, left as it is."""
        with self._condition:
            if task not in self._waiting:
                self._counts[task[0]] += 1
            elif not postpone:
                return
            self._waiting[task] = (ticket := next(self._tickets), priority)
            heapq.heappush(self._delayed, (time.monotonic() + delay, ticket, task))
            self._alert_a_spare_thread()

    def is_behind(self) -> bool:
        """Whether other tasks than the caller's are running or overdue."""
        with self._condition:
            return len(self._running) > 1 or bool(self._due)

    def waiting(self, function: Callable[..., object]) -> int:
        with self._condition:
            return self._counts[function]

    def has(self, function: Callable[..., object]) -> bool:
        """Whether a task of this function is waiting or running."""
        with self._condition:
            return bool(self._counts[function]) or any(task[0] == function for task in self._running)

    def __len__(self) -> int:
        with self._condition:
            return len(self._waiting) + len(self._running)

    def _work(self) -> None:
        task = None
        while task := self._take(finished=task):
            self.supervisor.guard(partial(self.supervisor.retry_while_disk_full, partial(*task)))

    def _take(self, finished: Task | None) -> Task | None:
        with self._condition:
            if finished:
                del self._running[finished]
                if entry := self._reruns.pop(finished, None):
                    heapq.heappush(self._due, entry)
            while not self.supervisor.stopping.is_set():
                now, start = time.monotonic(), self._next_start()
                if start <= now:
                    if task := self._most_urgent(now):
                        self._running[task] = now
                        self._alert_a_spare_thread()
                        return task
                elif self._threads - len(self._running) > MAX_SPARE_THREADS:
                    self._alert_a_spare_thread()
                    break
                else:
                    self._wakes_at = start
                    self._condition.wait(None if start == math.inf else start - now)
                    self._wakes_at = math.inf
            self._threads -= 1
            return None

    def _next_start(self) -> float:
        """The moment from which a task is due, and all that run are slow."""
        due_at = -math.inf if self._due else self._delayed[0][0] if self._delayed else math.inf
        return max(due_at, max(self._running.values(), default=-math.inf) + SLOW_SECONDS)

    def _alert_a_spare_thread(self) -> None:
        """Unless one wakes in time by itself: in a burst, waking it for every task would cost more than the task."""
        if self._next_start() >= self._wakes_at or self.supervisor.stopping.is_set():
            return
        if len(self._running) == self._threads < self._max_threads:
            self._threads += 1
            threading.Thread(target=self._work, name=self._name, daemon=True).start()
        self._condition.notify()

    def _most_urgent(self, now: float) -> Task | None:
        while self._delayed and self._delayed[0][0] <= now:
            _, ticket, task = heapq.heappop(self._delayed)
            latest, priority = self._waiting.get(task, (None, 0))
            if latest == ticket:
                heapq.heappush(self._due, (-priority, ticket, task))
        while self._due:
            _, ticket, task = entry = heapq.heappop(self._due)
            if self._waiting.get(task, (None,))[0] != ticket:
                continue
            if task not in self._running:
                del self._waiting[task]
                self._counts[task[0]] -= 1
                return task
            self._reruns[task] = entry
        return None


class Throttled:
    """Work that may be asked for at any rate. After each run it rests, for a time that depends on what the run cost."""

    def __init__(self, pool: TaskPool, work: Callable[[], object], rest: Callable[[float], float]) -> None:
        self._pool, self._work, self._rest = pool, work, rest
        self._rests_until = 0.0

    def request(self, delay: float = 0) -> None:
        self._pool.add((self._run,), delay=max(delay, self._rests_until - time.monotonic()), postpone=False)

    def is_due(self) -> bool:
        """Whether it is waiting or running."""
        return self._pool.has(self._run)

    def _run(self) -> None:
        if time.monotonic() < self._rests_until:  # it was asked for during its last run
            return self.request()
        started = time.thread_time()
        try:
            with self._pool.supervisor.monitoring(self._work.__name__):
                self._work()
        finally:
            self._rests_until = time.monotonic() + self._rest(time.thread_time() - started)
        return None
