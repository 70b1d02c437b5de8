"""Back a desk up, and unpack a backup elsewhere. Restoring a desk in place needs its daemon stopped."""

import os
from pathlib import Path

from ...config.errors import DropdeskError
from ...config.escaping import valid_name
from ...config.real_paths import real_path
from ...state.maintenance.backup import back_up
from ...state.maintenance.backup_folder import backups_in
from ...state.maintenance.restore import restore
from .context import Context, Request, Result
from .machine import absolute

_LAST_FOLDER = "backup_folder"


class BackupRequest(Request):
    path: str


class Backup(Result):
    path: str
    files: list[str]
    bytes: int
    unreadable: list[str]
    """What the backup lacks, each with the cause."""


class BackupsRequest(Request):
    path: str | None = None
    """By default the folder of the last backup."""


class KeptBackup(Result):
    path: str
    created_at: str | None
    desk_files: int


class Backups(Result):
    path: str | None
    items: list[KeptBackup]
    """The newest first."""


class RestoreRequest(Request):
    backup: str
    to: str
    """A folder that is empty, or not yet there."""


class Restored(Result):
    desk: str
    not_in_backup: list[str]


def backup(context: Context, request: BackupRequest) -> Backup:
    """Copy the desk and its database to a new backup in a folder. The daemon may go on working."""
    made = Backup(**back_up(context.stores, folder := real_path(Path(request.path).expanduser())))
    context.stores.database.set_meta(_LAST_FOLDER, valid_name(folder))
    return made


def backups(context: Context, request: BackupsRequest) -> Backups:
    """The backups in a folder."""
    if not (name := request.path or context.stores.database.meta(_LAST_FOLDER)):
        return Backups(path=None, items=[])
    found = backups_in(folder := absolute(name)).items()
    items = [KeptBackup(path=str(at), created_at=each.created_at, desk_files=each.desk_files) for at, each in found]
    return Backups(path=str(folder), items=items)


def restore_copy(context: Context, request: RestoreRequest) -> Restored:
    """Make a second desk from a backup, in an empty folder. This desk stays as it is."""
    source, target, paths = absolute(request.backup), absolute(request.to), context.stores.paths
    if any(target.is_relative_to(own) for own in (paths.root, paths.state, source)):
        raise DropdeskError(f"{target} is part of the desk or the backup.", "Choose a folder elsewhere.")
    if os.path.lexists(target) and (not target.is_dir() or os.listdir(target)):
        raise DropdeskError(f"{target} is not an empty folder.", "Choose an empty one, or name a new one.")
    done = restore(target, source)
    return Restored(desk=done["desk"], not_in_backup=done["not_in_backup"])
