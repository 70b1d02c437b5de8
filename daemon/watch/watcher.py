"""Turn the system's file events into hints for the reconciler. Whatever is missed here, the scan finds."""

import contextlib
import errno
import logging
import os
import threading
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from ...config.logs import log
from ...handlers.registry.routes import SCANNED_FOLDERS
from ...state.files.roots import Root
from .ignoring import IGNORE_FILE
from .reconciler import Reconciler

# By exact class, from which the kernel's mask is built. Opening and reading are left out, or our own reads would loop.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileAttribEvent, events.FileClosedEvent),
    *(events.FileMovedEvent, events.FileDeletedEvent, events.EventsLostEvent),
    *(events.DirCreatedEvent, events.DirAttribEvent, events.DirMovedEvent, events.DirDeletedEvent),
]
_LIMITS = {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}


def _limits() -> list[str]:
    try:
        return [Path("/proc/sys", *name.split(".")).read_text() for name in _LIMITS.values()]
    except OSError:
        return []


class _Hints(events.FileSystemEventHandler):
    def __init__(self, reconciler: Reconciler, root_id: int, folder: str, watched: Path) -> None:
        self._reconciler, self._root_id, self._folder = reconciler, root_id, folder
        self._prefix = os.path.join(watched, "")

    def dispatch(self, event: events.FileSystemEvent) -> None:
        try:
            if isinstance(event, events.EventsLostEvent):
                log.warning("events_lost", path=self._prefix, message="changed too fast to follow, so it is scanned.")
                self._reconciler.scan(self._root_id)
                return
            if isinstance(event, events.FileMovedEvent):
                self._reconciler.hints.renamed(self._root_id, *map(self._relative, (event.src_path, event.dest_path)))
            for path in filter(None, (event.src_path, event.dest_path)):
                self._hint(self._relative(path), event.is_directory)
        except Exception:  # it would end the observer's thread, for all roots
            log.error("event_failed", exc_info=True)

    def _relative(self, name: bytes | str) -> str:
        absolute = os.fsdecode(name)
        inner = absolute[len(self._prefix) :] if absolute.startswith(self._prefix) else ""
        return os.path.join(self._folder, inner).rstrip("/")

    def _hint(self, path: str, is_folder: bool) -> None:
        if is_folder or path == self._folder:
            self._reconciler.folder_changed(self._root_id, path)
        elif os.path.basename(path) == IGNORE_FILE:
            self._reconciler.folder_changed(self._root_id, os.path.dirname(path))
        else:
            self._reconciler.file_changed(self._root_id, path)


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
    def __init__(self, reconciler: Reconciler) -> None:
        self._reconciler = reconciler
        self._observer = Observer()
        self._watches: dict[tuple[int, str], tuple[ObservedWatch | None, tuple[int, int]]] = {}
        self._lock = threading.RLock()
        self._warnings = _LimitWarnings(self)
        self._limits = _limits()
        self.unwatched: dict[int, str] = {}
        """The roots for which events cannot be had, each with the reason. They are scanned more often."""

    def start(self) -> None:
        logging.getLogger("watchdog.observers.inotify").addFilter(self._warnings)
        self._observer.start()

    def stop(self) -> None:
        logging.getLogger("watchdog.observers.inotify").removeFilter(self._warnings)
        threading.Thread(target=self._observer.stop, daemon=True).start()  # it waits for its emitters

    def follow(self, root: Root) -> bool:
        """Watch a root, afresh if its folder was replaced: watchdog would not notice. Returns whether it was."""
        if self.unwatched and (limits := _limits()) != self._limits:  # the user has followed our advice
            self._limits = limits
            self.forget_others(set(self._reconciler.roots) - set(self.unwatched))
        folders = SCANNED_FOLDERS[root.kind] if root.kind != "git" else ()  # a clone changes only when we fetch
        return any([self._follow(root, folder) for folder in folders])  # noqa: C419  (each must be followed)

    def forget_others(self, root_ids: set[int]) -> None:
        with self._lock:
            for key in [key for key in self._watches if key[0] not in root_ids]:
                self._drop(key)

    def ran_out(self, path: Path, error: OSError) -> None:
        roots = [root for root in self._reconciler.roots.values() if path.is_relative_to(root.path)]
        if roots:
            self._give_up(max(roots, key=lambda root: len(root.path.parts)), error)

    def _follow(self, root: Root, folder: str) -> bool:
        key, path = (root.id, folder), (root.path / folder).resolve()  # a link would lose its top files' events
        try:
            status = path.stat()
        except OSError:
            status = None
        with self._lock:
            watch, identity = self._watches.get(key, (None, None))
            alive = not watch or any(each.watch == watch and each.is_alive() for each in list(self._observer.emitters))
            if status and alive and identity == (status.st_dev, status.st_ino):
                return False
            self._drop(key)
            if not status:
                return False
            try:
                hints = _Hints(self._reconciler, root.id, folder, path)
                watch = self._observer.schedule(hints, str(path), recursive=True, event_filter=_EVENTS)
            except OSError as error:
                watch = None
                self._give_up(root, error)
            self._watches[key] = watch, (status.st_dev, status.st_ino)
            return True

    def _drop(self, key: tuple[int, str]) -> None:
        watch, _ = self._watches.pop(key, (None, None))
        self.unwatched.pop(key[0], None)
        if watch:
            with contextlib.suppress(KeyError):
                self._observer.unschedule(watch)

    def _give_up(self, root: Root, error: OSError) -> None:
        # The system's own words for the watch limit are "No space left on device", which would mislead.
        limit = _LIMITS.get(error.errno or 0)
        reason = f"the system's limit {limit} is reached (raise it with sysctl)" if limit else str(error.strerror)
        if self.unwatched.get(root.id) != reason:
            self.unwatched[root.id] = reason
            log.warning("watch_failed", path=str(root.path), message=f"is scanned instead of watched: {reason}.")
