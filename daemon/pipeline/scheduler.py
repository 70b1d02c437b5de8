"""All that repeats by the clock."""

import time
from collections.abc import Callable
from datetime import UTC

from apscheduler.schedulers.background import BackgroundScheduler

from ...config.logs import log
from ...config.settings import Settings
from ..runtime.task_pool import TaskPool
from .stages import Stages

UNWATCHED_SECONDS = 15
"""How often a root is scanned when the system gives no events for it."""
PRODUCTS_SECONDS = 30
"""How often all products are checked, whatever events have said."""
SLEEP_SECONDS = 30
"""A gap between ticks from which the machine is taken to have slept."""


class Scheduler:
    def __init__(self, jobs: TaskPool, stages: Stages) -> None:
        self._jobs, self._stages = jobs, stages
        # By default a job that is over a second late is dropped, as it would be after every sleep.
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._last_tick = time.time()

    def start(self, settings: Settings) -> None:
        stages = self._stages
        self.every(1, self._tick)
        self.every(5, stages.watcher.probe_roots)
        self.every(5, stages.maintenance.release_memory)
        self.every(UNWATCHED_SECONDS, self._scan_unwatched)
        self.every(PRODUCTS_SECONDS, stages.products.check_all)
        self.every(60, stages.maintenance.check_all)
        self.follow(settings)
        self._scheduler.start()

    def follow(self, settings: Settings) -> None:
        self.every(settings.scan.rescan_seconds, self._rescan)
        self.every(settings.git.refresh_seconds, self._stages.reconciler.fetch_repositories)

    def every(self, seconds: float, job: Callable[[], None]) -> None:
        # It runs in the task pool, so that a job which hangs on a disk blocks neither the scheduler nor the exit.
        self._scheduler.add_job(
            self._jobs.add, "interval", [(job,)], seconds=seconds, id=job.__qualname__, replace_existing=True
        )

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    def _tick(self) -> None:
        stages, now = self._stages, time.time()
        slept, self._last_tick = abs(now - self._last_tick) > SLEEP_SECONDS, now
        if slept:
            log.info("rescan", message="The clock jumped, as after sleep.")
            stages.reconciler.scan_all()
        stages.reconciler.retry_due()
        stages.products.retry_runs()

    def _rescan(self) -> None:
        self._stages.reconciler.scan_on_schedule(self._stages.reconciler.roots, busy_share=0.002)

    def _scan_unwatched(self) -> None:
        if root_ids := list(self._stages.watcher.unwatched):
            self._stages.reconciler.scan_on_schedule(root_ids, busy_share=0.02)
