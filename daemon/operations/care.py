"""Look after the stores: `doctor` and `backup`."""

import contextlib
from pathlib import Path

from ...config.errors import DropdeskError, ErrorType
from ...state.db.location import owning
from ...state.maintenance.backup import back_up
from .context import Context, Request, Result
from .doctor import agreement, surroundings

_CHECKS = {
    "database": agreement.database,
    "tracking file": agreement.tracking_file,
    "vector index": agreement.vector_index,
    "files on disk": agreement.disk,
    "model": surroundings.model,
    "Tesseract": surroundings.ocr,
    "pandoc": surroundings.pandoc,
    "watch limit": surroundings.watch_limit,
    "free space": surroundings.free_space,
    "state folder": surroundings.state_folder,
}


class DoctorRequest(Request):
    repair: bool = False


class Check(Result):
    name: str
    level: str
    """ok, warning, problem or repaired."""
    message: str
    repairable: bool


class Diagnosis(Result):
    healthy: bool
    checks: list[Check]


class BackupRequest(Request):
    path: str


class Backup(Result):
    path: str
    files: list[str]
    bytes: int


def doctor(context: Context, request: DoctorRequest) -> Diagnosis:
    """Check that the stores agree with each other and with the disk, and that the machine suits."""
    stores = context.stores
    if stores.owner and not context.engine:
        raise DropdeskError("The daemon is still starting.", "Try again in a moment.", error_type=ErrorType.BUSY)
    checks: list[Check] = []
    with owning(stores.paths) if request.repair and not stores.owner else contextlib.nullcontext():
        for name, examine in _CHECKS.items():
            level, message, repair = examine(context)
            if repair and request.repair:
                repair()
                level, repair = "repaired", None
            checks.append(Check(name=name, level=level, message=message, repairable=bool(repair)))
            if name == "database" and level == "problem" and not repair:  # the other checks would read from it
                break
    return Diagnosis(healthy=all(check.level != "problem" for check in checks), checks=checks)


def backup(context: Context, request: BackupRequest) -> Backup:
    """Copy the database and the settings to a folder. The daemon may go on working."""
    return Backup(**back_up(context.stores, Path(request.path).resolve()))
