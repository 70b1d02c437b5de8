"""The state folder: its lock, and its place, so that a changed `state_dir` never starts an empty desk."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...config.errors import DropdeskError, ErrorType, SettingsError
from ...config.paths import DeskPaths
from ...config.settings import Settings
from . import schema
from .atomic_files import make_folder, sync_tree, write_atomically
from .database import Database

POINTER_FILE = ".dropdesk-state"
"""In the desk, the name of a state folder other than the default."""


@contextmanager
def owner_lock(paths: DeskPaths) -> Iterator[None]:
    """Hold the desk's lock. The system releases it when the process ends, however that happens."""
    import filelock

    make_folder(paths.state, 0o700)
    lock = filelock.FileLock(paths.lock, thread_local=False)
    try:
        lock.acquire(timeout=2)  # a command may hold it for a moment, to migrate
    except TimeoutError:
        raise DropdeskError(
            f"Another dropdesk is running on {paths.root}.",
            "Stop it first; `dropdesk status` shows its process id. Most commands work while it runs.",
            error_type=ErrorType.BUSY,
        ) from None
    try:
        yield
    finally:
        lock.release()


def last_used(desk: Path) -> DeskPaths:
    """The desk with the state folder that it was last run with."""
    try:
        return DeskPaths.of(desk, os.fsdecode((desk / POINTER_FILE).read_bytes().rstrip(b"\n")))
    except OSError:
        return _default(desk)


def relocate(paths: DeskPaths) -> None:
    """Bring the state to where the settings now want it. The caller holds the lock there."""
    default, former = _default(paths.root), last_used(paths.root)
    if not paths.database.exists() and former.database.exists():
        if former.state != default.state:  # not moved for the user: this may be a copy of a desk that still uses it
            raise state_is_elsewhere(former, paths)
        _move(default, paths)
    if paths.state == default.state:
        (paths.root / POINTER_FILE).unlink(missing_ok=True)
    elif paths.state != former.state:
        write_atomically(paths.root / POINTER_FILE, os.fsencode(state_dir_of(paths)) + b"\n")


def state_dir_of(paths: DeskPaths) -> str:
    return str(paths.state.relative_to(paths.root) if paths.state.is_relative_to(paths.root) else paths.state)


def state_is_elsewhere(former: DeskPaths, paths: DeskPaths) -> SettingsError:
    pointer = paths.root / POINTER_FILE
    return SettingsError(
        f"This desk's state is in {former.state}, but `state_dir` now names {paths.state}.",
        "Move the folder's content there, or set `state_dir` back.",
        *([f"To start afresh, delete {pointer}."] if pointer.exists() else []),
    )


def presence(paths: DeskPaths) -> Callable[[], bool]:
    """A test of whether the desk and its database are still where they are now."""
    database, marks = str(paths.database), (str(paths.inbox), str(paths.settings))
    opened = os.stat(database)

    def is_present() -> bool:
        try:
            same = os.path.samestat(opened, os.stat(database))
        except OSError as error:
            return not isinstance(error, FileNotFoundError | NotADirectoryError)
        return same and any(map(os.path.lexists, marks))

    return is_present


def _default(desk: Path) -> DeskPaths:
    return DeskPaths.of(desk, Settings.model_fields["state_dir"].default)


def _move(source: DeskPaths, target: DeskPaths) -> None:
    """The database is copied last and nothing is deleted before that, so a move that is cut short starts again."""
    with owner_lock(source):
        entries = [entry for entry in source.state.iterdir() if not target.state.is_relative_to(entry)]
        for entry in entries:
            if entry.is_dir():
                shutil.copytree(entry, target.state / entry.name, symlinks=True, dirs_exist_ok=True)
            elif entry != source.lock and not entry.name.startswith(source.database.name):
                shutil.copy2(entry, target.state / entry.name)
        sync_tree(target.state)
        with contextlib.closing(Database(source.database)) as database:
            schema.is_current(database)  # refuses one that is damaged or newer
            schema.copy_database(database, target.database)
        for entry in entries:
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        source.state.rmdir()
