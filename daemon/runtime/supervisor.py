"""Supervise the daemon's threads: stop and pause them, wait out a full disk, log their faults, and notice a hang."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ...config.errors import DropdeskError, ErrorType, Stopping
from ...config.logs import log
from ...state.db.atomic_files import disk_refusal, is_write_refusal
from ...state.db.database import is_damage

T = TypeVar("T")
DISK_RETRY_SECONDS = 1
STUCK_SECONDS = 900
IDLE_SECONDS = 60
DISK_MESSAGE = "The disk is full or refuses writes. Work is paused, and resumes by itself once there is room."
MOVED_MESSAGE = (
    "The desk or its state folder was moved or deleted, so dropdesk has stopped.",
    "Start it again where the desk is now. A moved desk has lost nothing.",
)


class Supervisor:
    def __init__(self, waits_for_room: bool = True) -> None:
        self._waits_for_room = waits_for_room
        """If not, a full disk stops the daemon."""
        self.stopping = threading.Event()
        self.fatal: BaseException | None = None
        """What made the daemon stop by itself."""
        self.faults = 0
        """How many steps have failed."""
        self.desk_is_present: Callable[[], bool] = lambda: True
        self.paused = False
        self.slots = 1
        """How many files may be read at once, and how many batches embedded."""
        self._refused = 0
        self._heartbeats: dict[int, tuple[str, float]] = {}
        self._lock = threading.Lock()

    @property
    def disk_full(self) -> bool:
        return self._refused > 0

    def admits(self, slot: int) -> bool:
        """Whether the thread with this number, from 0, may take up new work."""
        return not self.paused and not self.disk_full and slot < self.slots

    @contextmanager
    def monitoring(self, name: str) -> Iterator[None]:
        """Within this block, the thread counts as stuck if it does not call `check` for a long time."""
        self._heartbeats[threading.get_ident()] = name, time.monotonic()
        try:
            yield
        finally:
            del self._heartbeats[threading.get_ident()]

    def stuck_threads(self) -> list[str]:
        return [name for name, beat in list(self._heartbeats.values()) if time.monotonic() - beat > STUCK_SECONDS]

    def check(self) -> None:
        """Call this often in long work. It raises `Stopping` once the daemon stops."""
        if last := self._heartbeats.get(thread := threading.get_ident()):
            self._heartbeats[thread] = last[0], time.monotonic()
        if self.stopping.is_set():
            raise Stopping

    def sleep(self, seconds: float) -> None:
        self.stopping.wait(seconds)
        self.check()

    def wait_until(self, condition: Callable[[], bool], seconds: float = math.inf) -> None:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            self.sleep(0.02)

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
                    if not self._waits_for_room:
                        self.abort(disk_refusal())
                        raise Stopping from None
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
            self.check()
            step()
        except Stopping:
            return False
        except Exception as error:
            if is_damage(error):
                self.abort(error)
            elif not self.stopping.is_set():
                self.faults += 1
                known = isinstance(error, DropdeskError)
                log.error("step_failed", message=str(error) if known else "dropdesk met a fault", exc_info=not known)
                self.stopping.wait(1)  # or a lasting fault would spin
        return not self.stopping.is_set()

    def _count_refusal(self, change: int) -> None:
        with self._lock:
            self._refused += change
            if (change, self._refused) == (1, 1):
                log.error("disk_full", message=DISK_MESSAGE)
            elif not self._refused and not self.stopping.is_set():
                log.info("disk_has_room", message="Work resumes.")


class SlotThreads:
    """A thread for each slot. It repeats `step` while that finds work, and then waits to be woken."""

    def __init__(
        self,
        supervisor: Supervisor,
        name: str,
        step: Callable[[int], bool],
        on_idle: Callable[[int], None] = lambda slot: None,
    ) -> None:
        self._supervisor, self._name, self._step, self._on_idle = supervisor, name, step, on_idle
        self._woken: list[threading.Event] = []

    def grow(self) -> None:
        """Start the threads that new slots need. None can hold up an exit, whatever it hangs on."""
        for slot in range(len(self._woken), self._supervisor.slots):
            self._woken.append(threading.Event())
            threading.Thread(target=self._loop, args=(slot,), name=f"{self._name}-{slot}", daemon=True).start()
        self.wake()

    def wake(self) -> None:
        for woken in self._woken:
            if not woken.is_set():
                woken.set()

    def _loop(self, slot: int) -> None:
        def work_or_wait() -> None:
            self._woken[slot].clear()  # first, so that a wake during the step is not missed
            if not self._step(slot) and not self._woken[slot].wait(IDLE_SECONDS):
                self._on_idle(slot)

        with self._supervisor.monitoring(threading.current_thread().name):
            while self._supervisor.guard(work_or_wait):
                pass
