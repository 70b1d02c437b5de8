"""Put a file from anywhere on the disk into the queue. The daemon, or the next `run`, takes it from there."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ....config.errors import DropdeskError
from ....config.real_paths import real_path
from ....handlers.registry.routes import DEFAULT_PROJECT, HANDLERS, SCANNED_FOLDERS, forwarded_place
from ....state.db.state_folder import owner_lock
from ....state.files.file_table import File, Place
from ....state.files.roots import Root
from ....state.files.tracking_file import TrackingFile
from ....state.stores import Stores
from ...watch.tree import fingerprint
from ..context import Context
from .scanning import HashedFile


class Queue:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._folders = [folder for root in stores.roots.all().values() for folder in _folders_of(root)]
        # A dispatched folder owns only what no other root does. Among the others, the deepest wins.
        self._folders.sort(key=lambda folder: (folder[1].kind == "dispatched", -len(folder[0].parts)))
        self.touched_roots: set[int] = set()

    def locate(self, path: Path) -> tuple[Root, str] | None:
        """The root that a file is under, with its path there."""
        for folder, root, prefix in self._folders:
            if path.is_relative_to(folder):
                return root, os.path.join(prefix, path.relative_to(folder))
        return None

    def tracked(self, path: Path) -> File | None:
        located = self.locate(path)
        return self._stores.files.at(located[0].id, located[1]) if located else None

    def accepts(self, path: Path, handler: str) -> bool:
        """Whether the handler would really get the file."""
        located = self.locate(path)
        return not located or handler in forwarded_place(*located, handler).handler.split("+")

    def track(self, path: Path, handler: str, top: Path) -> Place:
        """Have the scan track a file. If no root has it, the folder `top` becomes one."""
        if not (located := self.locate(path)):
            root = self._stores.roots.add("dispatched", top, DEFAULT_PROJECT)
            self._stores.roots.update(root.id, fingerprint=fingerprint(root))
            self._folders.append((top, root, ""))
            located = root, str(path.relative_to(top))
        root, name = located
        if root.forwarded.handler(name) == f"library+{handler}":  # from a manifest, and it stays in the library
            handler = f"library+{handler}"
        root.forwarded.add(name, handler)
        self.touched_roots.add(root.id)
        return forwarded_place(root, name, handler)

    def add(self, found: HashedFile, place: Place) -> None:
        stores = self._stores
        if not (file := stores.files.at(place.root_id, place.path)):
            file = stores.tracker.discover(place, found.signature, found.digest)
        for former in set(file.handler.split("+")) - set(place.handler.split("+")):
            HANDLERS[former].forget(stores, file)
        columns = {"handler": place.handler, "content_sha256": found.digest, **found.signature._asdict()}
        stores.tracker.queue(file, time.time(), **columns)
        self.touched_roots.add(place.root_id)


@contextmanager
def queueing(context: Context, dry_run: bool) -> Iterator[Queue]:
    """One transaction from looking to queueing, so that of several processes only one forwards a file."""
    database = context.stores.database
    with database.snapshot() if dry_run else database.transaction():
        yield (queue := Queue(context.stores))
    if queue.touched_roots:
        wake(context, queue.touched_roots)


def wake(context: Context, root_ids: set[int]) -> None:
    """After tracked files were changed from outside the daemon's own threads."""
    stores, engine = context.stores, context.engine
    context.wake()
    if engine:
        engine.stages.watcher.probe_roots()
        for root_id in root_ids:
            engine.stages.reconciler.scan(root_id)
    elif not stores.owner:
        # Other programs read the tracking file. If the lock is not to be had, a daemon is starting and will write it.
        with suppress(DropdeskError), owner_lock(stores.paths):
            TrackingFile(stores.paths.tracking, stores.files, stores.roots).flush()


def _folders_of(root: Root) -> list[tuple[Path, Root, str]]:
    """Where a root's files really lie, each with its name in the root: the desk's own folders may be links."""
    if root.kind != "desk":
        return [(root.path, root, "")]
    tops = [root.path / name for name in SCANNED_FOLDERS["desk"]]
    links = [path for top in tops for path in top.glob("*") if path.is_symlink() and path.is_dir()]
    return [(real_path(path), root, str(path.relative_to(root.path))) for path in (*tops, *links)]
