"""Turn the system's file events into hints of where to look. Whatever is missed here, the scan finds."""

import contextlib
import errno
import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from ...config.logs import log
from ...config.paths import SETTINGS_FILE
from ...config.real_paths import real_path
from ...handlers.registry.routes import SCANNED_FOLDERS
from ...state.files.file_table import File
from ...state.files.roots import Root
from ..runtime.task_pool import TaskPool
from .ignoring import IGNORE_FILE
from .reconciler import Reconciler

# By exact class, from which the kernel's mask is built. Opening and reading are left out, or our own reads would loop.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileAttribEvent, events.FileClosedEvent),
    *(events.FileMovedEvent, events.FileDeletedEvent, events.EventsLostEvent),
    *(events.DirCreatedEvent, events.DirAttribEvent, events.DirMovedEvent, events.DirDeletedEvent),
]
# A clone changes only when we fetch. Products read forms, templates and their own outputs where they lie.
_WATCHED = SCANNED_FOLDERS | {"git": (), "desk": (*SCANNED_FOLDERS["desk"], "outbox", "templates", SETTINGS_FILE)}
START_SECONDS = 10
_LIMITS = {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}


def _limits() -> list[str]:
    try:
        return [Path("/proc/sys", *name.split(".")).read_text() for name in _LIMITS.values()]
    except OSError:
        return []


class _Handler(events.FileSystemEventHandler):
    """Passes on the events of one watched folder, with paths from its root."""

    def __init__(self, watcher: "Watcher", root: Root, folder: str, watched: Path) -> None:
        self._watcher, self._root, self._folder = watcher, root, folder
        self._prefix = os.path.join(watched, "")

    def dispatch(self, event: events.FileSystemEvent) -> None:
        try:
            if isinstance(event, events.EventsLostEvent):
                log.warning("events_lost", path=self._prefix, message="changed too fast to follow, so it is scanned.")
            paths = [self._relative(path) for path in (event.src_path, event.dest_path) if path]
            if isinstance(event, events.FileMovedEvent) and self._folder in SCANNED_FOLDERS[self._root.kind]:
                self._watcher.reconciler.hints.renamed(self._root.id, *paths)
            for path in [self._folder] if isinstance(event, events.EventsLostEvent) else paths:
                self._watcher.report(self._root, self._folder, path, event.is_directory or path == self._folder)
        except Exception:  # it would end the observer's thread, for all roots
            log.error("event_failed", exc_info=True)

    def _relative(self, name: bytes | str) -> str:
        absolute = os.fsdecode(name)
        inner = absolute[len(self._prefix) :] if absolute.startswith(self._prefix) else ""
        return os.path.join(self._folder, inner).rstrip("/")


class _LimitWarnings(logging.Filter):
    """For a folder made after the start, watchdog only logs that it ran out of watches."""

    def __init__(self, watcher: "Watcher") -> None:
        super().__init__()
        self._watcher = watcher

    def filter(self, record: logging.LogRecord) -> bool:
        match record.args:
            case (bytes() | str() as path, OSError() as error) if error.errno in _LIMITS:
                self._watcher.ran_out(Path(os.fsdecode(path)), error)
                return False
        return True


class Watcher:
    def __init__(
        self, reconciler: Reconciler, jobs: TaskPool, on_desk_event: Callable[[str], None], enabled: bool
    ) -> None:
        """`on_desk_event` is told each path that changes in the desk, tracked or not."""
        self.reconciler, self._jobs, self._on_desk_event = reconciler, jobs, on_desk_event
        self._observer = Observer() if enabled else None
        self._watches: dict[tuple[int, str], tuple[ObservedWatch | None, tuple[int, int]]] = {}
        self._lock = threading.RLock()
        self._limits = _limits()
        self.unwatched: dict[int, str] = {}
        """The roots for which events cannot be had, each with the reason. They are scanned more often."""

    def start(self) -> None:
        """Waits for the watches, but not for ever: a root may be a share that does not answer."""
        if self._observer:
            logging.getLogger("watchdog.observers.inotify").addFilter(_LimitWarnings(self))
            self._observer.start()
            self.probe_roots()
            self._jobs.supervisor.wait_until(lambda: not self._jobs.has(self._probe), START_SECONDS)

    def file_changed(self, file: File) -> None:
        """Nothing that happens to a tracked file changes what is watched."""

    def probe_roots(self) -> None:
        """Notice roots that have come, gone or been replaced. watchdog would not."""
        self._keep_only(set(self.reconciler.roots))
        for root_id in self.reconciler.roots:
            self._jobs.add((self._probe, root_id))

    def report(self, root: Root, watched: str, path: str, is_folder: bool) -> None:
        if root.kind == "desk":
            self._on_desk_event(path)
        if watched == SETTINGS_FILE:  # one of the desk's folders may have been made or replaced
            self._jobs.add((self._probe, root.id))
        elif watched in SCANNED_FOLDERS[root.kind]:
            if is_folder or os.path.basename(path) == IGNORE_FILE:
                self.reconciler.folder_event(root.id, path if is_folder else os.path.dirname(path))
            else:
                self.reconciler.file_event(root.id, path)

    def ran_out(self, path: Path, error: OSError) -> None:
        roots = [root for root in self.reconciler.roots.values() if path.is_relative_to(root.path)]
        if roots:
            self._give_up(max(roots, key=lambda root: len(root.path.parts)), error)

    def _probe(self, root_id: int) -> None:
        self.reconciler.is_online(root_id)
        if not (self._observer and (root := self.reconciler.roots.get(root_id))):
            return
        if self.unwatched and (limits := _limits()) != self._limits:  # the user has followed our advice
            self._limits = limits
            self._keep_only(set(self.reconciler.roots) - set(self.unwatched))
        for folder in _WATCHED[root.kind]:
            if self._watch(self._observer, root, folder):  # anything may have happened while it was not watched
                if root.kind == "desk":
                    self._on_desk_event(folder)
                if folder in SCANNED_FOLDERS[root.kind]:
                    self.reconciler.scan(root_id)

    def _watch(self, observer: BaseObserver, root: Root, folder: str) -> bool:
        """Returns whether the watch is new."""
        key, path = (root.id, folder), real_path(root.path / folder)  # a link would lose its top files' events
        if folder == SETTINGS_FILE:  # by way of its folder, since editors replace a file
            path = path.parent
        try:
            status = path.stat()
        except OSError:
            status = None
        with self._lock:
            watch, identity = self._watches.get(key, (None, None))
            alive = not watch or any(each.watch == watch and each.is_alive() for each in list(observer.emitters))
            if alive and identity == (status and (status.st_dev, status.st_ino)):
                return False
            self._unwatch(key)
            if not status:
                return False
            try:
                handler = _Handler(self, root, folder, path)
                watch = observer.schedule(handler, str(path), recursive=folder != SETTINGS_FILE, event_filter=_EVENTS)
            except OSError as error:
                watch = None
                self._give_up(root, error)
            self._watches[key] = watch, (status.st_dev, status.st_ino)
            return True

    def _keep_only(self, root_ids: set[int]) -> None:
        with self._lock:
            for key in [key for key in self._watches if key[0] not in root_ids]:
                self._unwatch(key)

    def _unwatch(self, key: tuple[int, str]) -> None:
        if key in self._watches:
            watch, _ = self._watches.pop(key)
            if all(other for (root_id, _), (other, _) in self._watches.items() if root_id == key[0]):
                self.unwatched.pop(key[0], None)
            if watch and self._observer:
                with contextlib.suppress(KeyError):
                    self._observer.unschedule(watch)

    def _give_up(self, root: Root, error: OSError) -> None:
        # The system's own words for the watch limit are "No space left on device", which would mislead.
        limit = _LIMITS.get(error.errno or 0)
        reason = f"the system's limit {limit} is reached (raise it with sysctl)" if limit else str(error.strerror)
        if self.unwatched.get(root.id) != reason:
            self.unwatched[root.id] = reason
            log.warning("watch_failed", path=str(root.path), message=f"is scanned instead of watched: {reason}.")
