"""Install, remove and ask about a desk's service."""

import contextlib
import time
from typing import Any

from ...config.errors import DropdeskError
from ...state.db.atomic_files import remove_file, write_atomically
from ..client.desk import Desk
from ..client.socket_client import ask_owner
from ..service.managers import Manager

READY_SECONDS = 900
"""Long enough for a model's first download."""


def install(desk: Desk, manager: Manager) -> dict[str, Any]:
    """Write the unit, start it, and wait until the daemon answers queries."""
    text, former = manager.text(), manager.file.read_bytes() if manager.file.exists() else None
    if (daemon := _daemon(desk)) and not (former and manager.state() == "running"):
        raise DropdeskError(f"dropdesk is already running on this desk (pid {daemon['pid']}).", "Stop it first.")
    write_atomically(manager.file.resolve(), text.encode())
    try:
        manager.start()
    except DropdeskError:
        if former:
            write_atomically(manager.file.resolve(), former)
        else:  # leave nothing half installed
            with contextlib.suppress(DropdeskError):
                manager.stop()
            manager.file.unlink()
        raise
    deadline = time.monotonic() + READY_SECONDS
    while not _daemon(desk).get("ready"):
        if manager.state() == "failed" or time.monotonic() > deadline:
            raise DropdeskError(f"{manager.name} is installed, but did not get ready.", f"See {manager.diagnosis}.")
        time.sleep(0.25)
    return {**describe(desk, manager), "advice": manager.advice}


def uninstall(manager: Manager) -> dict[str, Any]:
    if installed := manager.file.exists():
        manager.stop()
        remove_file(manager.file)
    return {"name": manager.name, "removed": installed}


def describe(desk: Desk, manager: Manager) -> dict[str, Any]:
    installed = manager.file.exists()
    return {
        "name": manager.name,
        "file": str(manager.file),
        "installed": installed,
        "state": manager.state() if installed else "stopped",
        "pid": _daemon(desk).get("pid"),
    }


def _daemon(desk: Desk) -> dict[str, Any]:
    """Through the socket alone: under sudo, opening the stores would leave files that belong to root."""
    return (ask_owner(desk.path, "status", {}) or {}).get("result", {}).get("daemon", {})
