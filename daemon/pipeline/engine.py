"""The parts of a running daemon, wired together."""

import threading
import time
from collections.abc import Mapping
from typing import Any

from ...config.errors import DropdeskError
from ...config.loading import load_settings
from ...config.logs import log, set_console_level
from ...state.files import repositories
from ...state.files.file_table import File, State
from ...state.files.tracker import ENDS
from ...state.stores import Stores
from ..runtime.estimates import Throughput
from ..runtime.supervisor import Supervisor
from ..runtime.task_pool import TaskPool
from ..watch.reconciler import Reconciler
from ..watch.watcher import Watcher
from ..workers.executors.choice import Executors
from .dispatcher import Dispatcher
from .embedding import Embedding
from .maintenance import Maintenance
from .scheduler import Schedule


class Engine:
    def __init__(
        self, stores: Stores, supervisor: Supervisor, executors: Executors, flags: Mapping[str, Any], once: bool
    ) -> None:
        self.stores, self.supervisor, self._flags, self._once = stores, supervisor, flags, once
        self.executors = executors
        self._seats, self._seating = 0, threading.Lock()
        self.throughput = Throughput()
        self.timed = TaskPool(supervisor)
        self.reconciler = Reconciler(stores, supervisor, self._ring_all)
        self.watcher = Watcher(self.reconciler)
        self.embedding = Embedding(stores, supervisor, executors, self.throughput)
        self.dispatcher = Dispatcher(
            stores, supervisor, executors, self.reconciler, self.embedding.add, self.embedding.bell
        )
        self.maintenance = Maintenance(stores, supervisor)
        self.schedule = Schedule(self)
        self.settings_error: str | None = None
        self.changed_at = time.monotonic()

    def start(self) -> None:
        self.stores.tracker.on_change = self._file_changed
        self.stores.records.on_change = self.maintenance.bell.ring
        self.supervisor.retry_while_disk_full(self.dispatcher.recover)
        self.take_up_changes()
        if not self._once:
            self.watcher.start()
            self._follow_roots()  # before the scan, so that nothing falls between the two
        self.reconciler.scan_all()
        self.reconciler.retry_due()
        self.fetch_repositories()
        self.embedding.recover()
        self.follow_executor()
        self.maintenance.start()
        self.schedule.start()

    def stop(self) -> None:
        """Drop the work in hand and save. Threads are not waited for, since one may hang on a disk."""
        self.supervisor.stopping.set()
        self.schedule.stop()
        if not self._once:
            self.watcher.stop()
        self._ring_all()
        for agenda in (self.timed, self.reconciler.tasks):
            agenda.wake_all()
        if self.supervisor.fatal:
            return
        with self.stores.database.exclusively(interrupt=True):
            self.dispatcher.recover(clean_stop=True)
            self.maintenance.tracking.flush()
            self.maintenance.save_index()

    def take_up_changes(self) -> None:
        """Act on what a command has changed in the database, or a reload in the settings."""
        self.supervisor.paused = bool(self.stores.database.meta("paused"))
        self.reconciler.roots = self.stores.roots.all()
        self._ring_all()

    def follow_executor(self) -> None:
        """Work with as many threads as there are cores to use, here or in the cluster."""
        self.executors.probe()
        with self._seating:
            seats = self.executors.current.seats
            if self._seats and seats == self.supervisor.cores:
                return
            if self._seats:
                log.info("cores_changed", cores=seats)
            self.supervisor.cores = seats
            for seat in range(self._seats, seats):
                self.dispatcher.add_lane(seat)
                self.embedding.add_seat(seat)
            self._seats = max(self._seats, seats)
        self.dispatcher.bell.ring()
        self.embedding.bell.ring()

    def probe_roots(self) -> None:
        self.watcher.forget_others(set(self.reconciler.roots))
        for root_id in self.reconciler.roots:
            self.timed.add((self._probe_root, root_id), 0)

    def fetch_repositories(self) -> None:
        for root in self.reconciler.roots.values():
            if root.kind == "git":  # on the reconciler's agenda, so that `run --once` waits for it
                self.reconciler.tasks.add((self._fetch, root.id), 0)

    def reload_soon(self) -> None:
        self.timed.add((self._reload,), 0, delay=0.2)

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
            self.schedule.plan()
            self.take_up_changes()
            self.reconciler.scan_all()
            self.follow_executor()
            log.info("settings_reloaded")

    def _follow_roots(self) -> None:
        """Waits for the watches, but not for ever: a root may be a share that does not answer."""
        self.probe_roots()
        deadline = time.monotonic() + 10
        while len(self.timed) and time.monotonic() < deadline:
            self.timed.relieve()
            self.supervisor.sleep(0.005)

    def _probe_root(self, root_id: int) -> None:
        self.reconciler.is_online(root_id)
        root = self.reconciler.roots.get(root_id)
        if root and not self._once and self.watcher.follow(root):
            self.reconciler.scan(root_id)

    def _fetch(self, root_id: int) -> None:
        if not (root := self.reconciler.roots.get(root_id)):
            return
        error = None
        try:
            repositories.fetch(root.git_url or "", root.git_branch or "HEAD", root.path)
        except DropdeskError as refusal:
            error = refusal.message
            log.warning("fetch_failed", message=f"{error} Its documents are kept as they were.")
        if error != root.git_error:
            self.stores.roots.update(root_id, git_error=error)
        self.reconciler.scan(root_id)

    def _file_changed(self, file: File) -> None:
        self.changed_at = time.monotonic()
        self.maintenance.note(file)
        if file.state is State.QUEUED:
            self.dispatcher.bell.ring()
        elif file.state in ENDS:
            self.throughput.files += 1
            self.reconciler.hints.read_whole((file.root_id, file.path))
            if not self.reconciler.stamps.is_current(file.stamp):  # the settings changed while it was being read
                self.reconciler.look_again(file)

    def _ring_all(self) -> None:
        for bell in (self.dispatcher.bell, self.embedding.bell, self.maintenance.bell):
            bell.ring()
