"""What the page needs to know of the machine: its folders, its service manager, and how dropdesk is started."""

import os
from pathlib import Path

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...config.real_paths import real_path
from ...state.db.atomic_files import remove_file, write_atomically
from ..service import units
from ..service.managers import manager_for
from .context import Context, Request, Result

MAX_FOLDERS = 2000


class SubfoldersRequest(Request):
    path: str = "~"
    """Absolute, or from the home folder."""


class Subfolders(Result):
    path: str
    parent: str | None
    names: list[str]
    """Without hidden ones, and 2,000 at most."""
    total: int


class AutostartRequest(Request):
    enabled: bool | None = None
    """Null changes nothing."""


class Autostart(Result):
    enabled: bool
    available: bool
    """Whether this machine has systemd or launchd."""


class Program(Result):
    command: list[str]


def subfolders(context: Context, request: SubfoldersRequest) -> Subfolders:
    """The folders in a folder, for choosing one."""
    folder = absolute(request.path)
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if entry.name[0] != "." and os.path.isdir(entry)]
    except OSError as error:
        message = f"{valid_name(folder)} cannot be opened: {error.strerror}."
        raise DropdeskError(message, "Choose another folder.", error_type=ErrorType.NOT_FOUND) from None
    return Subfolders(
        path=str(folder),
        parent=None if folder == folder.parent else str(folder.parent),
        names=sorted(names, key=str.casefold)[:MAX_FOLDERS],
        total=len(names),
    )


def autostart(context: Context, request: AutostartRequest) -> Autostart:
    """Say, or set, whether dropdesk starts on this desk at login. Nothing is started or stopped now."""
    manager = manager_for(context.stores.paths.root, None)
    if request.enabled and not manager.file.exists():
        write_atomically(manager.file.resolve(), manager.text().encode())
        try:
            manager.set_autostart(True)
        except DropdeskError:
            remove_file(manager.file)
            raise
    elif request.enabled is False and manager.file.exists():
        manager.set_autostart(False)
        remove_file(manager.file)
    return Autostart(enabled=manager.file.exists(), available=manager.is_available())


def program(context: Context, request: Request) -> Program:
    """The words that start this dropdesk from anywhere, as an assistant's settings need them."""
    return Program(command=units.program())


def absolute(path: str) -> Path:
    if "\0" in path or not os.path.isabs(expanded := os.path.expanduser(path)):
        raise DropdeskError(f"{path!r} is not an absolute path.", "Give the whole path, from /.")
    return real_path(expanded)
