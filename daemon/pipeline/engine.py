"""Start and stop the stages, tell them of changes, and reload the settings."""

import contextlib
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from ...config.errors import DropdeskError
from ...config.loading import load_settings
from ...config.logs import log, set_console_level
from ...config.paths import SETTINGS_FILE
from ...state.files.file_table import File, Signature
from ...state.stores import Stores
from ..runtime.admission import Admission
from ..runtime.priorities import Backlog
from ..runtime.supervisor import Supervisor
from ..runtime.task_pool import TaskPool
from ..workers.executors.choice import Executors
from .forecast import Forecast
from .scheduler import Scheduler
from .stages import file_stages

MAX_UNSETTLED_SECONDS = 60
"""How long `run --once` waits for files that never stop changing."""


class Engine:
    def __init__(
        self, stores: Stores, supervisor: Supervisor, executors: Executors, flags: Mapping[str, Any], once: bool
    ) -> None:
        self.stores, self.supervisor, self.executors, self._flags = stores, supervisor, executors, flags
        self._jobs, backlog = TaskPool(supervisor, "jobs"), Backlog()
        self.queries = {
            name: Admission(lambda: backlog.is_busy and not supervisor.paused) for name in ("search", "ask")
        }
        """By operation, so that no search waits for an answer."""
        self.stages = file_stages(stores, self._jobs, executors, backlog, self._wake_stages, self._desk_event, once)
        self.forecast = Forecast(stores, supervisor, self.stages, backlog)
        self.scheduler = Scheduler(self._jobs, self.stages)
        self.on_reload: Callable[[], None] = lambda: None
        self.settings_error: str | None = None
        self._settings_seen: Signature | None = None
        self._resizing = threading.Lock()
        self._changed_at = time.monotonic()

    def start(self) -> None:
        self.stores.tracker.on_change = self._file_changed
        self.stores.records.on_change = self._records_changed
        self.supervisor.paused = bool(self.stores.database.meta("paused"))
        for stage in self.stages:
            stage.start()
        self._resize(is_first=True)
        self.scheduler.every(1, self.forecast.update)
        self.scheduler.every(5, self._resize)
        self.scheduler.every(30, self._check_settings)  # where the system gives no events
        self.scheduler.start(self.stores.settings)

    def stop(self) -> None:
        """Drop the work in hand and save. Threads are not waited for, since one may hang on a disk."""
        self.supervisor.stopping.set()
        self.scheduler.stop()
        if not self.supervisor.fatal:
            with self.stores.database.exclusively(interrupt=True):
                self.stages.dispatcher.recover(clean_stop=True)
                self.stages.maintenance.tracking.flush()
                self.stages.maintenance.save_index()

    def finish(self) -> None:
        """For `run --once`: wait until no file and no product is due."""
        self.supervisor.wait_until(self._is_idle)
        self.stages.model_move.move_if_due()
        self.supervisor.wait_until(self._is_idle)  # answers are made again with a new model
        self.supervisor.retry_while_disk_full(self.stages.products.build_desk)
        self.supervisor.retry_while_disk_full(self.stages.maintenance.embed_records)
        self.stages.maintenance.clean_up(thoroughly=True)

    def refresh(self, rescan: bool = False) -> None:
        """Act on what a command has changed in the database, or a reload in the settings."""
        self.supervisor.paused = bool(self.stores.database.meta("paused"))
        self.stages.reconciler.roots = self.stores.roots.all()
        self._wake_stages()
        if rescan:
            self.stages.watcher.probe_roots()
            self.stages.reconciler.scan_all()

    def changed_on_disk(self, name: str) -> None:
        """An operation has changed this file or folder of the desk. The system may give no event for it."""
        desk = next(root for root in self.stages.reconciler.roots.values() if root.kind == "desk")
        self.stages.watcher.report(desk, name.partition("/")[0], name, (desk.path / name).is_dir())

    def reload_soon(self) -> None:
        self._jobs.add((self._reload,), delay=0.2)

    def _file_changed(self, file: File) -> None:
        self._changed_at = time.monotonic()
        for stage in self.stages:
            stage.file_changed(file)

    def _records_changed(self) -> None:
        self.stages.products.request_desk()
        self.stages.maintenance.check_all()

    def _desk_event(self, path: str) -> None:
        if path.startswith(SETTINGS_FILE):
            self._jobs.add((self._check_settings,))
        else:
            self.stages.products.desk_event(path)

    def _wake_stages(self) -> None:
        self.stages.dispatcher.threads.wake()
        self.stages.embedding.threads.wake()
        self.stages.products.check_all()
        self.stages.maintenance.check_all()
        self.stages.model_move.check()

    def _is_idle(self) -> bool:
        # The stages hand work to each other, so nothing may have changed while all were looked at.
        reconciler, changed_at = self.stages.reconciler, self._changed_at
        gives_up = time.monotonic() - changed_at > MAX_UNSETTLED_SECONDS

        def has_looked_at_all() -> bool:
            return len(reconciler.tasks) <= (len(reconciler.hints.files()) if gives_up else 0)

        if not has_looked_at_all() or self.stores.files.any_in_progress():
            return False
        with self.stores.database.exclusively():  # what follows a commit happens under this lock
            return self.stages.products.runs_are_finished() and has_looked_at_all() and changed_at == self._changed_at

    def _resize(self, is_first: bool = False) -> None:
        """Work with as many slots as there are cores to use, here or in the cluster."""
        self.executors.probe()
        with self._resizing:
            slots = self.executors.current.slots
            if is_first or slots != self.supervisor.slots:
                if not is_first:
                    log.info("cores_changed", cores=slots)
                self.supervisor.slots = slots
                self.stages.dispatcher.threads.grow()
                self.stages.embedding.threads.grow()

    def _check_settings(self) -> None:
        with contextlib.suppress(OSError):  # an editor may be between deleting and writing it
            if (seen := Signature.of(self.stores.paths.settings.stat())) != self._settings_seen:
                self._settings_seen = seen
                self.reload_soon()

    def _reload(self) -> None:
        former = self.stores.settings
        try:
            settings = load_settings(self.stores.paths.root, self._flags)
            if settings.state_dir != former.state_dir:
                raise DropdeskError("`state_dir` cannot change while dropdesk runs: stop it and start it again.")
            self.stores.adopt(settings, self.supervisor.check)
        except DropdeskError as error:
            self.settings_error = f"{error.message} The settings from before stay in force."
            log.error("settings_rejected", message=self.settings_error)
            return
        recovered, self.settings_error = self.settings_error, None
        if settings != former or recovered:
            set_console_level(settings.log_level)
            self.scheduler.follow(settings)
            self.refresh(rescan=True)
            self._resize()
            self.on_reload()
            log.info("settings_reloaded")
