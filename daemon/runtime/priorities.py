"""How many cores the daemon uses, and what goes first on each."""

import math
import os
import time
from collections.abc import Callable

from ...config.settings import Settings

FRESH_SECONDS = 60
TOGETHER_SECONDS = 0.5
"""Files that arrived within this time of each other belong to one drop."""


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


class Backlog:
    """Reading a backlog goes before embedding it, since that is far quicker and makes all of it searchable.

    The two threads of a slot share a core. A file's urgency is the time at which it was dropped or saved.
    """

    def __init__(self) -> None:
        self.on_release: Callable[[], None] = lambda: None
        """Called when files that were held back may go on."""
        self._reading: set[int] = set()
        self._latest = self._newest = -math.inf

    def reading(self, slot: int, urgency: float) -> None:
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
