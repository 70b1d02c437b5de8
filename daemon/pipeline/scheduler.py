"""All that happens by the clock: rescans, retries, looking after roots, and reloading the settings."""

import time
from collections.abc import Callable
from datetime import UTC
from functools import partial
from typing import TYPE_CHECKING

from apscheduler.schedulers.background import BackgroundScheduler

from ...config.logs import log
from ...state.files.file_table import Signature
from .memory import Memory

if TYPE_CHECKING:
    from .engine import Engine

TICK_SECONDS = 1
PROBE_SECONDS = 5
MEMORY_SECONDS = 5
UNWATCHED_SECONDS = 15
"""How often a root is scanned when the system gives no events for it."""
SLEEP_SECONDS = 30
"""A gap between ticks from which the machine is taken to have slept."""


class Schedule:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        # By default a job that is over a second late is dropped, as it would be after every sleep.
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._memory = Memory(engine.stores)
        self._last_tick = time.time()
        self._settings_seen: Signature | None = None

    def start(self) -> None:
        self.plan()
        self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    def plan(self) -> None:
        """Set each job's interval from the settings."""
        engine, settings = self._engine, self._engine.stores.settings
        jobs: list[tuple[float, Callable[[], None]]] = [
            (TICK_SECONDS, self._tick),
            (PROBE_SECONDS, engine.probe_roots),
            (PROBE_SECONDS, engine.follow_executor),
            (MEMORY_SECONDS, self._memory.give_back),
            (UNWATCHED_SECONDS, self._scan_unwatched),
            (settings.scan.rescan_seconds, self._rescan),
            (settings.git.refresh_seconds, engine.fetch_repositories),
        ]
        for seconds, job in jobs:
            # As an errand, so that a job which hangs on a disk blocks neither the scheduler nor the exit.
            errand = partial(engine.timed.add, (job,), 0)
            self._scheduler.add_job(errand, "interval", seconds=seconds, id=job.__name__, replace_existing=True)

    def _tick(self) -> None:
        engine, now = self._engine, time.time()
        slept, self._last_tick = abs(now - self._last_tick) > SLEEP_SECONDS, now
        if slept:
            log.info("rescan", message="The clock jumped, as after sleep.")
            engine.reconciler.scan_all()
        engine.reconciler.retry_due()
        engine.throughput.sample()
        try:
            seen = Signature.of(engine.stores.paths.settings.stat())
        except OSError:  # an editor may be between deleting and writing it
            return
        if seen != self._settings_seen:
            self._settings_seen = seen
            engine.reload_soon()

    def _rescan(self) -> None:
        self._engine.reconciler.scan_on_schedule(self._engine.reconciler.roots, busy_share=0.002)

    def _scan_unwatched(self) -> None:
        if root_ids := list(self._engine.watcher.unwatched):
            self._engine.reconciler.scan_on_schedule(root_ids, busy_share=0.02)
