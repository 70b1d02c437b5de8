"""Measures of time: how long a task has run, and how long the backlog will take."""

import time
from collections import deque
from collections.abc import Callable


class Stopwatch:
    """Counts only time in which this process ran, so that a laptop's sleep counts towards no limit."""

    MAX_STEP_SECONDS = 2

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._last, self._seconds = clock, clock(), 0.0

    def read(self) -> float:
        """Call this at least every second or so."""
        now = self._clock()
        self._seconds += min(now - self._last, self.MAX_STEP_SECONDS)
        self._last = now
        return self._seconds


class Throughput:
    def __init__(self) -> None:
        self.files = self.chunks = 0
        self._samples = deque([(time.monotonic(), 0, 0)], maxlen=60)

    def sample(self) -> None:
        latest = time.monotonic(), self.files, self.chunks
        if self._samples[-1][1:] == latest[1:]:  # idle time says nothing of the throughput
            self._samples = deque([latest], self._samples.maxlen)  # never empty, since other threads read it
        else:
            self._samples.append(latest)

    def seconds_for(self, files: int, chunks: float) -> int | None:
        """None until there is something to go by."""
        then, files_then, chunks_then = self._samples[0]
        elapsed = time.monotonic() - then
        if chunks and self.chunks > chunks_then:
            return round(chunks * elapsed / (self.chunks - chunks_then))
        return round(files * elapsed / (self.files - files_then)) if self.files > files_then else None
