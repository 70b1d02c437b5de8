"""`doctor`: run the checks in order, and repair what can be."""

import contextlib

from ....config.errors import DropdeskError, ErrorType
from ....state.db.state_folder import owner_lock
from ..context import Context, Request, Result
from . import consistency, environment

_CHECKS = {
    "database": consistency.database,
    "tracking file": consistency.tracking_file,
    "vector index": consistency.vector_index,
    "files on disk": consistency.disk,
    "model": environment.model,
    "Tesseract": environment.ocr,
    "LibreOffice": environment.old_office_formats,
    "watch limit": environment.watch_limit,
    "free space": environment.free_space,
    "state folder": environment.state_folder,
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


def doctor(context: Context, request: DoctorRequest) -> Diagnosis:
    """Check that the stores agree with each other and with the disk, and that the machine suits."""
    stores = context.stores
    if stores.owner and not context.engine:
        raise DropdeskError("The daemon is still starting.", "Try again in a moment.", error_type=ErrorType.BUSY)
    checks: list[Check] = []
    with owner_lock(stores.paths) if request.repair and not stores.owner else contextlib.nullcontext():
        for name, examine in _CHECKS.items():
            level, message, repair = examine(context)
            if repair and request.repair:
                repair()
                level, repair = "repaired", None
            checks.append(Check(name=name, level=level, message=message, repairable=bool(repair)))
            if name == "database" and level == "problem" and not repair:  # the other checks would read from it
                break
    return Diagnosis(healthy=all(check.level != "problem" for check in checks), checks=checks)
