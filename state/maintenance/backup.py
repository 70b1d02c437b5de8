"""Copy a desk into a new backup, beside its earlier ones."""

import contextlib
import os
import re
import shutil
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...config.paths import SETTINGS_FILE, DeskPaths
from ...config.real_paths import real_path
from ..db import schema
from ..db.atomic_files import is_write_refusal, make_folder, move_into_place, write_atomically
from ..db.database import Database, damaged, now
from ..db.state_folder import POINTER_FILE
from ..stores import Stores
from . import desk_archive
from .backup_folder import ARCHIVE, CONTENTS, DATABASE, DESK_FILES, Contents, backups_in, digest_of, find_fault

MAX_RECENT_BACKUPS = 3
_UNFINISHED = ".dropdesk-backup.unfinished"
_LOCK = ".dropdesk-backup.lock"


def back_up(stores: Stores, folder: Path) -> dict[str, Any]:
    paths = stores.paths
    if any(folder.is_relative_to(real_path(own)) for own in (paths.inbox, paths.trash, paths.state)):
        raise DropdeskError(f"{folder} is part of the desk.", "Name a folder elsewhere, best on another disk.")
    if (folder / DATABASE).exists() and not (folder / CONTENTS).exists():
        raise DropdeskError(f"{folder} holds a {DATABASE} that is not a backup.", "Name another folder.")
    if problem := stores.database.find_damage():
        raise damaged(paths.database, problem)
    with _writing_to(folder) as draft:
        earlier = backups_in(folder)
        _refuse_anothers(stores, folder, earlier)
        taken = (int(found[1]) for name in os.listdir(folder) if (found := re.match(r"backup-(\d+)_", name)))
        number = max([0, *taken, *(each.number for each in earlier.values())]) + 1
        contents = _write(stores, draft, number)
        if fault := find_fault(draft, contents):
            raise DropdeskError(f"The new backup does not read back: {fault}", "Check that disk, or name another.")
        target = folder / f"backup-{number:04}_{time.strftime('%Y-%m-%d_%H-%M-%S')}"
        move_into_place(draft, target)
        _prune(folder, contents.desk, draft)
    size = sum((target / name).stat().st_size for name in contents.files)
    return {"path": str(target), "files": list(contents.files), "bytes": size, "unreadable": contents.unreadable}


@contextlib.contextmanager
def _writing_to(folder: Path) -> Iterator[Path]:
    """Yields a folder in which a backup is not yet taken for one."""
    draft = folder / _UNFINISHED
    try:
        make_folder(folder, 0o700)
        with filelock.FileLock(folder / _LOCK, timeout=0):
            shutil.rmtree(draft, ignore_errors=True)  # left by a kill
            try:
                draft.mkdir(mode=0o700)
                yield draft
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except filelock.Timeout:
        message = f"Another backup is being written to {folder}."
        raise DropdeskError(message, "Wait for it to end.", error_type=ErrorType.BUSY) from None
    except (OSError, sqlite3.Error) as error:
        if not is_write_refusal(error):
            raise
        message = f"The disk of {folder} is full or refuses writes. The earlier backups there are as they were."
        raise DropdeskError(message, "Make room, or name another folder.") from None


def _write(stores: Stores, folder: Path, number: int) -> Contents:
    desk = stores.paths.root
    count, unreadable = desk_archive.pack(desk, folder / ARCHIVE, lambda path: _is_wanted(stores.paths, path))
    # After the files, so that it knows every output among them as dropdesk's.
    schema.copy_database(stores.database, folder / DATABASE)
    for original, name in DESK_FILES.items():
        if (desk / original).is_file():
            write_atomically(folder / name, (desk / original).read_bytes())
    files = {file.name: digest_of(file) for file in sorted(folder.iterdir())}
    contents = Contents(
        files=files, created_at=now(), number=number, desk=valid_name(desk), desk_files=count, unreadable=unreadable
    )
    write_atomically(folder / CONTENTS, contents.model_dump_json(indent=2).encode())
    for name in files:
        with contextlib.suppress(PermissionError):  # a USB stick's file system has no modes
            (folder / name).chmod(0o600)  # documents' text and passwords
    return contents


def _is_wanted(paths: DeskPaths, path: Path) -> bool:
    if path.parent == paths.root and path.name in (*DESK_FILES, POINTER_FILE):
        return False
    is_backup = path.name in (_UNFINISHED, _LOCK) or os.path.exists(path / CONTENTS)
    return not is_backup and not (os.path.isdir(path) and real_path(path) == paths.state)


def _refuse_anothers(stores: Stores, folder: Path, earlier: dict[Path, Contents]) -> None:
    """A folder holds one desk's backups, so that restoring from it cannot bring back the wrong desk."""
    for path, contents in earlier.items():
        # A desk that was moved goes on with its backups. A copy of one that is still there does not.
        is_elsewhere = contents.desk not in ("", valid_name(stores.paths.root))
        if not (is_elsewhere and os.path.exists(os.path.join(contents.desk, SETTINGS_FILE))):
            if not (made_at := _made_at_in(path)):  # an older one must tell
                continue
            if made_at == _made_at(stores.database):
                return
        raise DropdeskError(
            f"{folder} holds the backups of another desk{f', made at {contents.desk}' if contents.desk else ''}.",
            f"Name another folder. To bring that desk back, run `dropdesk restore {folder}`.",
        )


def _made_at(database: Database) -> str:
    """It stays with a desk through moves, upgrades and restores."""
    return database.value("SELECT applied_at FROM schema_migrations ORDER BY version LIMIT 1")


def _made_at_in(backup: Path) -> str | None:
    """None if its database is missing or damaged."""
    if not os.path.isfile(backup / DATABASE):
        return None
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(Database(backup / DATABASE, immutable=True)) as database,
    ):
        return _made_at(database)


def _prune(folder: Path, desk: str, scrap: Path) -> None:
    """Besides the newest, keep the fullest and the last whole one: a timer goes on backing up an emptied desk."""
    own = {path: each for path, each in backups_in(folder).items() if each.desk == desk and path != folder}
    fullest = max(own, key=lambda path: own[path].desk_files)
    whole = next((path for path, each in own.items() if not each.unreadable), None)
    for path in set(list(own)[MAX_RECENT_BACKUPS:]) - {fullest, whole}:
        shutil.rmtree(path.rename(scrap))  # so that half of one is never left under its name
