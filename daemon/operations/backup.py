"""`backup`. Restoring is no operation, since it needs the daemon stopped."""

from pathlib import Path

from ...state.maintenance.backup import back_up
from .context import Context, Request, Result


class BackupRequest(Request):
    path: str


class Backup(Result):
    path: str
    files: list[str]
    bytes: int
    unreadable: list[str]
    """What the backup lacks, each with the cause."""


def backup(context: Context, request: BackupRequest) -> Backup:
    """Copy the desk and its database to a new backup in a folder. The daemon may go on working."""
    return Backup(**back_up(context.stores, Path(request.path).resolve()))
