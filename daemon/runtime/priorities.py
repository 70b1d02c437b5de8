"""How many cores the daemon uses, and what goes first on each."""

import contextlib
import math
import os
import sys
import time
from collections.abc import Callable

from ...config.settings import Settings
from .costs import Costs

FRESH_SECONDS = 60
TOGETHER_SECONDS = 0.5
"""Files that arrived within this time of each other belong to one drop."""
OLDER_SHARE = 0.2
"""Of the time and the reads, while drops keep coming."""
MIN_OWED_SECONDS = 0.5
"""Older files get their share only past this, so that a drop of a few files goes first as a whole."""
MAX_OWED_SECONDS = 5
NICENESS = 10
"""As the service has."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_battery() -> bool:
    import psutil

    try:
        battery = psutil.sensors_battery()
    except (OSError, ValueError):
        return False
    return battery is not None and battery.power_plugged is False


def allowed_cores(settings: Settings) -> int:
    if settings.workers.one_core_on_battery and on_battery():
        return 1
    return min(settings.workers.count or all_cores(), all_cores())


def lower_priority() -> None:
    """Let other programs go first, for the processor and the disk. Only root could take this back."""
    import psutil

    daemon = psutil.Process()
    for process in (daemon, *daemon.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            # On Linux, each thread has a priority of its own, which it passes on to what it starts.
            for member in [thread.id for thread in process.threads()] if sys.platform == "linux" else [process.pid]:
                with contextlib.suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, member, max(os.getpriority(os.PRIO_PROCESS, member), NICENESS))


class Backlog:
    """Reading a backlog goes before embedding it, since that is far quicker and makes all of it searchable.

    The two threads of a slot share a core. A file's urgency is the time at which it was dropped or saved.
    Drops that keep coming leave older files `OLDER_SHARE`.
    """

    def __init__(self) -> None:
        self.on_release: Callable[[], None] = lambda: None
        """Called when files that were held back may go on."""
        self._reading: set[int] = set()
        self._latest = self._newest = -math.inf
        self.waiting_since = math.inf
        """When the file was stored that has waited longest for its vectors."""
        self.costs = Costs()
        self._owed = 0.0
        self._fresh_in_a_row = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._reading) or self.waiting_since < math.inf

    @property
    def owes_vectors(self) -> bool:
        """Whether the file that has waited longest is to be embedded next, whatever else there is to do."""
        return self._owed > MIN_OWED_SECONDS

    def worked(self, urgency: float, seconds: float) -> None:
        """Note time spent on reading or embedding a file. It counts if that file came after one that still waits."""
        if urgency > self.waiting_since:
            self._owed = min(self._owed + seconds * OLDER_SHARE / (1 - OLDER_SHARE), MAX_OWED_SECONDS)
            if self.owes_vectors:
                self.on_release()

    def embedded(self, slot: int, passages: int, seconds: float) -> None:
        """Beside a reading thread, it had half of its slot."""
        self.costs.embedding.add(seconds / 2 if slot in self._reading else seconds, passages)

    def take_sample(self, seconds: float) -> None:
        """Have a little embedded though reading goes on, so that it is known how long the rest will take."""
        self._owed = max(self._owed, MIN_OWED_SECONDS + seconds)
        self.on_release()

    def served(self, seconds: float) -> None:
        """Note time spent on embedding the file that has waited longest."""
        self._owed = max(self._owed - seconds, 0) if self.waiting_since < math.inf else 0

    def owed_read(self) -> float | None:
        """The urgency below which the next file should be looked for first, if it is an older one's turn."""
        if (self._fresh_in_a_row + 1) * OLDER_SHARE < 1:
            return None
        self._fresh_in_a_row = 0
        return time.time() - FRESH_SECONDS

    def reading(self, slot: int, urgency: float) -> None:
        self._fresh_in_a_row = self._fresh_in_a_row + 1 if urgency > time.time() - FRESH_SECONDS else 0
        same_drop = abs(urgency - self._latest) <= TOGETHER_SECONDS
        self._latest, self._newest = urgency, max(urgency, self._newest) if same_drop else urgency
        self._reading.add(slot)
        if not same_drop:  # the last drop need wait no longer
            self.on_release()

    def resting(self, slot: int) -> None:
        if slot in self._reading:
            self._reading.discard(slot)
            self.on_release()

    def holds_back(self, slot: int, urgency: float) -> bool:
        """Whether a stored file should wait for its vectors. A fresh drop waits only for the rest of that drop."""
        return slot in self._reading and urgency <= max(self._newest, time.time() - FRESH_SECONDS)
