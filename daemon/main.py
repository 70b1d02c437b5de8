"""The life of the process that owns a desk: take the lock, open the stores, work, and stop cleanly."""

import _thread
import contextlib
import gc
import os
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..config.errors import DropdeskError, ErrorType, Stopping
from ..config.loading import load_settings
from ..config.logs import configure_logging, finish_console, log
from ..config.paths import DeskPaths
from ..state.db.atomic_files import is_write_refusal
from ..state.db.database import damaged
from ..state.db.state_folder import owner_lock, presence
from ..state.files.scaffold import make_folders, write_settings
from ..state.stores import Stores
from . import operations
from .control import ControlServer
from .operations.context import Context
from .runtime import allocator
from .runtime.notify import Notifier
from .runtime.open_files import raise_open_file_limit
from .runtime.priorities import all_cores
from .runtime.supervisor import Supervisor
from .web import Web
from .workers.executors.choice import Executors

STOP_SECONDS = 4.5
"""How long a stop may take. Past it the process just ends, and the next start recovers as after a crash."""
SIGNAL_SECONDS = 0.5
CHECKED_BYTES = 200_000_000
"""Up to this size the whole database is checked at every start. `doctor` checks any."""

Progress = Callable[[dict[str, Any]], None] | None
"""Is given the status every second of a backlog, and at its end."""


class Daemon:
    """Signal handlers are installed, so it must run on the main thread."""

    def __init__(self, desk: Path, flags: Mapping[str, Any], once: bool) -> None:
        self._desk, self._flags, self._once = desk, flags, once
        self._supervisor = Supervisor(waits_for_room=not once)
        self._notifier = Notifier()
        self._web: Web | None = None
        self._pinged_at = 0.0
        self._interrupted = False
        self._reload: Callable[[], None] = lambda: None
        self._on_terminal = os.isatty(2) and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN  # not under nohup

    def run(self, on_progress: Progress, console_level: str | None = None) -> dict[str, Any]:
        """Work until told to stop or, with `once`, until nothing is due. Returns the status at that moment."""
        self._on_signal(self._terminate, signal.SIGTERM)
        self._on_signal(self._interrupt, signal.SIGINT)
        self._on_signal(self._hang_up, signal.SIGHUP)
        sys.setswitchinterval(0.001)  # the model's threads need the interpreter only for moments, but at once
        allocator.share_arenas(all_cores())
        raise_open_file_limit()
        write_settings(self._desk, None)
        settings = load_settings(self._desk, self._flags)
        paths = DeskPaths.of(self._desk, settings.state_dir)
        with owner_lock(paths):
            stores = Stores(paths, settings, owner=True)
            self._check_database(stores)
            make_folders(paths)
            configure_logging(paths.log, console_level or settings.log_level, owner=True)
            self._supervisor.desk_is_present = presence(paths)
            try:
                self._serve(Context(stores), on_progress)
                self._check_outcome(paths)
            except DropdeskError as error:
                finish_console()  # the command prints the error itself
                log.error("run_failed", message=error.message)
                raise
            finish_console()
            stores.owner = False
            return operations.perform(Context(stores), "status", {})

    def _serve(self, context: Context, on_progress: Progress) -> None:
        with ControlServer(self._desk, context) as self._control:
            # Before the model, whose first download may take longer than systemd would wait.
            self._notifier.send("READY=1")
            if not self._once:
                context.web = self._web = Web(context)
                self._web.follow_settings()
            try:
                with contextlib.suppress(Stopping):
                    self._work(context, on_progress)
            finally:
                self._stop(context)

    def _check_outcome(self, paths: DeskPaths) -> None:
        if fatal := self._supervisor.fatal:
            raise fatal if isinstance(fatal, DropdeskError) else damaged(paths.database, fatal)
        if self._once and self._interrupted:
            raise DropdeskError(
                "Stopped before all was handled.", "Run it again to go on.", error_type=ErrorType.INTERRUPTED
            )
        if self._once and self._supervisor.faults:
            raise DropdeskError("A step of the work failed.", "`dropdesk logs --level error` shows which.")

    def _work(self, context: Context, on_progress: Progress) -> None:
        stores, supervisor = context.stores, self._supervisor
        if self._once and stores.database.meta("paused"):
            raise DropdeskError("This desk is paused.", "Run `dropdesk resume` first.")
        executors = Executors(stores, supervisor.check)
        warming = threading.Thread(target=supervisor.guard, args=(executors.local.workers[0].stand_by,), daemon=True)
        warming.start()  # on another core, while the engine and the model load
        from .pipeline.engine import Engine

        gc.freeze()  # modules stay to the end, so no collection need look through them
        gc.enable()
        stores.vectors(self._heartbeat).index.sync(self._heartbeat)
        warming.join()
        context.engine = engine = Engine(stores, supervisor, executors, self._flags, self._once)
        self._reload = engine.reload_soon
        if self._web:
            engine.on_reload = self._web.follow_settings
        engine.start()
        engine.scheduler.every(min(self._notifier.ping_seconds or 2, 2), self._heartbeat)
        log.info("ready", path=str(self._desk), pid=os.getpid())
        if on_progress:
            engine.forecast.on_update = lambda: on_progress(operations.perform(context, "status", {}))
        if self._once:
            engine.finish()
        else:
            # A signal that happens to reach another thread does not wake this one, which alone runs the handlers.
            while not supervisor.stopping.wait(SIGNAL_SECONDS):
                pass

    def _heartbeat(self) -> None:
        """Tell systemd that we are well, for as long as every working thread is."""
        self._supervisor.check()
        self._control.restore()
        seconds = self._notifier.ping_seconds
        if seconds and time.monotonic() - self._pinged_at > seconds / 2:
            self._pinged_at = time.monotonic()
            if stuck := self._supervisor.stuck_threads():
                log.error("threads_stuck", threads=stuck)
            else:
                self._notifier.send("WATCHDOG=1")

    def _stop(self, context: Context) -> None:
        self._notifier.send("STOPPING=1")
        self._supervisor.stopping.set()
        try:
            if context.engine:
                context.engine.stop()
        except (OSError, sqlite3.Error) as error:
            if not is_write_refusal(error):  # on a full disk, the next start recovers as after a crash
                raise
        if self._web:  # last, since saving matters more than a tidy end to its connections
            self._web.close()
        log.info("stopped")

    def _terminate(self) -> None:
        self._supervisor.stopping.set()
        time.sleep(STOP_SECONDS)  # another program may hold the database, or a disk may hang
        os._exit(int(self._once and self._interrupted))

    def _interrupt(self) -> None:
        self._interrupted = True
        self._terminate()

    def _hang_up(self) -> None:
        """The signal asks for a reload, unless it says that the terminal has closed."""
        if self._on_terminal and not os.isatty(2):
            self._terminate()
        self._reload()

    @staticmethod
    def _check_database(stores: Stores) -> None:
        path = stores.paths.database
        if path.stat().st_size <= CHECKED_BYTES and (problem := stores.database.find_damage()):
            raise damaged(path, problem)

    @staticmethod
    def _on_signal(action: Callable[[], None], number: signal.Signals) -> None:
        # On a bare thread: a handler interrupts the main thread, which may hold the very lock that `action` needs.
        signal.signal(number, lambda *_: _thread.start_new_thread(action, ()))
