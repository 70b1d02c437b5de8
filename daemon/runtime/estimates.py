"""Measures of time: how long a task has run, and how long is left."""

import time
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


class Countdown:
    """A time left that runs down evenly, from estimates that scatter."""

    SMOOTHING = 0.1
    """The share of the time left over which it follows an estimate."""
    MAX_ERROR = 2
    """An estimate that is off by this factor is news, such as another folder, and is taken at once."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._at = clock, clock()
        self.seconds: float | None = None

    def follow(self, estimate: float | None) -> None:
        elapsed, self._at = self._clock() - self._at, self._clock()
        expected = (self.seconds or 0) - elapsed
        if estimate is None or not estimate / self.MAX_ERROR < expected < estimate * self.MAX_ERROR:
            self.seconds = estimate
        else:
            self.seconds = expected + (estimate - expected) * elapsed / (elapsed + self.SMOOTHING * estimate)
