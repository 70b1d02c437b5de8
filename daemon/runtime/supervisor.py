"""What lets the daemon's threads work: not stopping, not paused, room on the disk, and a core to spare."""

import math
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from ...config.errors import DropdeskError, ErrorType, Stopping
from ...config.logs import log
from ...config.settings import Settings
from ...state.db.atomic_files import is_write_refusal
from ...state.db.database import is_damage
from .priorities import Backlog

T = TypeVar("T")
DISK_RETRY_SECONDS = 1
STUCK_SECONDS = 900
DISK_MESSAGE = "The disk is full or refuses writes. Work is paused, and resumes by itself once there is room."
MOVED_MESSAGE = (
    "The desk or its state folder was moved or deleted, so dropdesk has stopped.",
    "Start it again where the desk is now. A moved desk has lost nothing.",
)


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


class Supervisor:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.fatal: BaseException | None = None
        """What made the daemon stop by itself."""
        self.faults = 0
        """How many steps have failed."""
        self.desk_is_present: Callable[[], bool] = lambda: True
        self.paused = False
        self.cores = 1
        self.backlog = Backlog()
        self._refused = 0
        self._beats: dict[str, float] = {}
        self._lock = threading.Lock()

    @property
    def disk_full(self) -> bool:
        return self._refused > 0

    def admits(self, seat: int) -> bool:
        """Whether the thread with this number, from 0, may take up new work."""
        return not self.paused and not self.disk_full and seat < self.cores

    def stuck_threads(self) -> list[str]:
        """Those of `start_thread` that have ended, or have not passed `check` for a long time."""
        return [name for name, beat in list(self._beats.items()) if time.monotonic() - beat > STUCK_SECONDS]

    def check(self) -> None:
        if (name := threading.current_thread().name) in self._beats:
            self._beats[name] = time.monotonic()
        if self.stopping.is_set():
            raise Stopping

    def sleep(self, seconds: float) -> None:
        self.stopping.wait(seconds)
        self.check()

    def abort(self, error: BaseException) -> None:
        self.fatal = self.fatal or error
        self.stopping.set()

    def retry_while_disk_full(self, step: Callable[[], T]) -> T:
        """Do a step that is safe to repeat, waiting for as long as the disk refuses it."""
        waiting = False
        try:
            while True:
                self.check()
                if not self.desk_is_present():  # or its files would count as deleted, and its outputs be made again
                    self.abort(DropdeskError(*MOVED_MESSAGE, error_type=ErrorType.MOVED))
                    raise Stopping
                try:
                    return step()
                except (OSError, sqlite3.Error) as error:
                    if not is_write_refusal(error):
                        raise
                    if not waiting:
                        waiting = True
                        self._count_refusal(1)
                self.sleep(DISK_RETRY_SECONDS)
        finally:
            if waiting:
                self._count_refusal(-1)

    def guard(self, step: Callable[[], object]) -> bool:
        """Run one step of a thread's loop. Returns False once the thread should end."""
        try:
            step()
        except Stopping:
            return False
        except Exception as error:
            if is_damage(error):
                self.abort(error)
            elif not self.stopping.is_set():
                self.faults += 1
                known = isinstance(error, DropdeskError)
                log.error("step_failed", message=str(error) if known else type(error).__name__, exc_info=not known)
                self.stopping.wait(1)  # or a lasting fault would spin
        return not self.stopping.is_set()

    def start_thread(self, name: str, step: Callable[[], object], finally_: Callable[[], None] = lambda: None) -> None:
        """Repeat a step until the daemon stops. The thread cannot hold up an exit, whatever it hangs on."""

        def loop() -> None:
            try:
                while self.guard(step):
                    self._beats[name] = time.monotonic()
            finally:
                self._beats[name] = -math.inf
                finally_()

        self._beats[name] = time.monotonic()
        threading.Thread(target=loop, name=name, daemon=True).start()

    def _count_refusal(self, change: int) -> None:
        with self._lock:
            self._refused += change
            if (change, self._refused) == (1, 1):
                log.error("disk_full", message=DISK_MESSAGE)
            elif not self._refused and not self.stopping.is_set():
                log.info("disk_has_room", message="Work resumes.")


class Bell:
    """Wakes waiting threads. A ring between `listen` and `wait` is not missed."""

    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._rings = 0

    def ring(self) -> None:
        with self._condition:
            self._rings += 1
            self._condition.notify_all()

    def listen(self) -> int:
        return self._rings

    def wait(self, heard: int, seconds: float | None = None) -> bool:
        """Returns whether it rang."""
        with self._condition:
            return self._condition.wait_for(lambda: self._rings != heard, seconds)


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
