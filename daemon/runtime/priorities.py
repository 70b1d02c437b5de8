"""Reading a backlog goes before embedding it, since that is far quicker and makes all of it searchable."""

import math
import time

FRESH_SECONDS = 60
TOGETHER_SECONDS = 0.5
"""Files that arrived within this time of each other belong to one drop."""


class Backlog:
    """Lane n and embedding seat n share a core. A file's urgency is the time at which it was dropped or saved."""

    def __init__(self) -> None:
        self._reading: set[int] = set()
        self._latest = self._newest = -math.inf

    def reading(self, lane: int, urgency: float) -> bool:
        """Returns whether the lane has gone on to another drop, so that the last one may wait no longer."""
        same_drop = abs(urgency - self._latest) <= TOGETHER_SECONDS
        self._latest, self._newest = urgency, max(urgency, self._newest) if same_drop else urgency
        self._reading.add(lane)
        return not same_drop

    def resting(self, lane: int) -> bool:
        """Returns whether the lane was reading."""
        was_reading = lane in self._reading
        self._reading.discard(lane)
        return was_reading

    def holds_back(self, seat: int, urgency: float) -> bool:
        """Whether a stored file should wait for its vectors. A fresh drop waits only for the rest of that drop."""
        return seat in self._reading and urgency <= max(self._newest, time.time() - FRESH_SECONDS)
